# A project of someone else's that takes zonekit by add_subdirectory, FetchContent or find_package.
cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

if(DEFINED CHECKOUT)
  add_subdirectory("${CHECKOUT}" zonekit)
elseif(DEFINED REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(zonekit GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(zonekit)
else()
  find_package(zonekit 0.1 REQUIRED)
endif()
if(TARGET zonereplay OR TARGET release)
  message(FATAL_ERROR "zonekit brought more than its library")
endif()

add_executable(native native.c)
target_link_libraries(native PRIVATE zonekit::zonekit)

add_executable(port port.cpp)
target_link_libraries(port PRIVATE zonekit::zonekit zonekit::malloc)

add_executable(family family_zone.c)
target_compile_definitions(family PRIVATE "FAMILY_ENGINE=\"${ENGINES}/gbadoom_engine.h\""
  "FAMILY_DROPIN=<zonekit/dropin/gbadoom.h>")
target_link_libraries(family PRIVATE zonekit::zonekit)
