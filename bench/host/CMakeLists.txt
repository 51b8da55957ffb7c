# The programs that bench/run needs on the host.

add_custom_target(host_benchmarks)
function(host_benchmark name)
  zonekit_host_program(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(host_benchmarks ${name})
endfunction()

# They play the workloads of the Cortex-M4 benchmark, with its reader.
set(shared "${PROJECT_SOURCE_DIR}/bench/firmware/calls")
function(host_calls name subject)
  host_benchmark(host_calls_${name} SOURCES calls.c "${shared}/workload.c" LINK ${ARGN})
  target_include_directories(host_calls_${name} PRIVATE "${shared}" "${subject}")
endfunction()

host_calls(zone "${shared}/subjects/zone" zonekit)
host_calls(glibc libc)
host_calls(mimalloc libc mimalloc)
host_benchmark(host_scaling SOURCES scaling.c LINK zonekit)
host_benchmark(host_lengthen SOURCES lengthen.c LINK zonekit_trace zonekit_support)

# It has the layout of a 32-bit target, so its pools and owners must lie below 4 GiB.
host_benchmark(host_workloads
  SOURCES workloads/driver.c workloads/lru.c workloads/main.c workloads/shapes.c
  LINK zonekit_layout32 m -no-pie)
