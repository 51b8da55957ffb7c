zonekit_host_library(zonekit_hints SOURCES hints.c LINK zonekit_support)
