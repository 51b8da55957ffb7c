# Simulation, then analysis of its results, then views of both, the page, and the commands.

zonekit_library(zonekit_metered ${ZONEKIT_CORE_SOURCES})
target_compile_definitions(zonekit_metered PUBLIC ZONE_LAYOUT_32)
target_compile_options(zonekit_metered PRIVATE
  "-include${PROJECT_SOURCE_DIR}/tools/common/meter/records.h")
target_link_libraries(zonekit_metered PUBLIC zonekit_meter)

# A search for what fits needs no meter. Its copy of the library is one object with one global name.
add_library(zonekit_unmetered OBJECT ${ZONEKIT_CORE_SOURCES} sim/zone_calls.c)
zonekit_host_target(zonekit_unmetered)
set_target_properties(zonekit_unmetered PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(zonekit_unmetered PRIVATE ZONE_LAYOUT_32
  metered_zone_calls=unmetered_zone_calls)
target_compile_options(zonekit_unmetered PRIVATE -fno-lto
  "-DZONE_ON_RECORD(word,write)=" "-DZONE_ON_STEPS(count)=")
add_custom_command(OUTPUT unmetered.o DEPENDS zonekit_unmetered $<TARGET_OBJECTS:zonekit_unmetered>
  COMMAND "${CMAKE_OBJCOPY}" --keep-global-symbol=unmetered_zone_calls
    $<TARGET_OBJECTS:zonekit_unmetered> unmetered.o VERBATIM)

zonekit_folder_library(zonekit_sim sim zonekit_results zonekit_trace zonekit_classic zonekit_metered
  elf)
target_sources(zonekit_sim PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/unmetered.o")
zonekit_folder_library(zonekit_analysis analysis zonekit_sim zonekit_hints)
zonekit_folder_library(zonekit_view view zonekit_analysis zonekit_report)
zonekit_folder_library(zonekit_page page zonekit_view z)
zonekit_folder_library(zonekit_replay_commands commands zonekit_page)
zonekit_host_program(zonereplay SOURCES main.c LINK zonekit_replay_commands)
install(TARGETS zonereplay)

# The trace that zonereplay takes when it is given none.
zonekit_ship_data(traces "${PROJECT_SOURCE_DIR}/traces/doom1.ztrace")

# embed(NAME FILE...): compiles those files of page/ in, as the one string embedded_NAME.
function(embed name)
  set(bytes "")
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${file})
    file(READ page/${file} part HEX)
    string(APPEND bytes "${part}")
  endforeach()
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT embedded_${name}.c
    CONTENT "const unsigned char embedded_${name}[] = {${bytes}0};\n")
  target_sources(zonekit_page PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.c")
endfunction()

# The script's files share one scope, and each uses only those before it.
set(script_files data words dom state tooltip prose overview chart timelines controls frame heap_map
  heap_history tables start)
list(TRANSFORM script_files REPLACE ".+" "script/\\0.js")
embed(style page.css)
embed(body body.html)
embed(script ${script_files})
