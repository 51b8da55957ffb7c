# The allocator, and the list of sources for builds that compile it with flags of their own.

zonekit_library_files(CONFIGURE_DEPENDS)
set(ZONEKIT_CORE_SOURCES "${core}" CACHE INTERNAL "The allocator's sources")
set(ZONEKIT_DOOM_SOURCES "${doomgeneric}" CACHE INTERNAL "doomgeneric's drop-in")

function(zonekit_library name)
  add_library(${name} STATIC ${ARGN})
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${name} PRIVATE ${ZONEKIT_WARNINGS} -ffunction-sections -fdata-sections)
  endif()
endfunction()

# doomgeneric's drop-in is a member of the archive, so only a program that calls Z_* links it.
zonekit_library(zonekit ${ZONEKIT_CORE_SOURCES} ${ZONEKIT_DOOM_SOURCES})
add_library(zonekit::zonekit ALIAS zonekit)

option(ZONE_NO_CACHE "The heap layer alone: no cache, tiers or hints" OFF)
option(ZONE_TRACE "Call zone_config.on_call, for recording on the device" OFF)
option(ZONE_DEBUG "Guard bytes, and checks of every pointer and owner" OFF)
option(ZONE_DEBUG_PURGE "ZONE_DEBUG, and purge all cache at every allocation" OFF)
option(ZONE_VALGRIND "Tell Valgrind which bytes of a pool are valid" OFF)
option(ZONE_ASAN "Tell AddressSanitizer which bytes of a pool are valid" OFF)
foreach(option ZONE_NO_CACHE ZONE_TRACE ZONE_DEBUG ZONE_DEBUG_PURGE ZONE_VALGRIND ZONE_ASAN)
  if(${option})
    target_compile_definitions(zonekit PRIVATE ${option})
  endif()
endforeach()

if(ZONEKIT_TESTS)
  # The same code with the layout of a 32-bit target, for pools that lie below 4 GiB.
  zonekit_library(zonekit_layout32 ${ZONEKIT_CORE_SOURCES})
  target_compile_definitions(zonekit_layout32 PUBLIC ZONE_LAYOUT_32)
endif()

# The malloc adapter is compiled into the program that links it, since only an object file is
# sure to win over the C library.
add_library(zonekit_malloc INTERFACE)
add_library(zonekit::malloc ALIAS zonekit_malloc)
set_target_properties(zonekit_malloc PROPERTIES EXPORT_NAME malloc)
target_sources(zonekit_malloc INTERFACE "$<BUILD_INTERFACE:${malloc}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_DATADIR}/zonekit/src/malloc.c>")
target_link_libraries(zonekit_malloc INTERFACE zonekit)
