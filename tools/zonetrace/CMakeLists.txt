zonekit_host_program(zonetrace
  SOURCES arguments.c export.c import.c info.c main.c
  LINK zonekit_import zonekit_record jansson)
install(TARGETS zonetrace)
