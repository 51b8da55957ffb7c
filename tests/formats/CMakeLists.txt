zonekit_host_library(formats_test_helpers SOURCES helpers.c
  LINK zonekit_import zonekit_board zonekit_hints zonekit_wad cmocka)
foreach(suite board capture esp_idf hints import malloc_logs process text trace wad)
  zonekit_unit_test(formats_${suite} SOURCES test_${suite}.c LINK formats_test_helpers)
endforeach()
target_sources(formats_capture PRIVATE game.c ${ZONEKIT_CORE_SOURCES})
target_compile_definitions(formats_capture PRIVATE ZONE_TRACE)

add_test(NAME formats_commands
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/commands.sh" "${PROJECT_BINARY_DIR}/bin")

# The test builds this itself, in several ways. Here it gets the warnings and the linter.
add_library(formats_allocating OBJECT allocating.c)
zonekit_host_target(formats_allocating)
add_test(NAME formats_real_logs
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/real-logs.sh" "${PROJECT_BINARY_DIR}/bin")

# In 32 bits, so that its heap is laid out as a replay's is.
zonekit_host_program(formats_device SOURCES device.c ${ZONEKIT_CORE_SOURCES})
set_target_properties(formats_device PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(formats_device PRIVATE ZONE_TRACE)
target_compile_options(formats_device PRIVATE -m32)
target_link_options(formats_device PRIVATE -m32)
add_test(NAME formats_own_pools COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/own-pools.sh"
  "${PROJECT_BINARY_DIR}/bin" $<TARGET_FILE:formats_device>)

include(ExternalProject)
find_program(ZONEKIT_CLANG clang REQUIRED)
ExternalProject_Add(parser_fuzzers
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/fuzz" BINARY_DIR "${CMAKE_CURRENT_BINARY_DIR}/fuzz"
  CMAKE_ARGS "-DCMAKE_C_COMPILER=${ZONEKIT_CLANG}" BUILD_ALWAYS ON INSTALL_COMMAND "")
foreach(parser board capture esp_idf heaptrack hints mtrace pools rep text trace wad)
  add_test(NAME formats_fuzz_${parser} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run"
    "${CMAKE_CURRENT_BINARY_DIR}/fuzz/bin/fuzz_${parser}" -seed=1 -runs=2000)
endforeach()
