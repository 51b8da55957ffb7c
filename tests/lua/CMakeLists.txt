# Lua, unedited, as a program that only calls malloc().
set(lua "${ZONEKIT_GAME_DIR}/lua/src")
if(NOT TARGET zonekit::recordable OR NOT EXISTS "${lua}/lua.c")
  return()
endif()

file(GLOB sources "${lua}/*.c")
list(FILTER sources EXCLUDE REGEX "/luac\\.c$")
add_executable(recordable_lua ${sources})
target_link_libraries(recordable_lua PRIVATE zonekit::recordable m)
# Debian's own build writes this header. The seed of the hashes is otherwise the time.
file(CONFIGURE OUTPUT lua5.4-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"none\"\n")
target_include_directories(recordable_lua PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(recordable_lua PRIVATE -O2 -w "-Dluai_makeseed(L)=0")

add_test(NAME record_lua COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/record_lua.sh" "${PROJECT_BINARY_DIR}/bin"
  $<TARGET_FILE:recordable_lua>)
