# Writes the library as zonekit.h and zonekit.c.
# Usage: cmake -DROOT=checkout -DOUTPUT=folder -DVERSION=x.y.z -P Amalgamate.cmake
cmake_minimum_required(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/LibraryFiles.cmake")

# Gives `path` with each header of ours in place of its first #include, and nothing for later ones.
function(expand path result)
  if(IS_ABSOLUTE "${path}")
    file(RELATIVE_PATH path "${ROOT}" "${path}")
  endif()
  get_property(seen GLOBAL PROPERTY seen)
  if(path IN_LIST seen)
    set(${result} "" PARENT_SCOPE)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY seen "${path}")

  file(READ "${ROOT}/${path}" text)
  string(REGEX MATCHALL "#include \"[^\"]+\"\n" includes "${text}")
  cmake_path(GET path PARENT_PATH folder)
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "#include \"([^\"]+)\"\n" "\\1" name "${include}")
    foreach(header "include/${name}" "${folder}/${name}")
      cmake_path(NORMAL_PATH header)
      if(EXISTS "${ROOT}/${header}")
        expand("${header}" contents)
        string(REPLACE "${include}" "${contents}" text "${text}")
      endif()
    endforeach()
  endforeach()
  set(${result} "\n/* ---- ${path} ---- */\n${text}" PARENT_SCOPE)
endfunction()

function(append_files variable)
  foreach(path IN LISTS ARGN)
    expand("${path}" contents)
    string(APPEND ${variable} "${contents}")
  endforeach()
  set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()

# Only some of these parts are compiled, so each has its own copy of the headers that they share.
function(append_optional variable macro path)
  get_property(seen GLOBAL PROPERTY seen)
  expand("${path}" contents)
  set_property(GLOBAL PROPERTY seen "${seen}")
  set(${variable} "${${variable}}\n#ifdef ${macro}\n${contents}#endif /* ${macro} */\n" PARENT_SCOPE)
endfunction()

file(READ "${ROOT}/LICENSE" licence)
set(header "/* zonekit ${VERSION}, generated from its include/ and lib/ folders.

Compile zonekit.c with -DZONEKIT_DOOM to replace doomgeneric's z_zone.c, and with
-DZONEKIT_MALLOC to replace the C library's allocator. -DZONE_NO_CACHE builds
only the heap, without cache or tiers.

The z_zone.c of another family of DOOM defines ZONEKIT_IMPLEMENT_LINUXDOOM,
ZONEKIT_IMPLEMENT_PRBOOM or ZONEKIT_IMPLEMENT_GBADOOM, and includes zonekit.h.

${licence}*/\n")
set(source "${header}#include \"zonekit.h\"

/* Not every build uses every inline helper, which Clang forgives only in a header. */
#ifdef __clang__
#pragma clang diagnostic ignored \"-Wunused-function\"
#endif
")

file(GLOB public RELATIVE "${ROOT}" "${ROOT}/include/zonekit/*.h")
append_files(header ${public})
foreach(family linuxdoom prboom gbadoom)
  string(TOUPPER "ZONEKIT_IMPLEMENT_${family}" macro)
  append_optional(header ${macro} include/zonekit/dropin/${family}.h)
endforeach()

file(GLOB private RELATIVE "${ROOT}" "${ROOT}/lib/*/*.h")
zonekit_library_files()
# Headers go first, so that none lands inside a source's #ifdef.
append_files(source ${private} ${core})
append_optional(source ZONEKIT_DOOM "${doomgeneric}")
append_optional(source ZONEKIT_MALLOC "${malloc}")

file(WRITE "${OUTPUT}/zonekit.h" "${header}")
file(WRITE "${OUTPUT}/zonekit.c" "${source}")
