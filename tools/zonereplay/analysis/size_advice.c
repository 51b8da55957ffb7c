#include "zonereplay/analysis/size_advice.h"

#include "common/support/units.h"
#include "zonereplay/analysis/fit_search.h"

enum { KIB = 1024, INCREMENTS_PER_BUDGET = 16, LEAST_INCREMENT = 16 };

static const char *add_verb(const adviser *self, sim_allocator allocator)
{
    return allocator == self->config->allocator ? "Add" : "Use zonekit's allocator and add";
}

static bool proposes_size(const adviser *self, sim_allocator allocator, size_t index,
                          uint64_t bytes)
{
    for (size_t i = 0; i < self->list->entries.count; i++) {
        const advice *entry = &self->list->entries.items[i];
        if (entry->config.allocator == allocator && entry->extra_bytes == bytes &&
            entry->config.board.pools[index].size ==
                self->config->board.pools[index].size + bytes) {
            return true;
        }
    }
    return false;
}

/* By as much of `bytes` as the pool's RAM allows. */
static void propose_growth(const adviser *self, sim_allocator allocator, size_t index,
                           uint64_t bytes)
{
    const board_pool *pool = &self->config->board.pools[index];
    bytes = MIN(bytes, room_to_grow(self, index));
    if (bytes == 0 || proposes_size(self, allocator, index, bytes)) {
        return;
    }
    const uint64_t size = pool->size + bytes;
    advice *entry = propose(self, ADVICE_GROW);
    entry->config.allocator = allocator;
    entry->config.board.pools[index].size = (uint32_t)size;
    entry->extra_bytes = bytes;
    entry->needs = effort_to_grow(self, index);
    append_text(&entry->action, "%s %s to pool '%s', making it %s%s", add_verb(self, allocator),
                format_memory(bytes).text, pool->name, format_size(size).text,
                pool->ram.value > 0 && bytes == room_to_grow(self, index)
                    ? ", which takes the rest of its RAM"
                    : "");
}

static void propose_split(const adviser *self, size_t from, size_t to, uint64_t bytes)
{
    const board_pool *pools = self->config->board.pools;
    bytes = MIN(bytes, room_to_grow(self, to));
    if (bytes == 0 || pools[from].size < bytes + BOARD_POOL_SIZE_MIN) {
        return;
    }
    advice *entry = propose(self, ADVICE_SPLIT);
    entry->needs = effort_to_grow(self, to);
    entry->config.board.pools[from].size -= (uint32_t)bytes;
    entry->config.board.pools[to].size += (uint32_t)bytes;
    append_text(&entry->action, "Change the split: move %s from pool '%s' to pool '%s'",
                format_size(bytes).text, pools[from].name, pools[to].name);
}

/* Each pool gives up what its RAM lacks. */
static void propose_shrinking(const adviser *self)
{
    board shrunk = self->config->board;
    printable_text sizes = {""};
    for (size_t index = 0; index < shrunk.pool_count; index++) {
        board_pool *pool = &shrunk.pools[index];
        if (firmware_overflows(&shrunk, &self->floor->outside, index)) {
            const int64_t size =
                (pool->size + firmware_left(&shrunk, &self->floor->outside, index)) / KIB * KIB;
            if (size <= 0) {
                return;
            }
            pool->size = (uint32_t)size;
            append_text(&sizes, "%s'%s' to %s", *sizes.text ? " and " : "", pool->name,
                        format_size(pool->size).text);
        }
    }
    advice *entry = propose(self, ADVICE_SHRINK);
    entry->config.board = shrunk;
    append_text(&entry->action, "Shrink pool %s, to leave room for the rest", sizes.text);
}

static void propose_budgets(const adviser *self)
{
    const sim_config *config = self->config;
    const size_t last = config->board.pool_count - 1;
    const uint64_t increment =
        power_of_two_below(pool_bytes(&config->board) / INCREMENTS_PER_BUDGET, LEAST_INCREMENT);
    if (self->run->fits) {
        propose_growth(self, config->allocator, last, increment);
    }
    if (last > 0) {
        const uint64_t needed = self->run->fits ? 0 : self->run->failure.size;
        propose_growth(self, config->allocator, 0, (needed / increment + 1) * increment);
        propose_split(self, last, 0, increment);
    }
    if (last > 0 && !self->run->fits) {
        propose_split(self, 0, last, increment);
    }
}

void propose_sizes(const adviser *self)
{
    (overflows(self) ? propose_shrinking : propose_budgets)(self);
}

/* The bytes that pool `index` lacks, whatever its RAM; 0 if no size fits. */
static bool find_shortfall(const adviser *self, sim_allocator allocator, size_t index,
                           uint64_t *bytes, failure *why)
{
    sim_config config = *self->config;
    config.allocator = allocator;
    config.board.pool_count = index + 1;
    const fit_query query = {.scope = self->scope,
                             .config = &config,
                             .floor = self->floor,
                             .above = config.board.pools[index].size};
    fit_answer answer;
    const bool ok = fit_search(&query, &answer, why);
    *bytes = ok && answer.min_bytes != FIT_NEVER && answer.min_bytes > query.above
                 ? answer.min_bytes - query.above
                 : 0;
    free(answer.level_min_bytes);
    return ok;
}

static bool some_size_fits(const adviser *self, sim_allocator allocator)
{
    return has_fitting(self, ADVICE_GROW, allocator) ||
           has_fitting(self, ADVICE_SPLIT, allocator) ||
           has_fitting(self, ADVICE_SHRINK, allocator);
}

/* Every pool up to `last` whose RAM is known takes all of it. */
static void propose_all_ram(const adviser *self, sim_allocator allocator, size_t last)
{
    board grown = self->config->board;
    printable_text sizes = {""};
    for (board_pool *pool = grown.pools; pool <= &grown.pools[last]; pool++) {
        const uint64_t room = room_to_grow(self, (size_t)(pool - grown.pools));
        if (pool->ram.value > 0 && room > 0) {
            pool->size += (uint32_t)room;
            append_text(&sizes, "%s'%s' %s", *sizes.text ? ", " : "", pool->name,
                        format_size(pool->size).text);
        }
    }
    if (*sizes.text != '\0') {
        advice *entry = propose(self, ADVICE_GROW);
        entry->config.allocator = allocator;
        entry->config.board = grown;
        entry->extra_bytes = pool_bytes(&grown) - pool_bytes(&self->config->board);
        append_text(&entry->action, "%s all the RAM that is left, making pool %s",
                    add_verb(self, allocator), sizes.text);
    }
}

/* Pool `index` gains `bytes`, and every RAM what it then lacks. */
static void propose_more_ram(const adviser *self, sim_allocator allocator, size_t index,
                             uint64_t bytes)
{
    board larger = self->config->board;
    printable_text needs = {""};
    if (larger.pools[index].size + bytes > BOARD_POOL_SIZE_MAX) {
        return;
    }
    larger.pools[index].size += (uint32_t)bytes;
    for (size_t other = 0; other < larger.pool_count; other++) {
        board_pool *pool = &larger.pools[other];
        const uint64_t needed =
            pool->size + firmware_beside_pool(&larger, &self->floor->outside, other);
        if (pool->ram.value > 0 && (double)needed > pool->ram.value &&
            needed <= BOARD_POOL_SIZE_MAX) {
            append_text(&needs, "%s'%s' would need %s, and has %s", *needs.text ? "; " : "",
                        pool->name, format_memory(needed).text,
                        format_memory((uint64_t)pool->ram.value).text);
            pool->ram.value = (double)needed;
        }
    }
    if (*needs.text != '\0') {
        advice *entry = propose(self, ADVICE_MORE_RAM);
        entry->config.allocator = allocator;
        entry->config.board = larger;
        entry->extra_bytes = bytes;
        entry->needs = EFFORT_HARDWARE;
        append_text(&entry->action, "The RAM is too small%s: %s. Use a board that has that much",
                    allocator == SIM_CLASSIC               ? " for the classic zone"
                    : allocator == self->config->allocator ? ""
                                                           : " even for zonekit's allocator",
                    needs.text);
    }
}

static bool has_plan(const adviser *self)
{
    return has_fitting(self, ADVICE_PLAN, SIM_ZONE);
}

/* Grows the last pool until the run fits. If its RAM is too small for that, tries the others'. */
static bool check_enough(const adviser *self, sim_allocator allocator, failure *why)
{
    const size_t last = last_open_pool(&self->config->board);
    uint64_t bytes = 0;
    if (!find_shortfall(self, allocator, last, &bytes, why)) {
        return false;
    }
    propose_growth(self, allocator, last, bytes);
    if (bytes <= room_to_grow(self, last) && !overflows(self)) {
        return check_proposals(self, why);
    }
    for (size_t index = 0; index < last; index++) {
        propose_growth(self, allocator, index, bytes);
    }
    bool ok = check_proposals(self, why);
    for (size_t index = 0; ok && index < last && !some_size_fits(self, allocator); index++) {
        propose_growth(self, allocator, index, 2 * bytes);
        ok = check_proposals(self, why);
    }
    if (ok && !some_size_fits(self, allocator)) {
        propose_all_ram(self, allocator, last);
        ok = check_proposals(self, why);
    }
    if (ok && !some_size_fits(self, allocator) && !has_plan(self)) {
        propose_more_ram(self, allocator, last, bytes);
        ok = check_proposals(self, why);
    }
    return ok;
}

bool find_room(const adviser *self, failure *why)
{
    const sim_allocator allocator = self->config->allocator;
    if (self->run->fits) {
        if (!has_plan(self) && !some_size_fits(self, allocator)) {
            propose_more_ram(self, allocator, 0, 0);
        }
        return check_proposals(self, why);
    }
    /* For classic, the first proposal is zone on the same pools. */
    const bool try_zone = allocator == SIM_CLASSIC && !self->list->entries.items[0].outcome.fits;
    return check_enough(self, allocator, why) && (!try_zone || check_enough(self, SIM_ZONE, why));
}
