# Starts a program, collects what its probe sends, and offers that as commands.

zonekit_folder_library(zonetrace_launch launch zonekit_wad dw)
zonekit_folder_library(zonetrace_collect collect zonetrace_launch zonekit_import zonekit_results)
zonekit_folder_library(zonetrace_commands commands zonetrace_collect zonekit_hints zonekit_report)
zonekit_host_program(zonetrace SOURCES main.c LINK zonetrace_commands)
install(TARGETS zonetrace)
