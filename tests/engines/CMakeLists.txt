# Recording a DOOM of any family, on its drop-in.
if(NOT TARGET zonekit::recordable)
  return()
endif()

foreach(family IN ITEMS linuxdoom prboom gbadoom)
  zonekit_host_program(small_${family} SOURCES game.c level.c textures.c wad.c zone.c
    LINK zonekit::recordable)
  set_target_properties(small_${family} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
target_compile_definitions(small_prboom PRIVATE PRBOOM)
target_compile_definitions(small_gbadoom PRIVATE GBADOOM)
add_test(NAME record_families COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/record_families.sh" "${PROJECT_BINARY_DIR}")

# doomgeneric's family: the bundled engine, on the drop-in that the library holds.
if(TARGET zonekit_game_counted)
  zonekit_host_program(plain_port SOURCES plain_port.c
    "$<FILTER:$<TARGET_OBJECTS:zonekit_game_counted>,EXCLUDE,/z_zone\\.c>" LINK zonekit::recordable)
  set_target_properties(plain_port PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME record_both_ways COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/both_ways.sh" "${PROJECT_BINARY_DIR}")
endif()
