/* What to play and on which engine: the options that record, run and check share. */
#ifndef ZONEKIT_LAUNCH_GAME_H
#define ZONEKIT_LAUNCH_GAME_H

#include <argp.h>
#include <stdint.h>

#include "common/support/error.h"
#include "common/support/memory.h"

typedef enum scenario_kind { SCENARIO_ATTRACT, SCENARIO_TOUR, SCENARIO_DEMO } scenario_kind;

typedef struct game {
    /* As given. */
    const char *wad_name;
    ARRAY_OF(const char *) pwad_names;
    const char *scenario_name;
    const char *demo;   /* a file or a lump */
    const char *engine; /* NULL for the bundled one */
    char *maps;         /* "E1M1,E1M5", or NULL for all */
    uint64_t skill;     /* 1 to 5; 0 if not given */
    uint64_t frames;    /* 0 for no limit */
    double timeout;
    bool verbose;

    /* Set by game_resolve(). */
    scenario_kind scenario;
    char *wad_path;
    ARRAY_OF(char *) pwad_paths;
    char *demo_path;   /* NULL if the demo is a lump */
    char *description; /* such as "doom1.wad, attract" */
} game;

/* An argp child whose input is a zeroed game. It takes the argument WAD, and keys from 0x7100. */
extern const struct argp game_argp;

/* Finds and checks the files. */
bool game_resolve(game *play, failure *why);

typedef ARRAY_OF(char *) argument_list;

/* Links the files into `folder`, and appends the arguments, each to be freed, that make an engine
 * started there play the game. */
bool game_stage(const game *play, const char *folder, argument_list *arguments, failure *why);

void game_free(game *play);

#endif
