# Every picture and export of zonereplay.
zonekit_host_library(zonekit_view
  SOURCES gnuplot.c heap_history.c palette.c sweep_plot.c
  LINK zonekit_support m)
