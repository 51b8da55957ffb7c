name: zonekit
build:
  cmake: zephyr
  kconfig: zephyr/Kconfig
