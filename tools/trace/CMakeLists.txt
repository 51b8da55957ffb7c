zonekit_host_library(zonekit_trace
  SOURCES reader.c section.c sense.c writer.c
  LINK zonekit_support zstd)
