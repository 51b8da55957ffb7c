#include "zonereplay/analysis/cuts.h"

#include <string.h>

#include "common/support/units.h"
#include "trace/event.h"
#include "zonereplay/analysis/origins.h"
#include "zonereplay/analysis/smallest_pools.h"

enum { NAMES_IN_A_CUT = 8, BRIEF_CUTS_MAX = 3, TAIL_GRAIN = 32 };

/* An object is worth naming if it saves this share of all RAM, and a cut of the zone is worth a
 * search for the smallest pool if it lowers the floor by that share. */
enum { NAMED_SHARE = 512, LEAST_NAMED = 256, SEARCHED_SHARE = 64 };

/* A call site is brief if it holds memory in fewer than one of so many frames, and is no
 * level's. */
enum { BRIEF_SHARE = 3 };

typedef struct cutter {
    cut_list *list;
    const sim_config *config;
    const results *survey;
    origin_list origins;
    uint64_t least; /* bytes that an object must save */
} cutter;

/* Gives the bytes that the rule would save of this origin, and what it supposes. */
typedef uint64_t cut_rule(const cutter *self, const origin *from, supposition *supposed);

static cut *open_cut(const cutter *self, cut_kind kind, const char *action)
{
    cut made = {kind, printable(action), .variant = self->config->variant};
    made.variant.supposed = suppositions_copy(&made.variant.supposed);
    ARRAY_PUSH(&self->list->entries, made);
    return ARRAY_LAST(&self->list->entries);
}

/* One line may call both malloc() and the zone, and so be two origins. */
static void suppose_once(supposition_list *list, supposition next)
{
    for (size_t i = 0; i < list->count; i++) {
        const supposition *item = &list->items[i];
        if (item->kind == next.kind && item->name == next.name && item->memory == next.memory &&
            item->size == next.size) {
            return;
        }
    }
    ARRAY_PUSH(list, next);
}

static uint64_t ram_outside(const results *run)
{
    uint64_t bytes = 0;
    for (region part = 0; part < REGIONS; part++) {
        for (size_t pool = 0; pool < run->board.pool_count; pool++) {
            bytes += run->outside.taken[pool][part].peak;
        }
        const bool is_shared = part == REGION_HEAP && run->run.malloc_in_zone;
        bytes += (WRITTEN_REGIONS >> part & 1) && !is_shared
                     ? run->outside.taken[NO_MEMORY][part].peak
                     : 0;
    }
    return bytes;
}

static bool is_brief(const cutter *self, const origin *from)
{
    return from->part == REGION_ZONE && *from->name != '\0' && from->own_peak > 0 &&
           !from->is_of_level && from->pinned_frames * BRIEF_SHARE < self->survey->frames;
}

/* The brief sites of one file are taken for one feature. */
static bool goes_with(const origin *from, const origin *leader)
{
    return from == leader || (*leader->file != '\0' && from->file == leader->file);
}

static void propose_brief(const cutter *self)
{
    const origin *const first = self->origins.items;
    const origin *const end = first + self->origins.count;
    const origin *leaders[BRIEF_CUTS_MAX];
    size_t count = 0;
    for (const origin *from = first; from < end && count < BRIEF_CUTS_MAX; from++) {
        bool is_new = is_brief(self, from) && from->bytes >= self->least;
        for (size_t i = 0; i < count; i++) {
            is_new &= !goes_with(from, leaders[i]);
        }
        leaders[count] = from;
        count += is_new;
    }
    for (size_t i = 0; i < count; i++) {
        cut *made = open_cut(self, CUT_BRIEF, "");
        uint64_t frames = 0;
        for (const origin *from = first; from < end; from++) {
            if (is_brief(self, from) && goes_with(from, leaders[i])) {
                suppose_once(&made->variant.supposed,
                             (supposition){SUPPOSE_LEFT_OUT, .name = from->name});
                raise_to(&frames, from->pinned_frames);
            }
        }
        made->action =
            printable_format("Do without the brief blocks of %s. They set the peak, and ",
                             *leaders[i]->file != '\0' ? leaders[i]->file : leaders[i]->name);
        if (frames > 0) {
            append_text(&made->action, "live in %s of %s frames", format_count(frames).text,
                        format_count(self->survey->frames).text);
        } else {
            append_text(&made->action, "outlast no frame");
        }
    }
}

static void propose_mapping(const cutter *self)
{
    bool loads = false;
    for (size_t i = 0; i < self->survey->objects.count; i++) {
        const object_result *row = &self->survey->objects.items[i];
        loads |= row->cached && row->loads > 0;
    }
    if (loads) {
        cut *made =
            open_cut(self, CUT_MAPPED, "Use what is loaded in place, in memory-mapped flash");
        made->variant.mapped = made->needs_flash = true;
    }
}

static bool takes_ram(const cutter *self, const origin *from)
{
    const board *target = &self->config->board;
    return *from->name != '\0' && !from->has_cached && from->own_peak > 0 &&
           (from->part == REGION_CONSTANTS
                ? board_home(target, REGION_CONSTANTS) < target->pool_count
                : from->part != REGION_CODE && from->part != REGION_STACK);
}

static bool is_unread(const origin *from)
{
    return !from->was_read && !(from->usage & USAGE_DIRECT);
}

static uint64_t unread_rule(const cutter *self, const origin *from, supposition *supposed)
{
    (void)self;
    *supposed = (supposition){SUPPOSE_LEFT_OUT, .name = from->name};
    return is_unread(from) ? from->bytes : 0;
}

/* Counts miss some writes, so only a comparison of the bytes will do. */
static uint64_t constant_rule(const cutter *self, const origin *from, supposition *supposed)
{
    const bool is_written = !from->has_usage || (from->usage & USAGE_CHANGED) || from->begins_late;
    const bool lasts = from->pinned_frames == self->survey->frames && self->survey->frames > 1;
    *supposed = (supposition){SUPPOSE_PLACED, from->name,
                              .memory = g_intern_string(self->config->board.flash.name)};
    return !is_written && lasts && !is_unread(from) && from->part != REGION_CONSTANTS ? from->bytes
                                                                                      : 0;
}

static uint64_t tail_rule(const cutter *self, const origin *from, supposition *supposed)
{
    const uint64_t kept = (from->used_bytes + TAIL_GRAIN - 1) / TAIL_GRAIN * TAIL_GRAIN;
    const bool has_other_cut = is_unread(from) || constant_rule(self, from, supposed) > 0;
    *supposed = (supposition){SUPPOSE_SHRUNK, from->name, .size = (uint32_t)kept};
    return from->has_usage && from->part <= REGION_DATA && !has_other_cut && kept < from->largest
               ? from->largest - kept
               : 0;
}

typedef struct candidate {
    uint64_t saving;
    supposition supposed;
} candidate;

static int greatest_first(const void *a, const void *b)
{
    const candidate *left = a;
    const candidate *right = b;
    return left->saving != right->saving ? COMPARE(right->saving, left->saving)
                                         : strcmp(left->supposed.name, right->supposed.name);
}

static void propose_by_rule(const cutter *self, cut_rule *rule, cut_kind kind, const char *action)
{
    ARRAY_OF(candidate) found = {0};
    for (size_t i = 0; i < self->origins.count; i++) {
        candidate next = {0};
        next.saving = rule(self, &self->origins.items[i], &next.supposed);
        if (next.saving >= self->least && takes_ram(self, &self->origins.items[i])) {
            ARRAY_PUSH(&found, next);
        }
    }
    ARRAY_SORT(&found, greatest_first);
    cut *made = found.count > 0 ? open_cut(self, kind, action) : NULL;
    for (size_t i = 0; i < found.count && i < NAMES_IN_A_CUT; i++) {
        suppose_once(&made->variant.supposed, found.items[i].supposed);
        made->needs_flash |= found.items[i].supposed.kind == SUPPOSE_PLACED;
    }
    free(found.items);
}

/* Of those that the board allows. */
static void propose_all(const cutter *self)
{
    const board *target = &self->config->board;
    const size_t singles = self->list->entries.count;
    size_t joined = 0;
    for (size_t i = 0; i < singles; i++) {
        joined += cut_is_allowed(&self->list->entries.items[i], target);
    }
    if (joined < 2) {
        return;
    }
    cut *all = open_cut(self, CUT_ALL,
                        joined < singles ? "All of these that need no flash" : "All of these");
    for (const cut *part = self->list->entries.items; part < all; part++) {
        if (!cut_is_allowed(part, target)) {
            continue;
        }
        for (size_t i = self->config->variant.supposed.count; i < part->variant.supposed.count;
             i++) {
            ARRAY_PUSH(&all->variant.supposed, part->variant.supposed.items[i]);
        }
        all->variant.mapped |= part->variant.mapped;
        all->needs_flash |= part->needs_flash;
    }
}

static bool replay_floors(const cutter *self, const sim_scope *scope, size_t first, failure *why)
{
    cut *const cuts = self->list->entries.items + first;
    const size_t count = self->list->entries.count - first;
    g_autofree sim_config *configs = allocate(count + 1, sizeof *configs);
    results *floors = allocate(count + 1, sizeof *floors);
    for (size_t i = 0; i < count; i++) {
        configs[i] = (sim_config){self->config->board, SIM_UNBOUNDED, .variant = cuts[i].variant,
                                  .skip_accesses = true};
    }
    const bool ok = count == 0 || sim_run(scope, configs, count, floors, why);
    const uint64_t floor = self->survey->peak_pinned_bytes;
    const uint64_t outside = ram_outside(self->survey);
    for (size_t i = 0; ok && i < count; i++) {
        cuts[i].floor_bytes = floors[i].peak_pinned_bytes;
        cuts[i].zone_saving = floor - MIN(cuts[i].floor_bytes, floor);
        cuts[i].other_saving = outside - MIN(ram_outside(&floors[i]), outside);
    }
    results_free_all(floors, count);
    return ok;
}

/* What a cut really saves is also headers and gaps, which only the allocator can tell. */
static bool search_pools(const cutter *self, const sim_scope *scope, failure *why)
{
    cut_list *list = self->list;
    const uint64_t floor = self->survey->peak_pinned_bytes;
    g_autofree pool_search *searches = allocate(list->entries.count + 1, sizeof *searches);
    size_t count = 1;
    searches[0] = (pool_search){&self->config->variant, floor, &list->pool_bytes};
    for (cut *it = list->entries.items; it < list->entries.items + list->entries.count; it++) {
        if (it->zone_saving > floor / SEARCHED_SHARE) {
            searches[count++] = (pool_search){&it->variant, it->floor_bytes, &it->pool_bytes};
        }
    }
    if (count > 1 &&
        !find_smallest_pools(scope, self->config, self->survey, searches, count, why)) {
        return false;
    }
    for (cut *it = list->entries.items; it < list->entries.items + list->entries.count; it++) {
        it->pool_bytes = list->pool_bytes > 0 ? it->pool_bytes : 0;
        if (it->pool_bytes > 0) {
            it->zone_saving = list->pool_bytes - MIN(it->pool_bytes, list->pool_bytes);
        }
    }
    return true;
}

static uint64_t saving_of(const cut *it)
{
    return it->zone_saving + it->other_saving;
}

static int best_cut_first(const void *a, const void *b)
{
    const bool left_is_all = ((const cut *)a)->kind == CUT_ALL;
    const bool right_is_all = ((const cut *)b)->kind == CUT_ALL;
    return left_is_all != right_is_all ? COMPARE(left_is_all, right_is_all)
                                       : COMPARE(saving_of(b), saving_of(a));
}

static void drop_the_useless(const cutter *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->list->entries.count; i++) {
        if (saving_of(&self->list->entries.items[i]) >= self->least) {
            self->list->entries.items[kept++] = self->list->entries.items[i];
        } else {
            free(self->list->entries.items[i].variant.supposed.items);
        }
    }
    self->list->entries.count = kept;
}

bool find_cuts(cut_list *list, const sim_scope *scope, const sim_config *config,
               const results *survey, failure *why)
{
    const uint64_t ram = survey->peak_pinned_bytes + ram_outside(survey);
    const cutter self = {list, config, survey, origins_of(survey, false),
                         MAX(ram / NAMED_SHARE, LEAST_NAMED)};
    propose_brief(&self);
    propose_mapping(&self);
    if (survey->run.has_accesses) {
        propose_by_rule(&self, constant_rule, CUT_CONSTANT,
                        "Make constants in flash of data that is never written after start-up");
        propose_by_rule(&self, tail_rule, CUT_TAIL, "Shorten arrays whose tail is never touched");
        propose_by_rule(&self, unread_rule, CUT_UNREAD,
                        "Do without data that the recorded code never reads, unless a driver does");
    }
    bool ok = replay_floors(&self, scope, 0, why);
    drop_the_useless(&self);
    const size_t singles = list->entries.count;
    propose_all(&self);
    ok = ok && replay_floors(&self, scope, singles, why) && search_pools(&self, scope, why);
    drop_the_useless(&self);
    ARRAY_SORT(&list->entries, best_cut_first);
    free(self.origins.items);
    return ok;
}

void cuts_free(cut_list *list)
{
    for (size_t i = 0; i < list->entries.count; i++) {
        free(list->entries.items[i].variant.supposed.items);
    }
    free(list->entries.items);
}
