include("${PROJECT_SOURCE_DIR}/cmake/Firmware.cmake")
zonekit_add_subdirectories(bench/firmware)
