/* The zonetrace commands that work on files. */
#ifndef ZONEKIT_ZONETRACE_COMMANDS_H
#define ZONEKIT_ZONETRACE_COMMANDS_H

int info_command(int argc, char **argv);
int export_command(int argc, char **argv);
int import_command(int argc, char **argv);

#endif
