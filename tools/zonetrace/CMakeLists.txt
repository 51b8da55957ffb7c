zonekit_host_program(zonetrace SOURCES main.c LINK zonekit_record zonekit_support)
install(TARGETS zonetrace)
