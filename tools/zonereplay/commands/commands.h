/* The commands of zonereplay. Each parses its own options and returns the exit status. */
#ifndef ZONEKIT_COMMANDS_COMMANDS_H
#define ZONEKIT_COMMANDS_COMMANDS_H

int replay_command(int argc, char **argv);
int fit_command(int argc, char **argv);
int sweep_command(int argc, char **argv);
int compare_command(int argc, char **argv);
int deadlines_command(int argc, char **argv);
int explain_command(int argc, char **argv);
int tune_command(int argc, char **argv);
int plan_command(int argc, char **argv);

#endif
