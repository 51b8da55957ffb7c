zonekit_host_library(zonekit_import
  SOURCES capture.c converter.c import.c mtrace.c names.c rep.c text_export.c text_import.c
  LINK zonekit_trace)
# The emitter's header defines the lines of a capture.
target_include_directories(zonekit_import PRIVATE "${PROJECT_SOURCE_DIR}/lib")
