# What `cmake --install` puts down, besides the programs and data that tools/ installs itself.
include(CMakePackageConfigHelpers)

set(packaging "${PROJECT_BINARY_DIR}/package")
set(release "${PROJECT_BINARY_DIR}/release")

# The library, for find_package() and pkg-config.
install(TARGETS zonekit zonekit_malloc EXPORT zonekit
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/zonekit TYPE INCLUDE)
install(FILES lib/adapters/malloc.c calibrate/zonekit_calibrate.c
  DESTINATION "${CMAKE_INSTALL_DATADIR}/zonekit/src")
install(EXPORT zonekit NAMESPACE zonekit:: FILE zonekitConfig.cmake
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/zonekit")
write_basic_package_version_file("${packaging}/zonekitConfigVersion.cmake"
  COMPATIBILITY SameMinorVersion)
install(FILES "${packaging}/zonekitConfigVersion.cmake"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/zonekit")

file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
configure_file(cmake/package/zonekit.pc.in "${packaging}/zonekit.pc" @ONLY)
install(FILES "${packaging}/zonekit.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# The library as one header and one source.
file(GLOB library_files CONFIGURE_DEPENDS lib/*/*.[ch] include/zonekit/*.h include/zonekit/*/*.h)
add_custom_command(OUTPUT "${release}/zonekit.h" "${release}/zonekit.c"
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${release}"
    "-DVERSION=${PROJECT_VERSION}" -P "${PROJECT_SOURCE_DIR}/cmake/Amalgamate.cmake"
  DEPENDS ${library_files} cmake/Amalgamate.cmake LICENSE VERBATIM)
add_custom_target(release ALL DEPENDS "${release}/zonekit.h" "${release}/zonekit.c")
install(FILES "${release}/zonekit.h" "${release}/zonekit.c"
  DESTINATION "${CMAKE_INSTALL_DATADIR}/zonekit/release")

# The manual, and a man page for each tool.
file(GLOB top_pages *.md)
install(FILES ${top_pages} TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# These two keep the paths of release 0.1.0, and the manual reaches the examples through the link.
# Their top CMakeLists.txt works only inside a checkout.
install(FILES docs/recording.md DESTINATION "${CMAKE_INSTALL_DOCDIR}/docs" RENAME recording-programs.md)
install(DIRECTORY examples DESTINATION "${CMAKE_INSTALL_DOCDIR}/docs"
  REGEX "/examples/CMakeLists\\.txt$" EXCLUDE)
file(CREATE_LINK docs/examples "${packaging}/examples" SYMBOLIC)
install(FILES "${packaging}/examples" TYPE DOC)

find_program(ZONEKIT_HELP2MAN help2man)
foreach(tool zonetrace zonereplay)
  if(TARGET ${tool} AND ZONEKIT_HELP2MAN)
    set(page "${PROJECT_BINARY_DIR}/share/man/man1/${tool}.1")
    add_custom_command(OUTPUT "${page}"
      COMMAND "${PROJECT_SOURCE_DIR}/cmake/package/make-man-pages" "$<TARGET_FILE:${tool}>"
        "${PROJECT_BINARY_DIR}/share/man/man1"
      DEPENDS ${tool} cmake/package/make-man-pages VERBATIM)
    add_custom_target(${tool}_man_pages ALL DEPENDS "${page}")
    install(DIRECTORY "${PROJECT_BINARY_DIR}/share/man/man1" TYPE MAN
      FILES_MATCHING PATTERN "${tool}*.1")
  elseif(TARGET ${tool})
    message(STATUS "No man page for ${tool}: help2man is missing")
  endif()
endforeach()

# Licences. The bundled engine is GPL.
file(READ LICENSE copyright)
set(engine "${ZONEKIT_GAME_DIR}/chocolate-doom")
if(ZONEKIT_TOOLS AND EXISTS "${engine}/debian/changelog")
  file(STRINGS "${engine}/debian/changelog" engine_version LIMIT_COUNT 1)
  string(REGEX REPLACE "^[^(]*\\(([^)]*)\\).*" "\\1" engine_version "${engine_version}")
endif()
if(ZONEKIT_TOOLS AND EXISTS "${engine}")
  file(READ cmake/package/engine-notice.in notice)
  string(APPEND copyright "${notice}")
  install(FILES "${engine}/COPYING.md" "${engine}/debian/copyright" OPTIONAL
    DESTINATION "${CMAKE_INSTALL_DOCDIR}/engine")
endif()
file(CONFIGURE OUTPUT "${packaging}/copyright" CONTENT "${copyright}" @ONLY)
install(FILES "${packaging}/copyright" TYPE DOC)
