zonekit_host_library(zonekit_wad SOURCES check.c demo.c find.c LINK zonekit_support)
