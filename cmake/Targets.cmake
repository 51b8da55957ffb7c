# How every target of this project is declared.

set(ZONEKIT_WARNINGS -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
if(PROJECT_IS_TOP_LEVEL)
  list(APPEND ZONEKIT_WARNINGS -Werror)
endif()

# Adds each folder under `parent` that has a CMakeLists.txt.
function(zonekit_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    get_filename_component(folder "${list}" DIRECTORY)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

# Host code is C11 with glibc's extensions, and includes headers by their path under tools/.
function(zonekit_host_target target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS ON
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_compile_options(${target} PRIVATE ${ZONEKIT_WARNINGS})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE ZONEKIT_VERSION="${PROJECT_VERSION}")
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/tools" "${PROJECT_SOURCE_DIR}/include")
endfunction()

# zonekit_host_library(name SOURCES ... [LINK ...])
function(zonekit_host_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(${name} STATIC ${arg_SOURCES})
  zonekit_host_target(${name})
  target_link_libraries(${name} PUBLIC ${arg_LINK})
endfunction()

# zonekit_folder_library(name folder [library...]): every C file of one folder.
function(zonekit_folder_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.c")
  zonekit_host_library(${name} SOURCES ${sources} LINK ${ARGN})
endfunction()

# zonekit_ship_data(folder file...): puts files where the tools look, built and installed alike.
function(zonekit_ship_data folder)
  foreach(file IN LISTS ARGN)
    get_filename_component(name "${file}" NAME)
    configure_file("${file}" "${PROJECT_BINARY_DIR}/share/zonekit/${folder}/${name}" COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION share/zonekit/${folder})
endfunction()

# zonekit_host_program(name SOURCES ... [LINK ...])
function(zonekit_host_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  zonekit_host_target(${name})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
endfunction()

# zonekit_unit_test(name SOURCES ... [LINK ...]): a cmocka program that ctest runs.
function(zonekit_unit_test name)
  zonekit_host_program(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(${name} PRIVATE cmocka)
  target_compile_definitions(${name} PRIVATE ZONEKIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND ${name})
endfunction()
