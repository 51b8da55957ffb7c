zonekit_host_library(replay_test_helpers SOURCES program.c script.c
  LINK zonekit_report zonekit_trace cmocka)
target_compile_definitions(replay_test_helpers PUBLIC ZONEREPLAY_PATH="$<TARGET_FILE:zonereplay>")

zonekit_unit_test(replay_classic SOURCES test_classic.c LINK zonekit_classic)
zonekit_unit_test(replay_cost SOURCES test_cost.c LINK zonekit_report)
zonekit_unit_test(replay_sim SOURCES test_sim.c LINK replay_test_helpers zonekit_sim)
foreach(suite commands doom)
  zonekit_unit_test(replay_${suite} SOURCES test_${suite}.c LINK replay_test_helpers)
  add_dependencies(replay_${suite} zonereplay)
endforeach()
