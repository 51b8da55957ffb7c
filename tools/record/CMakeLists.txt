zonekit_host_library(zonekit_record
  SOURCES check.c game.c live.c progress.c record.c run.c session.c sites.c transcript.c
  LINK zonekit_board zonekit_hints zonekit_report zonekit_support zonekit_trace zonekit_wad dw)
