# Tests that run the real engine.
if(NOT TARGET doom)
  return()
endif()

# Compiling this is the test.
add_library(record_layout OBJECT layout.c)
zonekit_host_target(record_layout)
target_compile_options(record_layout PRIVATE -m32)
target_link_libraries(record_layout PRIVATE zonekit_game)

# The bundled engine with bugs to order, built as a port would build it.
add_executable(planted-doom planted.c)
zonekit_host_target(planted-doom)
set_target_properties(planted-doom PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(planted-doom PRIVATE zonekit_game_counted zonekit::hook)
target_link_options(planted-doom PRIVATE -Wl,--wrap=M_Drawer,--wrap=W_AddFile)

# The bundled engine on a zone of its own that takes two pools.
add_executable(two-pool-doom two_pools.c
  "$<FILTER:$<TARGET_OBJECTS:zonekit_game_counted>,EXCLUDE,/z_zone\\.c>")
zonekit_host_target(two-pool-doom)
set_target_properties(two-pool-doom PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(two-pool-doom PRIVATE zonekit::hook)

# engine_test(script [argument...]); "script:part" runs one part of it as a test of its own.
function(engine_test name)
  string(REPLACE ":" ";" command "${name}")
  list(POP_FRONT command script)
  add_test(NAME record-${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${command} ${ARGN})
  set_tests_properties(record-${name} PROPERTIES LABELS engine ENVIRONMENT
    "BUILD_DIR=${PROJECT_BINARY_DIR};ZONEKIT_GAME_DIR=${ZONEKIT_GAME_DIR}")
endfunction()

engine_test(scenarios)
engine_test(failures)
engine_test(live-runs)
engine_test(checks)
engine_test(mapped-wad)
foreach(part IN ITEMS plain tuned held-out)
  engine_test(live-against-replay:${part})
  set_tests_properties(record-live-against-replay:${part} PROPERTIES COST 100)
endforeach()
engine_test(game-state --quick)
engine_test(exported-flags "${CMAKE_C_COMPILER}" $<TARGET_OBJECTS:zonekit_game_counted>)
