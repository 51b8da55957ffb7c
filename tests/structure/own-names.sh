#!/bin/bash
# What goes into a user's link or CMake project brings no name that the user may have taken.
# Usage: own-names.sh PROBE_ARCHIVE...
# shellcheck source=../assertions.sh
source "$(dirname "${BASH_SOURCE[0]}")/../assertions.sh"

# Release 0.1.0 had these. Add a new name to `prefixed_names` in tools/probe/CMakeLists.txt.
# DG_ScreenBuffer and C++'s operators are weak, and give way to a program's own. The library has the Z_ names too.
printf '%s\n' \
    access_assign access_count_bulk access_counter_at access_counters access_pause_copies \
    access_resume_copies access_watch arena_check_request arena_discard arena_free_bytes \
    arena_open arena_take arena_total_bytes attempt_map checking_mode classic_alloc \
    classic_allocator classic_block_info classic_change_owner classic_change_tag \
    classic_failure_cause classic_free classic_free_tags classic_get_stats classic_init \
    dropin_allocator engine_allocator findings_add findings_send live_mode recording_mode \
    scenario_choose state_hash_update tour_scenario visit_begin visit_continue visit_progress > released
nm --portability --extern-only --defined-only "$@" |
    awk 'NF > 1 && $1 !~ /^(__|zone_|zonekit_|(dropin_)?Z_|(DG_ScreenBuffer|_Zn[wa]j|_ZdlPv)$)/ { print $1 }' > symbols
contains symbols access_assign
equal "$(grep -vxFf released symbols)" ""

cat > CMakeLists.txt << 'END'
cmake_minimum_required(VERSION 3.21)
project(user C)
add_subdirectory("${CHECKOUT}" zonekit)

function(check_targets folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(imported DIRECTORY "${folder}" IMPORTED_TARGETS)
  list(APPEND targets ${imported})
  list(FILTER targets EXCLUDE REGEX "^(zonekit.*|zonetrace|zonereplay|Threads::Threads|PkgConfig::ZONEKIT_.*)$")
  if(targets)
    message(FATAL_ERROR "${folder} adds ${targets}")
  endif()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    check_targets("${child}")
  endforeach()
endfunction()
check_targets("${CHECKOUT}")
END
expect 0 cmake -G Ninja -B build "-DCHECKOUT=$root" -DZONEKIT_TOOLS=ON
