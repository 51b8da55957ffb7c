# Recording a DOOM of any family, on its drop-in.
if(NOT TARGET zonekit::recordable)
  return()
endif()

foreach(family IN ITEMS linuxdoom prboom)
  zonekit_host_program(small_${family} SOURCES game.c level.c textures.c wad.c zone.c
    LINK zonekit::recordable)
  set_target_properties(small_${family} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
target_compile_definitions(small_prboom PRIVATE PRBOOM)
add_test(NAME record_families COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/record_families.sh" "${PROJECT_BINARY_DIR}")
