/* The zonetrace commands that run an engine. Library: zonekit_record. */
#ifndef ZONEKIT_RECORD_COMMANDS_H
#define ZONEKIT_RECORD_COMMANDS_H

int record_command(int argc, char **argv);
int live_command(int argc, char **argv); /* zonetrace run */
int check_command(int argc, char **argv);

#endif
