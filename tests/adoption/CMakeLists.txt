# Taking the library into another project, installing, and the porting guide.
set(examples "${PROJECT_SOURCE_DIR}/examples")

zonekit_unit_test(adoption_porting
  SOURCES porting/test_porting.c "${examples}/spresense.c" "${examples}/sensedoom.c"
    "${examples}/two_pools.c"
  LINK zonekit::zonekit)
target_include_directories(adoption_porting PRIVATE porting)
zonekit_unit_test(adoption_shared_heap
  SOURCES porting/test_shared_heap.c "${examples}/shared_heap.c"
  LINK zonekit::zonekit zonekit::malloc)
zonekit_unit_test(adoption_hinted_malloc
  SOURCES porting/test_hinted_malloc.c "${examples}/hinted_malloc.c"
  LINK zonekit::zonekit zonekit::malloc)
add_test(NAME adoption_guide COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/porting/check-guide.sh")

add_test(NAME adoption_embedding COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test-embedding.sh"
  "${PROJECT_BINARY_DIR}/release" "${PROJECT_VERSION}")
add_test(NAME adoption_packages COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test-packages.sh"
  "${PROJECT_VERSION}")
if(EXISTS "${ZONEKIT_GAME_DIR}/chocolate-doom")
  add_test(NAME adoption_installing COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test-installing.sh"
    "${ZONEKIT_GAME_DIR}")
  # The longest test starts first.
  set_tests_properties(adoption_installing PROPERTIES COST 1000)
endif()

# Never built: it gives clang-tidy compile commands.
add_library(adoption_consumer_lint OBJECT EXCLUDE_FROM_ALL consumer/native.c consumer/family_zone.c)
target_compile_definitions(adoption_consumer_lint PRIVATE
  "FAMILY_ENGINE=\"../../lib/families/gbadoom_engine.h\"" "FAMILY_DROPIN=\"zonekit/dropin/gbadoom.h\"")
zonekit_host_target(adoption_consumer_lint)
