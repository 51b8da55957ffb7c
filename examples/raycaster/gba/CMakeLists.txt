# The raycaster as a Game Boy Advance ROM.

include("${PROJECT_SOURCE_DIR}/cmake/Firmware.cmake")
set(art_folder "${PROJECT_BINARY_DIR}/examples/raycaster")

# Thumb code suits the cartridge's 16-bit bus, and ARM code IWRAM's 32 bits.
zonekit_firmware_objects(raycaster_thumb CPU arm7tdmi LIBC newlib DEPENDS "${art_folder}/art.bin"
  SOURCES ../art.c ../game.c ../level.c ../memory.c platform.c start.S ${ZONEKIT_CORE_SOURCES}
  OPTIONS "-I${CMAKE_CURRENT_SOURCE_DIR}/.." "-Wa,-I${art_folder}")
zonekit_firmware_objects(raycaster_arm CPU arm7tdmi LIBC newlib SOURCES ../render.c OPTIONS -marm)
set(script "${CMAKE_CURRENT_SOURCE_DIR}/rom.ld")
zonekit_firmware_link(raycaster_rom CPU arm7tdmi OBJECTS ${raycaster_thumb} ${raycaster_arm}
  OPTIONS -marm -nostartfiles -T "${script}" DEPENDS "${script}")
add_dependencies(raycaster_rom raycaster_art)

find_program(ZONEKIT_ARM_OBJCOPY arm-none-eabi-objcopy REQUIRED)
set(rom "${PROJECT_BINARY_DIR}/firmware/raycaster")
add_custom_command(OUTPUT "${rom}.gba" DEPENDS "${rom}_rom.elf"
  COMMAND "${ZONEKIT_ARM_OBJCOPY}" -O binary "${rom}_rom.elf" "${rom}.gba")
add_custom_target(raycaster_gba ALL DEPENDS "${rom}.gba")
add_dependencies(raycaster_gba raycaster_rom)
