# A project of its own, since libFuzzer needs Clang and every parser must be instrumented.
cmake_minimum_required(VERSION 3.21)
project(zonekit_fuzzers VERSION 0 LANGUAGES C)
get_filename_component(PROJECT_SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../../.." ABSOLUTE)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include("${PROJECT_SOURCE_DIR}/cmake/Targets.cmake")

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -g ${sanitizers} -fsanitize=fuzzer-no-link)
add_link_options(${sanitizers} -fsanitize=fuzzer)
foreach(folder common trace doom)
  add_subdirectory("${PROJECT_SOURCE_DIR}/tools/${folder}" ${folder} EXCLUDE_FROM_ALL)
endforeach()

zonekit_host_library(harness SOURCES harness.c
  LINK zonekit_import zonekit_board zonekit_hints zonekit_wad)
foreach(parser trace capture hints board pools wad)
  zonekit_host_program(fuzz_${parser} SOURCES ${parser}.c LINK harness)
endforeach()
foreach(parser text rep mtrace esp_idf heaptrack)
  string(TOUPPER ${parser} format)
  zonekit_host_program(fuzz_${parser} SOURCES import.c LINK harness)
  target_compile_definitions(fuzz_${parser} PRIVATE FUZZED_FORMAT=IMPORT_${format})
endforeach()
