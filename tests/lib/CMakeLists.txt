# The library's tests, over each build of it that users can make. docs/testing.md describes them.
find_program(ZONEKIT_VALGRIND valgrind REQUIRED)
find_program(ZONEKIT_CLANG clang REQUIRED)
set(valgrind "${ZONEKIT_VALGRIND}" --quiet --error-exitcode=99)

file(GLOB core_tests CONFIGURE_DEPENDS core/test_*.c)
set(host_tests host/test_doom.c host/test_doom_policy.c host/test_large.c host/test_on_call.c
  host/test_workloads.c)
file(GLOB family_tests CONFIGURE_DEPENDS families/test_*.c)
# These damage the heap on purpose, which Valgrind and ASan would rightly report.
set(damage_tests host/test_misuse.c host/test_damage.c)
file(GLOB support CONFIGURE_DEPENDS core/fixture.c core/model*.c)

# The library and the tests' support code as `lib_<variant>`, whose users get the same flags.
function(add_variant variant)
  if(NOT ZONEKIT_TESTS_I386 AND -m32 IN_LIST ARGN)
    return()
  endif()
  zonekit_host_library(lib_${variant}
    SOURCES ${ZONEKIT_CORE_SOURCES} ${ZONEKIT_DOOM_SOURCES} ${support} LINK cmocka)
  target_compile_options(lib_${variant} PUBLIC ${ARGN})
  list(FILTER ARGN EXCLUDE REGEX "^-[DO]")
  target_link_options(lib_${variant} PUBLIC ${ARGN})
endfunction()

function(add_program name variant source)
  if(NOT ZONEKIT_TESTS_I386 AND NOT TARGET lib_${variant})
    return()
  endif()
  zonekit_host_program(${name} SOURCES ${source} LINK lib_${variant})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

function(add_lib_test name)
  string(REGEX MATCH "(^|TARGET_FILE:)(lib_[a-z0-9_]+)" program "${ARGN}")
  if(NOT ZONEKIT_TESTS_I386 AND program AND NOT TARGET ${CMAKE_MATCH_2})
    return() # its variant was left out
  endif()
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS lib)
endfunction()

# add_suite(variant FLAGS ... SOURCES ... [UNDER command ...]): a test for each source.
function(add_suite variant)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FLAGS;SOURCES;UNDER")
  add_variant(${variant} ${arg_FLAGS})
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(stem "${source}" NAME_WE)
    string(REPLACE test_ lib_${variant}_ name "${stem}")
    add_program(${name} ${variant} "${source}")
    add_lib_test(${name} ${arg_UNDER} "$<TARGET_FILE:${name}>")
  endforeach()
endfunction()

function(add_planted_bugs variant checker)
  add_program(lib_${variant}_planted ${variant} planted/planted.c)
  add_lib_test(lib_${variant}_planted "${CMAKE_CURRENT_SOURCE_DIR}/planted/check.sh" ${checker}
    ${ARGN} "$<TARGET_FILE:lib_${variant}_planted>")
endfunction()

# Optimising the test programs themselves would only slow the build.
set_source_files_properties(${core_tests} ${host_tests} ${damage_tests} ${family_tests} planted/planted.c
  PROPERTIES COMPILE_OPTIONS -O0)

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
foreach(bits 64 32)
  add_suite(plain${bits} FLAGS -m${bits} SOURCES ${core_tests} ${host_tests} ${damage_tests}
    ${family_tests})
  add_suite(asan${bits} FLAGS -m${bits} -O1 ${sanitizers} -DZONE_ASAN -DMODEL_STEPS=24000
    SOURCES ${core_tests} host/test_doom.c ${family_tests})
  add_suite(valgrind${bits} FLAGS -m${bits} -DZONE_VALGRIND -DMODEL_STEPS=3000
    SOURCES ${core_tests} host/test_doom.c UNDER ${valgrind})
  add_planted_bugs(asan${bits} asan)
  add_planted_bugs(valgrind${bits} valgrind ${valgrind})
endforeach()

add_lib_test(lib_wrong_family "${CMAKE_CURRENT_SOURCE_DIR}/families/wrong-family.sh")

# As firmware builds it: for size, and with the checks for the target.
add_suite(small32 FLAGS -m32 -Os -DMODEL_STEPS=24000 SOURCES ${core_tests} ${damage_tests})
add_suite(debug32 FLAGS -m32 -DZONE_DEBUG -DZONE_TRACE -DMODEL_STEPS=24000
  SOURCES ${core_tests} ${host_tests} ${damage_tests} emit/test_emit.c)
add_planted_bugs(debug32 debug)
add_variant(purge32 -m32 -DZONE_DEBUG -DZONE_DEBUG_PURGE)
add_planted_bugs(purge32 purge)

# The heap layer alone, with those of the core tests that use no cache.
set(no_cache_tests no_cache/test_no_cache.c core/test_init.c core/test_model.c)
add_suite(nocache64 FLAGS -m64 -DZONE_NO_CACHE SOURCES ${no_cache_tests})
add_suite(nocache32 FLAGS -m32 -Os -DZONE_NO_CACHE SOURCES ${no_cache_tests})
add_variant(unoptimised32 -m32 -O0 -DZONE_NO_CACHE)

# Only the library is instrumented, and watched/hooks.c stands in for the sanitizer's runtime.
zonekit_host_library(lib_watched SOURCES ${ZONEKIT_CORE_SOURCES})
target_compile_options(lib_watched PRIVATE -fsanitize=thread -fno-builtin -U_FORTIFY_SOURCE
  -Dmemcpy=watched_memcpy -Dmemmove=watched_memmove -Dmemset=watched_memset)
zonekit_host_program(lib_accesses SOURCES watched/test_accesses.c watched/hooks.c ${support}
  LINK lib_watched cmocka)
set_target_properties(lib_accesses PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_lib_test(lib_accesses lib_accesses)

add_program(lib_malloc plain64 "libc/test_malloc.c;${PROJECT_SOURCE_DIR}/lib/adapters/malloc.c")
add_lib_test(lib_malloc lib_malloc)

# Without PIE, the fixture's static memory lies below 4 GiB, as ZONE_LAYOUT_32 needs.
zonekit_host_program(lib_layout32_print SOURCES layout/print_layout.c ${support}
  LINK zonekit_layout32 cmocka -no-pie)
set_target_properties(lib_layout32_print PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
foreach(variant plain32 small32 nocache32 unoptimised32)
  add_program(lib_${variant}_print ${variant} layout/print_layout.c)
endforeach()
add_lib_test(lib_layout32 "${CMAKE_CURRENT_SOURCE_DIR}/layout/compare.sh"
  "$<TARGET_FILE:lib_plain32_print>" "$<TARGET_FILE:lib_layout32_print>"
  "$<TARGET_FILE:lib_small32_print>")
add_lib_test(lib_layout_without_cache "${CMAKE_CURRENT_SOURCE_DIR}/layout/compare.sh"
  --without-cache "$<TARGET_FILE:lib_plain32_print>" "$<TARGET_FILE:lib_nocache32_print>"
  "$<TARGET_FILE:lib_unoptimised32_print>")

add_program(lib_stress plain32 stress/test_stress.c)
add_lib_test(lib_stress lib_stress 100)

add_variant(tsan -O1 -fsanitize=thread -pthread)
add_program(lib_threads tsan stress/test_threads.c)
# GCC 12's ThreadSanitizer cannot start under the address randomisation of newer kernels.
add_lib_test(lib_threads setarch -R "$<TARGET_FILE:lib_threads>")

# libFuzzer and source-level coverage need Clang, and CMake has one compiler for each build.
set(clang "${ZONEKIT_CLANG}" -D_GNU_SOURCE "-I${PROJECT_SOURCE_DIR}/include" ${ZONEKIT_WARNINGS})
file(GLOB headers CONFIGURE_DEPENDS core/*.h "${PROJECT_SOURCE_DIR}/lib/*/*.h"
  "${PROJECT_SOURCE_DIR}/include/zonekit/*.h")
set(fuzzer_sources stress/fuzz_calls.c ${support} ${ZONEKIT_CORE_SOURCES})
add_custom_command(OUTPUT fuzz_calls
  COMMAND ${clang} -O1 -g -fsanitize=fuzzer ${sanitizers} ${fuzzer_sources} -lcmocka
    -o "${CMAKE_CURRENT_BINARY_DIR}/fuzz_calls"
  DEPENDS ${fuzzer_sources} ${headers} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
add_custom_target(lib_fuzzer ALL DEPENDS fuzz_calls)
add_lib_test(lib_fuzz_calls "${CMAKE_CURRENT_BINARY_DIR}/fuzz_calls"
  -seed=1 -runs=3000 -max_len=4096 -len_control=0)
# Never built: it gives clang-tidy a compile command.
add_library(lib_fuzzer_lint OBJECT EXCLUDE_FROM_ALL stress/fuzz_calls.c)
zonekit_host_target(lib_fuzzer_lint)

add_lib_test(lib_coverage "${CMAKE_CURRENT_SOURCE_DIR}/coverage/check.sh" 98)
