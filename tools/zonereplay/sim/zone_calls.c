/* The build compiles this once more, under the other name, into the unmetered copy. */
#include "zonereplay/sim/zone_calls.h"

#include "zonekit/doom.h"

const zone_calls metered_zone_calls = {.doom_policy = &zone_doom_policy,
                                       .init = zone_init,
                                       .alloc = zone_alloc,
                                       .alloc_request = zone_alloc_request,
                                       .resize = zone_realloc,
                                       .release = zone_free,
                                       .free_tags = zone_free_tags,
                                       .change_tag = zone_change_tag,
                                       .change_owner = zone_change_owner,
                                       .upkeep = zone_upkeep,
                                       .block_get_info = zone_block_get_info,
                                       .get_stats = zone_get_stats,
                                       .last_error = zone_last_error};
