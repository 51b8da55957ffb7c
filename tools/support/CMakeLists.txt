find_package(Threads REQUIRED)
zonekit_host_library(zonekit_support
  SOURCES cleanup.c command.c error.c lines.c memory.c output.c paths.c process.c text.c units.c
  LINK Threads::Threads unistring m)
