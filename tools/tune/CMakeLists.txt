zonekit_host_library(zonekit_tune SOURCES profile.c tune.c
  LINK zonekit_sim zonekit_hints zonekit_board zonekit_support)
