zonekit_host_library(zonekit_import
  SOURCES capture.c converter.c import.c mtrace.c names.c rep.c text_export.c text_import.c
  LINK zonekit_trace)
