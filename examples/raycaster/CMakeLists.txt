# One game, built for the host: plain, and so that zonetrace can record it. gba/ makes a ROM.

zonekit_host_program(raycaster_make_art SOURCES make_art.c LINK m)
set_target_properties(raycaster_make_art PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(art "${CMAKE_CURRENT_BINARY_DIR}/art.bin")
add_custom_command(OUTPUT "${art}" COMMAND raycaster_make_art "${art}" DEPENDS raycaster_make_art)
add_custom_target(raycaster_art DEPENDS "${art}")

function(host_build name library)
  zonekit_host_program(${name} SOURCES art.c game.c host.c level.c memory.c render.c LINK ${library})
  target_compile_options(${name} PRIVATE -O2 "-Wa,-I${CMAKE_CURRENT_BINARY_DIR}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/firmware")
  add_dependencies(${name} raycaster_art)
endfunction()
host_build(raycaster zonekit::zonekit)
if(TARGET zonekit::recordable)
  host_build(raycaster-recordable zonekit::recordable)
endif()
set_source_files_properties(art.c PROPERTIES OBJECT_DEPENDS "${art}")

find_program(ZONEKIT_ARM_GCC arm-none-eabi-gcc)
if(ZONEKIT_TESTS)
  add_subdirectory(gba)
elseif(ZONEKIT_ARM_GCC) # only on request, as the compiler may lack newlib
  add_subdirectory(gba EXCLUDE_FROM_ALL)
endif()
