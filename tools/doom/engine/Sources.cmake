# The bundled engine's files, for any 32-bit target. Set ZONEKIT_GAME_DIR, then include this.
#
#   ZONEKIT_ENGINE_GAME_SOURCES      Chocolate Doom's game code, without its zone
#   ZONEKIT_ENGINE_ZONE_SOURCE       its own z_zone.c
#   ZONEKIT_ENGINE_PLATFORM_SOURCES  our headless layer; a port adds main() and the DG_* calls
#   ZONEKIT_ENGINE_HASH_SOURCE       the game-state hash
#   ZONEKIT_ENGINE_INCLUDE_DIRS      for all of them

set(chocolate "${ZONEKIT_GAME_DIR}/chocolate-doom/src")

file(GLOB ZONEKIT_ENGINE_GAME_SOURCES "${chocolate}/doom/*.c")
list(FILTER ZONEKIT_ENGINE_GAME_SOURCES EXCLUDE REGEX "/doom_icon\\.c$") # d_main.c includes it
foreach(name IN ITEMS d_event d_iwad d_loop d_mode deh_io deh_main deh_mapping deh_str deh_text
    i_system m_argv m_bbox m_cheat m_controls m_fixed m_misc sha1 tables v_diskicon v_video
    w_checksum w_file w_file_stdc w_main w_merge w_wad)
  list(APPEND ZONEKIT_ENGINE_GAME_SOURCES "${chocolate}/${name}.c")
endforeach()
set(ZONEKIT_ENGINE_ZONE_SOURCE "${chocolate}/z_zone.c")

set(ZONEKIT_ENGINE_PLATFORM_SOURCES input.c mixer.c network.c sound.c start.c timer.c video.c)
list(TRANSFORM ZONEKIT_ENGINE_PLATFORM_SOURCES PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
set(ZONEKIT_ENGINE_HASH_SOURCE "${CMAKE_CURRENT_LIST_DIR}/state_hash.c")
set(ZONEKIT_ENGINE_INCLUDE_DIRS "${CMAKE_CURRENT_LIST_DIR}/shim" "${chocolate}" "${chocolate}/doom")
