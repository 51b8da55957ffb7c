find_package(Threads REQUIRED)

# results.c belongs to zonekit_report.
zonekit_host_library(zonekit_sim
  SOURCES feed.c gather.c heap.c ledger.c low_memory.c play.c run.c simulation.c stays.c timeline.c
  LINK zonekit_report zonekit_trace zonekit_classic zonekit_layout32 Threads::Threads)
