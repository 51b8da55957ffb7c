zonekit_host_library(formats_test_helpers SOURCES helpers.c
  LINK zonekit_import zonekit_board zonekit_hints zonekit_wad cmocka)
foreach(suite board capture hints import process text trace wad)
  zonekit_unit_test(formats_${suite} SOURCES test_${suite}.c LINK formats_test_helpers)
endforeach()
target_sources(formats_capture PRIVATE game.c ${ZONEKIT_CORE_SOURCES})
target_compile_definitions(formats_capture PRIVATE ZONE_TRACE)

add_test(NAME formats_commands
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/commands.sh" "${PROJECT_BINARY_DIR}/bin")

include(ExternalProject)
find_program(ZONEKIT_CLANG clang REQUIRED)
ExternalProject_Add(parser_fuzzers
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/fuzz" BINARY_DIR "${CMAKE_CURRENT_BINARY_DIR}/fuzz"
  CMAKE_ARGS "-DCMAKE_C_COMPILER=${ZONEKIT_CLANG}" BUILD_ALWAYS ON INSTALL_COMMAND "")
foreach(parser board capture hints mtrace pools rep text trace wad)
  add_test(NAME formats_fuzz_${parser} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run"
    "${CMAKE_CURRENT_BINARY_DIR}/fuzz/bin/fuzz_${parser}" -seed=1 -runs=2000)
endforeach()
