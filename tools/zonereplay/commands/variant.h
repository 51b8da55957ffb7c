/* The options that suppose another program than the recorded one: --elf, --leave-out, --place and
 * --shrink. With --mapped and --malloc-in-zone, they make a sim_variant. */
#ifndef ZONEKIT_COMMANDS_VARIANT_H
#define ZONEKIT_COMMANDS_VARIANT_H

#include "common/board/options.h"
#include "zonereplay/sim/sim.h"

/* Starts zeroed. */
typedef struct variant_options {
    const char *elf;
    supposition_list supposed;
    firmware_image image;
    const char *required; /* a name whose blocks are to require a pool of the zone, or NULL */
} variant_options;

void add_variant_options(command_line *line, variant_options *given);

/* Loads the firmware, and checks each name against it and the traces. `variant` then points into
 * `given`. Call variant_fit_board() for `target` and for any other board afterwards. */
bool variant_resolve(variant_options *given, const board_options *pools, const board *target,
                     const char *const *traces, size_t trace_count, sim_variant *variant,
                     failure *why);

/* Checks that the board has the memories that are named, and gives it the firmware's homes and
 * pools. */
bool variant_fit_board(const sim_variant *variant, board *target, failure *why);

void variant_options_free(variant_options *given);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(variant_options, variant_options_free)

#endif
