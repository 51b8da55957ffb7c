zonekit_unit_test(heap_history_test SOURCES heap_history_test.c LINK zonekit_view)

zonekit_host_program(view_fixture SOURCES fixture.c LINK zonekit_trace zonekit_support)
set_target_properties(view_fixture PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

foreach(name IN ITEMS exports failures pictures)
  add_test(NAME view_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh"
    "${PROJECT_BINARY_DIR}/bin" $<TARGET_FILE:view_fixture>)
endforeach()

# The page, in Chromium.
set(page_tests fits fails malloc odd_runs)
if(TARGET doom)
  list(APPEND page_tests tour)
endif()
foreach(name IN LISTS page_tests)
  add_test(NAME view_page_${name} COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/page/${name}.mjs"
    "${PROJECT_BINARY_DIR}/bin" $<TARGET_FILE:view_fixture>)
  set_tests_properties(view_page_${name} PROPERTIES ENVIRONMENT "ZONEKIT_GAME_DIR=${ZONEKIT_GAME_DIR}")
endforeach()
