zonekit_host_library(zonekit_record
  SOURCES check.c game.c live.c program.c progress.c record.c run.c session.c sites.c transcript.c
  LINK zonekit_board zonekit_hints zonekit_import zonekit_report zonekit_support zonekit_trace zonekit_wad dw)

# The shipped trace, which zonereplay takes when it is given none.
set(shipped "${PROJECT_SOURCE_DIR}/traces/doom1.ztrace")
configure_file("${shipped}" "${PROJECT_BINARY_DIR}/share/zonekit/traces/doom1.ztrace" COPYONLY)
install(FILES "${shipped}" DESTINATION share/zonekit/traces)
