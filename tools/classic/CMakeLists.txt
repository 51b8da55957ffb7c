# The 32-bit hook compiles classic.c too, so it must stay free of other libraries.
zonekit_host_library(zonekit_classic SOURCES classic.c)
