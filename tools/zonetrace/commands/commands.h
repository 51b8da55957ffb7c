/* The commands of zonetrace. Each parses its own options and returns the exit status. */
#ifndef ZONEKIT_COMMANDS_COMMANDS_H
#define ZONEKIT_COMMANDS_COMMANDS_H

int record_command(int argc, char **argv);
int live_command(int argc, char **argv); /* zonetrace run */
int check_command(int argc, char **argv);
int info_command(int argc, char **argv);
int export_command(int argc, char **argv);
int import_command(int argc, char **argv);

#endif
