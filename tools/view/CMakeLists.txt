# Every picture and export of zonereplay.

# The page's style, body and script are compiled in, each as a string named after its file.
set(embedded "")
foreach(name IN ITEMS page.css body.html page.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  file(READ page/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(MAKE_C_IDENTIFIER "embedded_${name}" symbol)
  string(APPEND embedded "const unsigned char ${symbol}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT embedded_page.c CONTENT "${embedded}")

zonekit_host_library(zonekit_view
  SOURCES captions.c chrome_trace.c footage.c frame_csv.c gnuplot.c heap_history.c heap_map_plot.c
    massif.c options.c page.c page_tables.c palette.c sweep_plot.c terminal_map.c time_axis.c
    timeline_plot.c view.c "${CMAKE_CURRENT_BINARY_DIR}/embedded_page.c"
  LINK zonekit_sim zonekit_report zonekit_support jansson m)
