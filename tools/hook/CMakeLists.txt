# The hook, which is linked into a 32-bit engine, and the flags that such an engine is built with.

include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -m32)
check_c_source_compiles("#include <errno.h>\nint main(void) { return errno; }" ZONEKIT_HAVE_32_BITS)
unset(CMAKE_REQUIRED_FLAGS)
if(NOT ZONEKIT_HAVE_32_BITS OR NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
  message(STATUS "The hook and the bundled engine need GCC with -m32, and are left out")
  return()
endif()

include(Flags.cmake)
zonekit_wrap_flags(hook_link_flags ${ZONEKIT_HOOK_WRAPPED})

# Plays scenarios and observes nothing.
set(port_sources attempt.c channel.c memory.c port.c scenario.c tour.c visit.c)
zonekit_host_library(zonekit_unhooked SOURCES ${port_sources} unhooked.c)
zonekit_wrap_flags(port_link_flags ${ZONEKIT_PORT_WRAPPED})
target_link_options(zonekit_unhooked INTERFACE ${port_link_flags})

zonekit_host_library(zonekit_hook_archive SOURCES ${port_sources}
  access.c arena.c calls.c checking.c findings.c live.c on_classic.c on_dropin.c on_engine.c
  recording.c ../classic/classic.c ../engine/state_hash.c
  ${ZONEKIT_CORE_SOURCES} ${ZONEKIT_DOOM_SOURCES})
set_source_files_properties(${ZONEKIT_DOOM_SOURCES} PROPERTIES
  COMPILE_OPTIONS "-include;hook/dropin_names.h")
set_target_properties(zonekit_hook_archive PROPERTIES OUTPUT_NAME zonekit-hook
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# Optimised in every build type: an engine calls access.c billions of times.
foreach(library zonekit_unhooked zonekit_hook_archive)
  target_compile_options(${library} PRIVATE -m32 -O2 -fno-pie -fno-lto)
endforeach()
install(TARGETS zonekit_hook_archive EXPORT zonekit)

# Beside the archive, so that the pkg-config file finds it in the build tree and installed alike.
set(inline_header zonekit/access_inline.h)
configure_file(access_inline.h "${PROJECT_BINARY_DIR}/lib/${inline_header}" COPYONLY)
install(FILES access_inline.h DESTINATION "${CMAKE_INSTALL_LIBDIR}/zonekit")

# Declares the target zonekit::NAME and the pkg-config module zonekit-NAME.
function(export_hook name counts)
  set(target zonekit-${name})
  set(flags ${ZONEKIT_HOOK_COMPILE_FLAGS})
  add_library(${target} INTERFACE)
  add_library(zonekit::${name} ALIAS ${target})
  if(counts STREQUAL "with")
    list(APPEND flags ${ZONEKIT_ACCESS_COMPILE_FLAGS})
    target_compile_options(${target} INTERFACE
      "$<BUILD_INTERFACE:-include${PROJECT_BINARY_DIR}/lib/${inline_header}>"
      "$<INSTALL_INTERFACE:-include$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/${inline_header}>")
    set(pc_include " -include\${libdir}/${inline_header}")
  endif()
  target_compile_options(${target} INTERFACE ${flags})
  target_link_options(${target} INTERFACE ${hook_link_flags})
  target_link_libraries(${target} INTERFACE zonekit_hook_archive)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT zonekit)

  list(JOIN flags " " pc_compile_flags)
  list(JOIN hook_link_flags " " pc_link_flags)
  set(pc_file "${PROJECT_BINARY_DIR}/lib/pkgconfig/${target}.pc")
  configure_file(zonekit-hook.pc.in "${pc_file}" @ONLY)
  install(FILES "${pc_file}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

export_hook(hook with)
export_hook(hook-uncounted without)

include(../engine/Engines.cmake)
