# What is linked into a 32-bit program so that zonetrace can watch it, and the flags that such a
# program is built with.

include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -m32)
check_c_source_compiles("#include <errno.h>\nint main(void) { return errno; }" ZONEKIT_HAVE_32_BITS)
unset(CMAKE_REQUIRED_FLAGS)
if(NOT ZONEKIT_HAVE_32_BITS OR NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
  message(STATUS "The probe and the bundled engine need GCC with -m32, and are left out")
  return()
endif()

# Call sites are return addresses, and --wrap sees only calls from one object file to another.
# stack.c needs room for a call in each function, and zonetrace knows the program's files by that flag.
set(program_flags -m32 -g -fno-pie -fno-lto -fno-optimize-sibling-calls -fpatchable-function-entry=5)
# Makes GCC call access.c before each load and store, and leaves bulk copies as calls.
set(counting_flags -fsanitize=kernel-address
  --param=asan-instrumentation-with-call-threshold=0 --param=asan-stack=0 --param=asan-globals=0
  -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -U_FORTIFY_SOURCE)
set(bulk_copies memcpy memmove memset)
set(c_heap_calls malloc calloc realloc reallocarray free strdup strndup memalign aligned_alloc valloc
  posix_memalign)

# The probe's functions are linked into someone else's program, so they get the project's prefix.
set(prefixed_names
  access_take_lines access_tell_every access_tick briefing briefing_function_at briefing_receive c_heap_watch
  caching_start caching_watch caching_watch_outside classic_count_block crash_watch
  engine_pools_taken keyboard_queue keyboard_take lasting_begin lasting_end lasting_end_all
  lasting_end_frame lasting_end_tags lasting_note_accesses lasting_resize lasting_retag
  meter_count_eviction meter_enter_allocator meter_init meter_leave_allocator meter_place_pool
  meter_tag_count native native_add_mapped observe_end_frame observe_finish observe_start outside
  outside_add_block outside_assign_counts outside_count outside_end_block outside_end_frame
  outside_find outside_follow_sampler outside_heap outside_leave_out outside_record
  outside_resize_block outside_search outside_send_usage outside_start owners owners_assign
  owners_new_id owners_start probe_abort probe_counts_accesses probe_end
  probe_end_frame probe_flush probe_frames probe_greet probe_hold probe_infer_uses probe_interject
  probe_is_being_filled probe_judge_frames probe_map probe_note_settings probe_reallocate
  probe_receive probe_send probe_send_accesses probe_send_call probe_send_data probe_send_frame
  probe_send_silent_use probe_send_text probe_send_use probe_show_life probe_start_recording
  probe_watch_heap sampler_add sampler_flush sampler_is_on sampler_next_frame sampler_note_load
  sampler_seen sampler_start sampler_suspend scenario_check_map
  stack_note_access stack_note_allocation stack_skip_wrappers stack_watch
  stack_watch_accesses tallies_before_call tallies_end_frame tallies_have_heap tallies_start
  tallies_watch_block)
list(TRANSFORM prefixed_names REPLACE ".+" "\\0=zonekit_\\0")

# Sets `result` to the flags that link a 32-bit program with these functions wrapped.
function(zonekit_wrap_flags result)
  list(JOIN ARGN ",--wrap=" names)
  set(${result} -m32 -no-pie "-Wl,--wrap=${names}" PARENT_SCOPE)
endfunction()

# An archive of the general probe and these sources. It is optimised in every build type, as a
# program calls access.c billions of times, and its loops must not become calls of memset().
function(zonekit_probe_archive target file_name)
  zonekit_host_library(${target} SOURCES access.c blocks.c briefing.c c_heap.c channel.c crash.c lasting.c
    memory.c outside.c outside_recording.c owners.c sampler.c stack.c tallies.c ${ARGN})
  target_compile_definitions(${target} PRIVATE ${prefixed_names})
  target_compile_options(${target} PRIVATE -m32 -O2 -fno-pie -fno-lto
    -fno-tree-loop-distribute-patterns)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name}
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endfunction()

# zonekit_export_probe(name ARCHIVE target DESCRIPTION text FLAGS ... WRAP ... [LINK flag...]
#   [PATH_FLAG flag built installed])
# Declares the target zonekit::NAME and the pkg-config module zonekit-NAME. PATH_FLAG is a compiler
# flag that takes a path: one in the build tree, or one under the prefix.
function(zonekit_export_probe name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ARCHIVE;DESCRIPTION" "FLAGS;WRAP;LINK;PATH_FLAG")
  set(target zonekit-${name})
  zonekit_wrap_flags(link_flags ${arg_WRAP} ${bulk_copies} ${c_heap_calls})
  list(APPEND link_flags ${arg_LINK})
  add_library(${target} INTERFACE)
  add_library(zonekit::${name} ALIAS ${target})
  target_compile_options(${target} INTERFACE ${arg_FLAGS})
  target_link_options(${target} INTERFACE ${link_flags})
  target_link_libraries(${target} INTERFACE ${arg_ARCHIVE})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT zonekit)
  get_target_property(exported ${arg_ARCHIVE} EXPORT_NAME)
  if(NOT exported) # several sets of flags can share an archive
    set_target_properties(${arg_ARCHIVE} PROPERTIES EXPORT_NAME ${arg_ARCHIVE})
    install(TARGETS ${arg_ARCHIVE} EXPORT zonekit)
  endif()

  if(arg_PATH_FLAG)
    list(POP_FRONT arg_PATH_FLAG flag built installed)
    target_compile_options(${target} INTERFACE "$<BUILD_INTERFACE:${flag}${built}>"
      "$<INSTALL_INTERFACE:${flag}$<INSTALL_PREFIX>/${installed}>")
    file(REAL_PATH "${PROJECT_BINARY_DIR}" build_folder)
    file(REAL_PATH "${built}" built)
    file(RELATIVE_PATH built "${build_folder}/lib" "${built}")
    cmake_path(ABSOLUTE_PATH installed BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    file(RELATIVE_PATH installed "${CMAKE_INSTALL_FULL_LIBDIR}" "${installed}")
    set(built_flag " ${flag}\${libdir}/${built}")
    set(installed_flag " ${flag}\${libdir}/${installed}")
  endif()
  get_target_property(pc_archive ${arg_ARCHIVE} OUTPUT_NAME)
  list(JOIN link_flags " " pc_link_flags)
  list(JOIN arg_FLAGS " " flags)
  set(pc_compile_flags "${flags}${built_flag}")
  configure_file(probe.pc.in "${PROJECT_BINARY_DIR}/lib/pkgconfig/${target}.pc" @ONLY)
  set(pc_compile_flags "${flags}${installed_flag}")
  configure_file(probe.pc.in ${target}.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${target}.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# For a program on the native API, on a drop-in or on malloc() alone: the library, with the probe
# under it.
zonekit_probe_archive(zonekit_native_probe zonekit-recordable families.c file_reads.c malloc_only.c native.c upkeep.c
  ${ZONEKIT_CORE_SOURCES} ${ZONEKIT_DOOM_SOURCES})
target_compile_definitions(zonekit_native_probe PRIVATE ZONE_TRACE)
target_include_directories(zonekit_native_probe INTERFACE
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
zonekit_export_probe(recordable ARCHIVE zonekit_native_probe
  DESCRIPTION "The zonekit library, for a 32-bit host build that zonetrace record --program can record"
  FLAGS ${program_flags} ${counting_flags}
  PATH_FLAG -I "${PROJECT_SOURCE_DIR}/include" "${CMAKE_INSTALL_INCLUDEDIR}"
  WRAP zone_init zone_add_pool zone_alloc zone_alloc_request zone_alloc_aligned zone_upkeep
    fgets fread read
    P_SetupLevel R_CachePatchNum R_CacheTextureCompositePatchNum R_GetColumn R_NumPatchHeight
    R_NumPatchWidth W_CacheLumpName W_CacheLumpNum W_LockLumpNum W_ReadLump
  LINK -Wl,--undefined=zonekit_start_malloc_only)

include(doom/Probe.cmake)
include(doom/Engines.cmake)
