# One game, built for the host, for the host so that zonetrace can record it, and as a ROM.

set(game art.c game.c level.c memory.c)

zonekit_host_program(raycaster_make_art SOURCES make_art.c LINK m)
set_target_properties(raycaster_make_art PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(art "${CMAKE_CURRENT_BINARY_DIR}/art.bin")
add_custom_command(OUTPUT "${art}" COMMAND raycaster_make_art "${art}" DEPENDS raycaster_make_art)
add_custom_target(raycaster_art DEPENDS "${art}")
set(find_art "-Wa,-I${CMAKE_CURRENT_BINARY_DIR}")

function(host_build name library)
  zonekit_host_program(${name} SOURCES ${game} render.c host.c LINK ${library})
  target_compile_options(${name} PRIVATE -O2 ${find_art})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/firmware")
  add_dependencies(${name} raycaster_art)
endfunction()
host_build(raycaster zonekit::zonekit)
host_build(raycaster-recordable zonekit::recordable)
set_source_files_properties(art.c PROPERTIES OBJECT_DEPENDS "${art}")

# Thumb code suits the cartridge's 16-bit bus, and ARM code IWRAM's 32 bits.
zonekit_firmware_objects(raycaster_thumb CPU arm7tdmi LIBC newlib DEPENDS "${art}"
  SOURCES ${game} gba/platform.c gba/start.S ${ZONEKIT_CORE_SOURCES}
  OPTIONS "-I${CMAKE_CURRENT_SOURCE_DIR}" ${find_art})
zonekit_firmware_objects(raycaster_arm CPU arm7tdmi LIBC newlib SOURCES render.c OPTIONS -marm)
set(script "${CMAKE_CURRENT_SOURCE_DIR}/gba/rom.ld")
zonekit_firmware_link(raycaster_rom CPU arm7tdmi OBJECTS ${raycaster_thumb} ${raycaster_arm}
  OPTIONS -marm -nostartfiles -T "${script}" DEPENDS "${script}")
add_dependencies(raycaster_rom raycaster_art)

find_program(ZONEKIT_ARM_OBJCOPY arm-none-eabi-objcopy REQUIRED)
set(rom "${PROJECT_BINARY_DIR}/firmware/raycaster")
add_custom_command(OUTPUT "${rom}.gba" DEPENDS "${rom}_rom.elf"
  COMMAND "${ZONEKIT_ARM_OBJCOPY}" -O binary "${rom}_rom.elf" "${rom}.gba")
add_custom_target(raycaster_gba ALL DEPENDS "${rom}.gba")
add_dependencies(raycaster_gba raycaster_rom)
