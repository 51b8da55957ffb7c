# Starts a program, collects what its probe sends, and offers that as commands.

zonekit_folder_library(zonekit_launch launch zonekit_import zonekit_wad dw elf)
zonekit_folder_library(zonekit_collect collect zonekit_launch zonekit_import zonekit_results)
zonekit_folder_library(zonekit_trace_commands commands zonekit_collect zonekit_hints zonekit_report)
zonekit_host_program(zonetrace SOURCES main.c LINK zonekit_trace_commands)
install(TARGETS zonetrace)
