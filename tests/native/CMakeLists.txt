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

# A program whose misses can be worked out.
zonekit_host_program(known_misses SOURCES known_misses.c LINK zonekit::recordable)
add_test(NAME record_misses COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/record_misses.sh"
  "${PROJECT_BINARY_DIR}/bin" $<TARGET_FILE:known_misses>)

# A program whose static objects, C heap and stack are known.
zonekit_host_program(known_outside SOURCES outside.c LINK zonekit::recordable)
zonekit_host_program(known_lasting SOURCES lasting.c LINK zonekit::recordable)
add_test(NAME record_outside COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/record_outside.sh" "${PROJECT_BINARY_DIR}")

add_test(NAME record_allocator_stack COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/allocator_stack.sh"
  "${PROJECT_BINARY_DIR}/firmware/objects")

# A program without a zone.
zonekit_host_program(malloc_only SOURCES malloc_only.c LINK zonekit::recordable)
add_test(NAME record_malloc COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/record_malloc.sh" "${PROJECT_BINARY_DIR}")

# The same loops for Valgrind, and under the caches of a live run, compiled as an engine is.
zonekit_host_program(loops_plain SOURCES loops.c)
target_compile_options(loops_plain PRIVATE -m32 -O2)
target_link_options(loops_plain PRIVATE -m32)
zonekit_host_program(loops_counted SOURCES loops.c LINK zonekit_doom_probe)
target_compile_definitions(loops_counted PRIVATE ${probe_names} COUNTED)
target_compile_options(loops_counted PRIVATE -O2
  $<TARGET_PROPERTY:zonekit-hook,INTERFACE_COMPILE_OPTIONS>)
zonekit_wrap_flags(link_flags memcpy memmove memset)
target_link_options(loops_counted PRIVATE ${link_flags})
add_test(NAME record_against_cachegrind COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cachegrind.sh"
  $<TARGET_FILE:loops_counted> $<TARGET_FILE:loops_plain>)

set_target_properties(known_misses known_outside known_lasting loops_plain loops_counted malloc_only
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
