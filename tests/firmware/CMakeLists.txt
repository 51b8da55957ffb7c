# Everything that is cross-compiled or runs on an emulated target.

include("${PROJECT_SOURCE_DIR}/cmake/Firmware.cmake")
set(emulate "${PROJECT_SOURCE_DIR}/bench/firmware/emulate")
set(programs "${PROJECT_BINARY_DIR}/firmware")
set(stand_in "-I${CMAKE_CURRENT_SOURCE_DIR}/cmocka")
add_custom_target(firmware_tests)

function(firmware_test name)
  add_test(NAME firmware_${name} COMMAND ${ARGN})
  set_tests_properties(firmware_${name} PROPERTIES LABELS firmware TIMEOUT 300)
endfunction()

# A cmocka program for the target. The arguments after `cpu` are zonekit_firmware()'s.
function(emulated_test name cpu)
  zonekit_firmware(${name} CPU ${cpu} ${ARGN})
  add_dependencies(firmware_tests ${name})
  firmware_test(${name} "${emulate}" ${cpu} "${programs}/${name}.elf")
endfunction()

file(GLOB core_tests CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/lib/core/test_*.c")
file(GLOB core_helpers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/lib/core/*.c")
list(REMOVE_ITEM core_helpers ${core_tests})
set(test_options ${stand_in} -DMODEL_STEPS=6000)
set(malloc_test OPTIONS ${stand_in} SOURCES cmocka/cmocka.c
  "${PROJECT_SOURCE_DIR}/lib/adapters/malloc.c" "${PROJECT_SOURCE_DIR}/tests/lib/libc/test_malloc.c")

foreach(cpu cortex-m0plus cortex-m4 arm7tdmi rv32imc)
  zonekit_describe_cpu(${cpu})
  list(JOIN cpu_flags " " gcc)
  list(JOIN clang_flags " " clang)
  list(JOIN ZONEKIT_WARNINGS " " warnings)
  set(sources "${PROJECT_SOURCE_DIR}/include" ${ZONEKIT_CORE_SOURCES})
  firmware_test(freestanding_${cpu}_gcc
    "${CMAKE_CURRENT_SOURCE_DIR}/freestanding.sh" "${compiler} ${gcc} ${warnings}" ${sources})
  firmware_test(freestanding_${cpu}_clang
    "${CMAKE_CURRENT_SOURCE_DIR}/freestanding.sh" "clang ${clang} ${warnings}" ${sources})

  zonekit_firmware_objects(core_${cpu} CPU ${cpu}
    SOURCES ${ZONEKIT_CORE_SOURCES} ${ZONEKIT_DOOM_SOURCES})
  zonekit_firmware_objects(helpers_${cpu} CPU ${cpu} OPTIONS ${test_options}
    SOURCES ${core_helpers} cmocka/cmocka.c)
  foreach(source IN LISTS core_tests)
    get_filename_component(name "${source}" NAME_WE)
    emulated_test(${cpu}_${name} ${cpu}
      SOURCES "${source}" OPTIONS ${test_options} OBJECTS ${core_${cpu}} ${helpers_${cpu}})
  endforeach()
  emulated_test(${cpu}_malloc_picolibc ${cpu} ${malloc_test} OBJECTS ${core_${cpu}})
  emulated_test(${cpu}_reports_failure ${cpu} SOURCES failing_test.c cmocka/cmocka.c OPTIONS ${stand_in})
  set_tests_properties(firmware_${cpu}_reports_failure PROPERTIES WILL_FAIL ON)
endforeach()

foreach(libc newlib-nano newlib)
  emulated_test(cortex-m4_malloc_${libc} cortex-m4 LIBC ${libc} ${malloc_test}
    OBJECTS ${core_cortex-m4})
endforeach()

# These two benchmarks fail when the target and zonereplay disagree.
firmware_test(gba "${PROJECT_SOURCE_DIR}/bench/firmware/gba/report" "${PROJECT_BINARY_DIR}")
if(TARGET doom)
  firmware_test(doom "${PROJECT_SOURCE_DIR}/bench/firmware/doom/report" "${PROJECT_BINARY_DIR}")
  firmware_test(doom_planned "${PROJECT_SOURCE_DIR}/bench/firmware/doom/report-plan" "${PROJECT_BINARY_DIR}")
  # This one fails on recursion in the library.
  firmware_test(calls "${PROJECT_SOURCE_DIR}/bench/firmware/calls/report" "${PROJECT_BINARY_DIR}" zone)
endif()
