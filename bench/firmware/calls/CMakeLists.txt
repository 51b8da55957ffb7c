# What the library's calls cost on a Cortex-M4, beside the allocators that Debian supplies.

find_program(ZONEKIT_ZSTD zstd REQUIRED)
foreach(name churn mixed)
  set(packed "${PROJECT_SOURCE_DIR}/bench/workloads/${name}.rep.zst")
  set(text "${PROJECT_BINARY_DIR}/firmware/${name}.rep")
  add_custom_command(OUTPUT "${text}" DEPENDS "${packed}"
    COMMAND "${ZONEKIT_ZSTD}" -qdf "${packed}" -o "${text}" COMMAND "${CMAKE_COMMAND}" -E touch "${text}")
  list(APPEND workloads "${text}")
endforeach()
add_custom_target(firmware_workloads DEPENDS ${workloads})
add_custom_target(firmware_calls ALL)
add_dependencies(firmware_calls firmware_workloads)

set(subjects "-I${CMAKE_CURRENT_SOURCE_DIR}/subjects")
function(calls_program name)
  zonekit_firmware(${name} CPU cortex-m4 ${ARGN})
  add_dependencies(firmware_calls ${name})
endfunction()

zonekit_firmware_objects(calls_core CPU cortex-m4 SOURCES ${ZONEKIT_CORE_SOURCES}
  OPTIONS -fcallgraph-info=su)
calls_program(calls_zone SOURCES replay.c workload.c OPTIONS ${subjects}/zone OBJECTS ${calls_core})
zonekit_firmware_objects(calls_heap CPU cortex-m4 SOURCES ${ZONEKIT_CORE_SOURCES}
  OPTIONS -DZONE_NO_CACHE)
calls_program(calls_no-cache SOURCES replay.c workload.c OPTIONS ${subjects}/zone OBJECTS ${calls_heap})
calls_program(calls_picolibc SOURCES replay.c workload.c OPTIONS ${subjects}/libc)
calls_program(calls_newlib-nano LIBC newlib-nano SOURCES replay.c workload.c OPTIONS ${subjects}/libc)
calls_program(bookkeeping SOURCES bookkeeping.c OBJECTS ${calls_core})

# Links what these functions need, from the objects whose instructions are counted.
function(code_size name objects)
  list(TRANSFORM ARGN PREPEND -Wl,--require-defined=)
  zonekit_firmware_link(${name} CPU cortex-m4 OBJECTS ${${objects}} OPTIONS -r -nostdlib ${ARGN})
  add_dependencies(firmware_calls ${name})
endfunction()

zonekit_firmware_objects(zone_drop-in CPU cortex-m4 SOURCES ${ZONEKIT_DOOM_SOURCES}
  OPTIONS -fcallgraph-info=su)
list(APPEND zone_drop-in ${calls_core})
code_size(heap_size calls_heap zone_init zone_alloc zone_free)
# What the engine calls, and what a port adds for two pools.
code_size(code_size zone_drop-in
  Z_Init Z_Malloc Z_Free Z_FreeTags Z_ChangeTag2 Z_ChangeUser Z_CheckHeap Z_Configure Z_Upkeep)

zonekit_describe_engine()
if(NOT EXISTS "${ZONEKIT_ENGINE_ZONE_SOURCE}")
  return()
endif()
list(TRANSFORM ZONEKIT_ENGINE_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE doom_options)
list(APPEND doom_options ${subjects}/doom)
zonekit_firmware_objects(zone_engine CPU cortex-m4 FOREIGN
  SOURCES "${ZONEKIT_ENGINE_ZONE_SOURCE}" OPTIONS ${doom_options})
foreach(zone engine drop-in)
  calls_program(calls_${zone} SOURCES replay.c workload.c subjects/doom/system.c
    OPTIONS ${doom_options} OBJECTS ${zone_${zone}})
  calls_program(change_tag_${zone} SOURCES change_tag.c subjects/doom/system.c
    OPTIONS ${doom_options} OBJECTS ${zone_${zone}})
endforeach()
