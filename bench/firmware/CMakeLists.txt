include(Firmware.cmake)
zonekit_add_subdirectories(bench/firmware)
