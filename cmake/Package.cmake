# `cpack` makes a .deb. It leaves out the component `wads`, which Debian packages itself.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL Unspecified)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)

set(CPACK_PACKAGE_CONTACT "The zonekit authors")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
A freestanding C library that replaces DOOM's zone allocator on boards with
fast and slow RAM, with zonetrace, which records a game's use of memory, and
zonereplay, which tells what any memory budget would do.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The engine is a 32-bit program.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6-i386, gnuplot-nox | gnuplot, fonts-dejavu-core")
# Only suggested, as each brings a whole desktop engine along.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "doom-wad-shareware, freedoom")
# No stripping: zonetrace names call sites from the engine's debug information.
set(CPACK_STRIP_FILES OFF)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
  GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
