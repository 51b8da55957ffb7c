# Recording a program that uses the native API.

# The test builds its own copy with pkg-config; this one holds it to our warnings.
zonekit_host_program(native_sample SOURCES sample.c LINK zonekit::recordable)
set_target_properties(native_sample PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME record_program COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/record_program.sh" "${PROJECT_BINARY_DIR}")

# The general probe under an allocator that is not ours.
zonekit_host_program(own_allocator SOURCES own_allocator.c LINK zonekit::recordable)
get_target_property(probe_names zonekit_native_probe COMPILE_DEFINITIONS)
target_compile_definitions(own_allocator PRIVATE ${probe_names})
set_target_properties(own_allocator PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
