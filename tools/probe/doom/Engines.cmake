# The bundled engine, in the three builds that differ in what they observe.

if(NOT EXISTS "${ZONEKIT_GAME_DIR}/chocolate-doom/src/doom/d_main.c")
  message(STATUS "No game code in ${ZONEKIT_GAME_DIR}: the bundled engine is left out")
  return()
endif()
include(../doom/engine/Sources.cmake)

set(game_sources ${ZONEKIT_ENGINE_GAME_SOURCES} ${ZONEKIT_ENGINE_ZONE_SOURCE})
set_source_files_properties(${game_sources} PROPERTIES COMPILE_OPTIONS -w)
# A device that is not there has no use for its arguments.
set_source_files_properties(${ZONEKIT_ENGINE_PLATFORM_SOURCES} PROPERTIES
  COMPILE_OPTIONS "-Wall;-Wextra;-Wconversion;-Wno-unused-parameter")

# The game code overflows signed numbers and puns types. One level of optimisation for every build
# type keeps access counts, and so traces, the same. Without fixed alignment, the speed of the
# pixel loops varies by half with whatever is linked before them.
function(add_engine_objects name hook)
  add_library(${name} OBJECT ${game_sources} ${ZONEKIT_ENGINE_PLATFORM_SOURCES})
  target_include_directories(${name} SYSTEM PUBLIC ${ZONEKIT_ENGINE_INCLUDE_DIRS})
  target_compile_options(${name} PRIVATE -std=gnu99 -O2 -fwrapv -fno-strict-aliasing
    -falign-functions=64 -falign-loops=32
    $<TARGET_PROPERTY:${hook},INTERFACE_COMPILE_OPTIONS>
    "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=" "-ffile-prefix-map=${ZONEKIT_GAME_DIR}/=")
endfunction()

add_engine_objects(zonekit_game zonekit-hook-uncounted)
add_engine_objects(zonekit_game_counted zonekit-hook)

function(add_engine name)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/zonekit")
endfunction()

add_engine(doom zonekit_game_counted zonekit::hook)
add_engine(doom-uncounted zonekit_game zonekit::hook-uncounted)
add_engine(doom-unhooked zonekit_game zonekit_unhooked)
install(TARGETS doom doom-uncounted DESTINATION libexec/zonekit)

# Where the tools look for a WAD last.
file(GLOB wads "${ZONEKIT_GAME_DIR}/wads/*.wad")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/zonekit")
file(CREATE_LINK "${ZONEKIT_GAME_DIR}/wads" "${PROJECT_BINARY_DIR}/share/zonekit/wads" SYMBOLIC)
install(FILES ${wads} DESTINATION share/zonekit/wads COMPONENT wads)
