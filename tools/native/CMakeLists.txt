# The library with a hook in it, as zonekit::recordable and the pkg-config module
# zonekit-recordable. A program built with either can be recorded by `zonetrace record --program`.

if(NOT TARGET zonekit_hook_archive) # it needs the same compiler
  return()
endif()
include(../hook/Flags.cmake)
set(flags ${ZONEKIT_HOOK_COMPILE_FLAGS} ${ZONEKIT_ACCESS_COMPILE_FLAGS})
zonekit_wrap_flags(link_flags ${ZONEKIT_ACCESS_WRAPPED}
  zone_init zone_alloc zone_alloc_request zone_alloc_aligned zone_upkeep)

zonekit_host_library(zonekit-recordable SOURCES hook.c ../hook/access.c ${ZONEKIT_CORE_SOURCES})
target_compile_definitions(zonekit-recordable PRIVATE ZONE_TRACE)
target_compile_options(zonekit-recordable PRIVATE -m32 -O2 -fno-pie -fno-lto INTERFACE ${flags})
target_link_options(zonekit-recordable INTERFACE ${link_flags})
target_include_directories(zonekit-recordable INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set_target_properties(zonekit-recordable PROPERTIES EXPORT_NAME recordable
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_library(zonekit::recordable ALIAS zonekit-recordable)
install(TARGETS zonekit-recordable EXPORT zonekit INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

list(JOIN flags " " pc_compile_flags)
list(JOIN link_flags " " pc_link_flags)
set(pc_headers "${PROJECT_SOURCE_DIR}/include")
configure_file(zonekit-recordable.pc.in "${PROJECT_BINARY_DIR}/lib/pkgconfig/zonekit-recordable.pc" @ONLY)
file(RELATIVE_PATH pc_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(pc_headers "\${libdir}/${pc_headers}")
configure_file(zonekit-recordable.pc.in zonekit-recordable.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/zonekit-recordable.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
