# What a program's own build adds in order to be recorded.

# Makes GCC call access.c before each load and store, and leaves bulk copies as calls.
set(ZONEKIT_ACCESS_COMPILE_FLAGS -fsanitize=kernel-address
  --param=asan-instrumentation-with-call-threshold=0 --param=asan-stack=0 --param=asan-globals=0
  -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -U_FORTIFY_SOURCE)
set(ZONEKIT_ACCESS_WRAPPED memcpy memmove memset)

# Call sites are return addresses, and --wrap sees only calls from one object file to another.
set(ZONEKIT_HOOK_COMPILE_FLAGS -m32 -g -fno-pie -fno-lto -fno-optimize-sibling-calls)

set(ZONEKIT_PORT_WRAPPED main DG_Init DG_DrawFrame DG_GetKey DG_GetTicksMs DG_SleepMs
  DG_SetWindowTitle P_DamageMobj W_GenerateHashTable)
set(ZONEKIT_HOOK_WRAPPED ${ZONEKIT_PORT_WRAPPED} ${ZONEKIT_ACCESS_WRAPPED}
  Z_Init Z_Malloc Z_Free Z_FreeTags Z_ChangeTag2 Z_ChangeUser Z_CheckHeap Z_FreeMemory Z_ZoneSize
  W_CacheLumpNum W_CacheLumpName W_ReleaseLumpNum W_ReleaseLumpName W_Read
  R_GetColumn P_SetupLevel I_Error I_ZoneBase)

# Sets `result` to the flags that link a 32-bit program with these functions wrapped.
function(zonekit_wrap_flags result)
  list(JOIN ARGN ",--wrap=" names)
  set(${result} -m32 -no-pie "-Wl,--wrap=${names}" PARENT_SCOPE)
endfunction()
