# The code of docs/porting.md, and a second game. spresense.c needs a header of Sony's SDK, so only
# the tests compile it, against a stand-in.

zonekit_host_library(porting_examples SOURCES hinted_malloc.c sensedoom.c shared_heap.c two_pools.c
  LINK zonekit)
add_subdirectory(raycaster)
