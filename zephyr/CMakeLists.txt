# The library as a Zephyr module.
if(CONFIG_ZONEKIT)
  # Not in Kconfig, where a symbol that an older Zephyr lacks is an error.
  if(CONFIG_ZONEKIT_MALLOC AND
      (CONFIG_COMMON_LIBC_MALLOC OR NOT (CONFIG_NEWLIB_LIBC OR CONFIG_PICOLIBC)))
    message(FATAL_ERROR "CONFIG_ZONEKIT_MALLOC takes newlib or picolibc, with COMMON_LIBC_MALLOC off")
  endif()
  include("${CMAKE_CURRENT_LIST_DIR}/../cmake/LibraryFiles.cmake")
  zonekit_read_kconfig(sources definitions)
  zephyr_include_directories("${CMAKE_CURRENT_LIST_DIR}/../include")
  zephyr_library_named(zonekit)
  zephyr_library_sources(${sources})
  if(definitions)
    zephyr_library_compile_definitions(${definitions})
  endif()
endif()
