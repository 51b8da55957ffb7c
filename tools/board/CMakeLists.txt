zonekit_host_library(zonekit_board
  SOURCES figures.c options.c pools.c profile.c
  LINK zonekit_support inih)

file(GLOB profiles CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/boards/*.ini")
foreach(profile IN LISTS profiles)
  get_filename_component(name "${profile}" NAME)
  configure_file("${profile}" "${PROJECT_BINARY_DIR}/share/zonekit/boards/${name}" COPYONLY)
endforeach()
install(FILES ${profiles} DESTINATION share/zonekit/boards)
