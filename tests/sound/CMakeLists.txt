# The bundled engine's sound.
if(TARGET doom)
  add_test(NAME sound_effects COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/effects.sh")
  set_tests_properties(sound_effects PROPERTIES LABELS engine ENVIRONMENT
    "BUILD_DIR=${PROJECT_BINARY_DIR};ZONEKIT_GAME_DIR=${ZONEKIT_GAME_DIR}")
endif()
