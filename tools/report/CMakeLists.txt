find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# A live run fills the same results as a replay, and must not link the simulation to do so.
zonekit_host_library(zonekit_report
  SOURCES ../sim/results.c cost.c estimate.c histogram.c json.c phrases.c summary.c table.c
  LINK zonekit_board zonekit_support PkgConfig::JANSSON m)
