/* What to play and on which engine: the options that record, run and check share. */
#ifndef ZONEKIT_LAUNCH_GAME_H
#define ZONEKIT_LAUNCH_GAME_H

#include "common/support/options.h"

typedef enum scenario_kind { SCENARIO_ATTRACT, SCENARIO_TOUR, SCENARIO_DEMO } scenario_kind;

typedef struct game {
    /* As given. */
    word_list operands;
    word_list arguments; /* those after "--" */
    word_list pwad_names;
    const char *scenario_name;
    const char *demo;   /* a file or a lump */
    const char *engine; /* NULL for the bundled one */
    char *maps;         /* "E1M1,E1M5", or NULL for all */
    uint64_t skill;     /* 1 to 5; 0 if not given */
    uint64_t frames;    /* 0 for no limit */
    double timeout;     /* 0 if not given */
    const char *screen; /* "640x400", or NULL for none */
    bool sound;
    bool has_doom_option; /* any that has an argument */
    bool verbose;

    /* Set by game_resolve(). */
    scenario_kind scenario;
    const char *wad_name;
    const char *wad_path;
    word_list pwad_paths;
    char *demo_path;   /* NULL if the demo is a lump */
    char *description; /* such as "doom1.wad, attract" */
} game;

/* `play` starts zeroed. */
void add_game_options(command_line *line, game *play);

/* parse_command_line(), with what follows "--" kept apart. */
void parse_game_command(command_line *line, game *play, int argc, char **argv);

/* Finds and checks the files. */
bool game_resolve(game *play, failure *why);

void game_free(game *play);

#endif
