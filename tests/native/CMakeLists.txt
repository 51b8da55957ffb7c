# Recording a program that uses the native API.

# The test builds its own copy with pkg-config; this one holds it to our warnings.
zonekit_host_program(native_sample SOURCES sample.c LINK zonekit::recordable)
set_target_properties(native_sample PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME record_program COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/record_program.sh"
  "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/sample.c")
