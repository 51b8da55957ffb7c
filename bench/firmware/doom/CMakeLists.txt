# The bundled engine with the drop-in or its own zone, on a Cortex-M4.

zonekit_describe_engine()
if(NOT EXISTS "${ZONEKIT_ENGINE_ZONE_SOURCE}")
  return()
endif()
set(target CPU cortex-m4 LIBC newlib)
list(APPEND engine_options "-I${PROJECT_SOURCE_DIR}/tools")

zonekit_firmware_objects(doom_game ${target} FOREIGN OPTIONS ${engine_options}
  SOURCES ${ZONEKIT_ENGINE_GAME_SOURCES})
zonekit_firmware_objects(doom_platform ${target} OPTIONS ${engine_options} -Wno-unused-parameter
  SOURCES ${ZONEKIT_ENGINE_PLATFORM_SOURCES} ${ZONEKIT_ENGINE_HASH_SOURCE})
zonekit_firmware_objects(doom_zone ${target} OPTIONS ${engine_options}
  SOURCES ${ZONEKIT_CORE_SOURCES} ${ZONEKIT_DOOM_SOURCES})
zonekit_firmware_objects(doom_own_zone ${target} FOREIGN OPTIONS ${engine_options}
  SOURCES ${ZONEKIT_ENGINE_ZONE_SOURCE})

# Learned at each build, so that they follow the library's policy.
set(trace "${PROJECT_SOURCE_DIR}/traces/doom1.ztrace")
set(hints "${PROJECT_BINARY_DIR}/firmware/doom1.hints")
add_custom_command(OUTPUT "${hints}" DEPENDS zonereplay "${trace}"
  COMMAND zonereplay tune "${trace}" --board spresense -o "${hints}")

add_custom_target(firmware_doom)
add_dependencies(firmware_doom zonetrace zonereplay doom doom-uncounted)
# newlib has short enums, but none crosses its interface.
set(counted -Wl,--wrap=W_Read,--wrap=Z_Malloc,--wrap=Z_Free,--wrap=Z_FreeTags,--wrap=R_GetColumn
  -Wl,--no-enum-size-warning)
set(on_drop_in -Wl,--wrap=Z_ChangeTag2,--wrap=zonekit_copy_words)

function(doom_program name zone wrapped)
  zonekit_firmware_objects(${name}_port ${target} SOURCES port.c counters.c given_pools.c
    OPTIONS ${engine_options} ${ARGN})
  zonekit_firmware(${name} ${target} OBJECTS ${${name}_port} ${doom_game} ${doom_platform} ${${zone}}
    LINK ${counted} ${wrapped})
  add_dependencies(firmware_doom ${name})
endfunction()

doom_program(doom_engine doom_own_zone -Wl,--wrap=I_ZoneBase -DOWN_ZONE)
doom_program(doom_plain doom_zone ${on_drop_in})
doom_program(doom_hinted doom_zone ${on_drop_in}
  -DWITH_HINTS "-I${PROJECT_BINARY_DIR}/firmware" DEPENDS "${hints}")

# The same objects, linked as `zonereplay plan` says for the two RAMs of board.ld.
set(plan "${PROJECT_BINARY_DIR}/firmware/plan")
set(plain "${PROJECT_BINARY_DIR}/firmware/doom_plain.elf")
add_custom_command(OUTPUT "${plan}/zonekit_plan.h" "${plan}/zonekit_plan.ld"
  DEPENDS zonetrace zonereplay doom doom_plain "${plain}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${plan}"
  COMMAND zonetrace record doom1.wad --demo demo1 -o "${plan}/demo1.ztrace" > "${plan}/recorded"
  COMMAND zonereplay plan "${plan}/demo1.ztrace" --pools 256K,4M --elf "${plain}" -o "${plan}" --json
    > "${plan}/plan.json")
zonekit_firmware_objects(doom_planned_port ${target} SOURCES port.c counters.c planned.c
  OPTIONS ${engine_options} -isystem "${plan}" DEPENDS "${plan}/zonekit_plan.h")
zonekit_firmware_link(doom_planned CPU cortex-m4
  OBJECTS ${doom_planned_port} ${doom_game} ${doom_platform} ${doom_zone}
  OPTIONS --specs=rdimon.specs -nostartfiles "-L${plan}" "-T${CMAKE_CURRENT_SOURCE_DIR}/board.ld"
    ${counted} ${on_drop_in} -Wl,--wrap=_malloc_r
  DEPENDS board.ld "${plan}/zonekit_plan.ld")
add_dependencies(firmware_doom doom_planned)
