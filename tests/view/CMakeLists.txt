zonekit_unit_test(heap_history_test SOURCES heap_history_test.c LINK zonekit_view)

zonekit_host_program(view_fixture SOURCES fixture.c LINK zonekit_trace zonekit_support)
set_target_properties(view_fixture PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

foreach(name IN ITEMS exports failures page pictures)
  add_test(NAME view_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh"
    "${PROJECT_BINARY_DIR}/bin" $<TARGET_FILE:view_fixture>)
endforeach()
