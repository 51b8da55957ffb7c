#include "state_hash.h"

#include <stddef.h>

#include "game.h"

extern int gamestate;
extern int gametic;
extern int prndindex;
extern game_thinker thinkercap;
void P_MobjThinker(void);

/* FNV-1a, taking a word at a time. */
static uint64_t mix(uint64_t hash, int32_t word)
{
    return (hash ^ (uint32_t)word) * UINT64_C(0x100000001b3);
}

static uint64_t mix_object(uint64_t hash, const game_object *object)
{
    const int32_t fields[] = {object->type,
                              object->x,
                              object->y,
                              object->z,
                              (int32_t)object->angle,
                              object->momentum[0],
                              object->momentum[1],
                              object->momentum[2],
                              object->sprite,
                              object->frame,
                              object->tics,
                              object->flags,
                              object->health,
                              object->move_direction,
                              object->move_count,
                              object->reaction_time,
                              object->threshold,
                              object->target != NULL};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        hash = mix(hash, fields[i]);
    }
    return hash;
}

uint64_t state_hash_update(void)
{
    static uint64_t hash = UINT64_C(0xcbf29ce484222325);
    static int hashed_tic;
    if (gametic == hashed_tic) {
        return hash;
    }
    hashed_tic = gametic;
    hash = mix(hash, prndindex);
    if (gamestate == GAME_IN_LEVEL) {
        for (const game_thinker *it = thinkercap.next; it != &thinkercap; it = it->next) {
            if (it->think == P_MobjThinker) {
                hash = mix_object(hash, (const game_object *)it);
            }
        }
    }
    return hash;
}
