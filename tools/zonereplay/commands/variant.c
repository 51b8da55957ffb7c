#include "zonereplay/commands/variant.h"

#include <string.h>

#include "common/support/text.h"
#include "common/support/units.h"
#include "trace/trace.h"
#include "zonereplay/analysis/inventory.h"
#include "zonereplay/sim/image_match.h"
#include "zonereplay/sim/supposed.h"

static const char *keep_trimmed(const char *text, size_t length)
{
    g_autofree char *copy = g_strndup(text, length);
    return g_intern_string(trim(copy));
}

static bool read_left_out(void *list, const char *name, failure *why)
{
    (void)why;
    ARRAY_PUSH((supposition_list *)list,
               (supposition){SUPPOSE_LEFT_OUT, .name = keep_trimmed(name, strlen(name))});
    return true;
}

static bool read_placed(void *list, const char *text, failure *why)
{
    const char *equals = strrchr(text, '=');
    if (equals == NULL) {
        return fail(why, "--place: '%s' is not NAME=POOL", text);
    }
    ARRAY_PUSH((supposition_list *)list,
               (supposition){SUPPOSE_PLACED, keep_trimmed(text, (size_t)(equals - text)),
                             .memory = keep_trimmed(equals + 1, strlen(equals + 1))});
    return true;
}

static bool read_shrunk(void *list, const char *text, failure *why)
{
    const char *equals = strrchr(text, '=');
    uint64_t size = 0;
    if (equals == NULL) {
        return fail(why, "--shrink: '%s' is not NAME=SIZE", text);
    }
    if (!parse_size(equals + 1, TRACE_SIZE_MAX, &size, why)) {
        return fail_within(why, "--shrink");
    }
    ARRAY_PUSH((supposition_list *)list,
               (supposition){SUPPOSE_SHRUNK, keep_trimmed(text, (size_t)(equals - text)),
                             .size = (uint32_t)size});
    return true;
}

void add_variant_options(command_line *line, variant_options *given)
{
    const option_spec table[] = {
        {.help = "The program. NAME is a call site, its function, a lump or a symbol, and each "
                 "option that takes one repeats:",
         .group = 3},
        {"elf", "FILE", "The firmware, whose code and static data share the board's RAM",
         .text = &given->elf, .if_twice = "is given twice"},
        {supposition_option(SUPPOSE_LEFT_OUT), "NAME", "Suppose that the program did without this",
         .read = read_left_out, .context = &given->supposed},
        {supposition_option(SUPPOSE_PLACED), "NAME=POOL",
         "Suppose that this lay in that pool or its RAM, or as a constant in 'flash'",
         .read = read_placed, .context = &given->supposed},
        {supposition_option(SUPPOSE_SHRUNK), "NAME=SIZE",
         "Suppose that this had at most so many bytes", .read = read_shrunk,
         .context = &given->supposed}};
    ADD_OPTIONS(line, table);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Letter case tells a symbol from a lump, so it is ignored only where that leaves one name.
 * A name may also be given as reports print it. */
static bool resolve_name(supposition *item, GHashTable *names, failure *why)
{
    if (g_hash_table_contains(names, item->name)) {
        return true;
    }
    guint count = 0;
    g_autofree const char **all = (const char **)g_hash_table_get_keys_as_array(names, &count);
    qsort((void *)all, count, sizeof *all, by_text);
    const char *option = supposition_option(item->kind);
    const char *found = NULL;
    for (size_t i = 0; i < count; i++) {
        if (g_ascii_strcasecmp(printable(all[i]).text, printable(item->name).text) != 0) {
            continue;
        }
        if (found != NULL) {
            return fail(why, "--%s: '%s' could be '%s' or '%s'", option, item->name, found, all[i]);
        }
        found = all[i];
    }
    const char *nearest = found == NULL ? nearest_word(item->name, all, count) : NULL;
    if (found == NULL) {
        return fail(why, "--%s: the trace has no call site, object or symbol '%s'%s%s%s", option,
                    item->name, nearest != NULL ? "; did you mean '" : "",
                    nearest != NULL ? nearest : "", nearest != NULL ? "'?" : "");
    }
    item->name = found;
    return true;
}

static bool check_place(variant_options *given, const supposition *item, inventory *found,
                        const board *target, bool malloc_in_zone, failure *why)
{
    const unsigned flags = inventory_mark(found, item->name, 0);
    if (memory_named(target, item->memory) == target->pool_count) {
        return !(flags & NAMES_WHAT_CHANGES) ||
               fail(why, "--place: '%s' is written after start-up, so it cannot lie in flash",
                    item->name);
    }
    if ((flags & NAMES_ZONE_BLOCKS) || (malloc_in_zone && (flags & NAMES_HEAP_BLOCKS))) {
        given->required = item->name;
    }
    return true;
}

static bool load_image(variant_options *given, inventory *found, const board *target, failure *why)
{
    firmware_image *image = &given->image;
    if (!image_load(image, given->elf, why)) {
        return false;
    }
    if (image->pointer_size > target->pointer_size.value &&
        image->pointer_size > sizeof(uint32_t)) {
        return fail(why, "%s: a 64-bit program, and the board has %g-bit pointers", given->elf,
                    target->pointer_size.value * 8);
    }
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < found->statics.count; i++) {
        g_hash_table_insert(files, (char *)found->statics.items[i].name,
                            (char *)found->statics.items[i].file);
    }
    image_match(image, files, &given->supposed, target);
    for (size_t i = 0; i < image->symbols.count; i++) {
        inventory_mark(found, image->symbols.items[i].name, 0);
    }
    return true;
}

bool variant_resolve(variant_options *given, const board_options *pools, const board *target,
                     const char *const *traces, size_t trace_count, sim_variant *variant,
                     failure *why)
{
    *variant = (sim_variant){pools->mapped, pools->malloc_in_zone, .image = NULL};
    if (given->elf == NULL && given->supposed.count == 0 && !pools->malloc_in_zone) {
        return true;
    }
    g_auto(inventory) found = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < trace_count; i++) {
        ok = inventory_add(&found, traces[i], why);
    }
    if (ok && pools->malloc_in_zone && found.lacks_outside != NULL) {
        return fail(why, "--malloc-in-zone: %s has no record of malloc(); record it again",
                    found.lacks_outside);
    }
    ok = ok && (given->elf == NULL || load_image(given, &found, target, why));
    for (size_t i = 0; ok && i < given->supposed.count; i++) {
        supposition *item = &given->supposed.items[i];
        ok = resolve_name(item, found.names, why) &&
             (item->kind != SUPPOSE_PLACED ||
              check_place(given, item, &found, target, pools->malloc_in_zone, why));
    }
    variant->supposed = given->supposed;
    variant->image = given->elf != NULL ? &given->image : NULL;
    variant->heap_limit = image_heap_limit(&given->image);
    return ok;
}

static bool check_memory(const supposition *item, board *target, failure *why)
{
    const char *names[BOARD_MEMORIES_MAX];
    size_t index = 0;
    for (size_t i = 0; i < board_memory_count(target); i++) {
        names[i] = board_memory(target, i)->name;
    }
    if (!choose_word("pool", item->memory, names, board_memory_count(target), &index, why) ||
        (index == target->pool_count && !board_require_flash(target, why))) {
        return fail_within(why, "--place");
    }
    return g_ascii_strcasecmp(item->memory, names[index]) == 0 ||
           fail(why, "--place: the pool is spelled '%s'", names[index]);
}

bool variant_fit_board(const sim_variant *variant, board *target, failure *why)
{
    bool ok = true;
    for (size_t i = 0; ok && i < variant->supposed.count; i++) {
        const supposition *item = &variant->supposed.items[i];
        ok = item->kind != SUPPOSE_PLACED || check_memory(item, target, why);
    }
    if (variant->image != NULL) {
        image_fit_board(variant->image, target);
    }
    return ok;
}

void variant_options_free(variant_options *given)
{
    free(given->supposed.items);
    image_free(&given->image);
}
