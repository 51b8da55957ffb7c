# The probe for a doomgeneric engine, which users know as the hook.

set(port doom/attempt.c doom/keyboard.c doom/port.c doom/scenario.c doom/tour.c doom/visit.c)
set(port_wrapped main DG_Init DG_DrawFrame DG_GetKey DG_GetTicksMs DG_SleepMs DG_SetWindowTitle
  P_DamageMobj W_GenerateHashTable D_NonVanillaPlayback)
set(wrapped ${port_wrapped}
  Z_Init Z_Malloc Z_Free Z_FreeTags Z_ChangeTag2 Z_ChangeUser Z_CheckHeap Z_FreeMemory Z_ZoneSize
  W_CacheLumpNum W_CacheLumpName W_ReleaseLumpNum W_ReleaseLumpName W_OpenFile W_Read
  R_GetColumn P_SetupLevel I_Error I_ZoneBase I_GetSecondaryZone)

# Plays scenarios and observes nothing.
zonekit_probe_archive(zonekit_unhooked zonekit-unhooked ${port} doom/unhooked.c)
zonekit_wrap_flags(port_link_flags ${port_wrapped})
target_link_options(zonekit_unhooked INTERFACE ${port_link_flags})

zonekit_probe_archive(zonekit_doom_probe zonekit-hook ${port} doom/arena.c doom/calls.c
  doom/checking.c doom/findings.c doom/live.c doom/on_classic.c doom/on_dropin.c doom/on_engine.c
  doom/recording.c caching.c ../common/meter/meter.c ../doom/classic/classic.c ../doom/engine/state_hash.c
  ${ZONEKIT_CORE_SOURCES} ${ZONEKIT_DOOM_SOURCES})
target_compile_options(zonekit_doom_probe PRIVATE -includecommon/meter/records.h)
set_source_files_properties(${ZONEKIT_DOOM_SOURCES} PROPERTIES COMPILE_OPTIONS
  "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,zonekit_doom_probe>:-includeprobe/doom/dropin_names.h>")

set(inline_header zonekit/access_inline.h)
configure_file(access_inline.h "${PROJECT_BINARY_DIR}/lib/${inline_header}" COPYONLY)
install(FILES access_inline.h DESTINATION "${CMAKE_INSTALL_LIBDIR}/zonekit")

set(purpose "Makes a host build of doomgeneric recordable by zonetrace")
zonekit_export_probe(hook ARCHIVE zonekit_doom_probe DESCRIPTION "${purpose}, with access counts"
  FLAGS ${program_flags} ${counting_flags} WRAP ${wrapped} PATH_FLAG -include
  "${PROJECT_BINARY_DIR}/lib/${inline_header}" "${CMAKE_INSTALL_LIBDIR}/${inline_header}")
zonekit_export_probe(hook-uncounted ARCHIVE zonekit_doom_probe
  DESCRIPTION "${purpose}, without access counts" FLAGS ${program_flags} WRAP ${wrapped})
