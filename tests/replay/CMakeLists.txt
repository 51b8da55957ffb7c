zonekit_host_library(replay_test_helpers SOURCES program.c script.c
  LINK zonekit_report zonekit_trace cmocka)
target_compile_definitions(replay_test_helpers PUBLIC ZONEREPLAY_PATH="$<TARGET_FILE:zonereplay>")

zonekit_unit_test(replay_cache SOURCES test_cache.c)
zonekit_unit_test(replay_classic SOURCES test_classic.c LINK zonekit_classic)
zonekit_unit_test(replay_cost SOURCES test_cost.c LINK zonekit_report zonekit_meter)
zonekit_unit_test(replay_sim SOURCES test_sim.c LINK replay_test_helpers zonekit_sim)
foreach(suite commands doom)
  zonekit_unit_test(replay_${suite} SOURCES test_${suite}.c LINK replay_test_helpers)
  add_dependencies(replay_${suite} zonereplay)
endforeach()

# Through both tools, as a user would.
set(tools "${PROJECT_BINARY_DIR}/bin")
foreach(name boards cuts failures firmware foresight lines mapped planning policy ranking stall tuning)
  add_test(NAME replay_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${tools}")
endforeach()
if(TARGET doom)
  add_test(NAME replay_fit COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fit.sh" "${tools}")

  zonekit_host_program(replay_no_wipe SOURCES no_wipe.c LINK zonekit_game zonekit::hook-uncounted)
  target_link_options(replay_no_wipe PRIVATE
    -Wl,--wrap=wipe_StartScreen,--wrap=wipe_EndScreen,--wrap=wipe_ScreenWipe)
  set_target_properties(replay_no_wipe PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME replay_doom_cuts
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/doom_cuts.sh" "${tools}" $<TARGET_FILE:replay_no_wipe>)
endif()
foreach(case block_grows_over_cache_and_into_a_hole_below growing_strings_fit_as_in_tlsf
    temporaries_released_to_cache_leave_no_holes banks_of_one_speed_act_as_one_pool
    capture_of_a_slide_replays)
  add_test(NAME replay_${case} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cases.sh" "${tools}" ${case})
endforeach()
