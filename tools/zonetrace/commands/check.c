/* zonetrace check */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/report/report.h"
#include "zonetrace/commands/commands.h"
#include "zonetrace/launch/engine.h"
#include "zonetrace/launch/progress.h"

/* A texture column is read with a mask of 127, whatever its height. */
enum { COLUMN_OVERREAD_MAX = 128 };

typedef struct finding {
    wire_finding seen;
    const char *use, *origin, *cause; /* call sites */
    const char *excuse;               /* NULL unless it is known to be harmless */
} finding;

typedef ARRAY_OF(finding) finding_list;

typedef struct check {
    session *run;
    uint64_t frames;
    finding_list faults, harmless;
} check;

static const struct {
    const char *key;
    const char *title;
    const char *cause; /* what the finding's cause site did; NULL if it has none */
} faults[FAULT_KINDS] = {
    [FAULT_STALE] = {"stale", "purgeable block used across an allocation", "may be purged at"},
    [FAULT_DEMOTED] = {"demoted", "static lump demoted by a second user", "made purgeable at"},
    [FAULT_FREED] = {"freed", "block used after it was freed", "freed at"},
    [FAULT_OVERRUN] = {"overrun", "access past the end of a block", NULL}};

static const char *excuse_for(const finding *it)
{
    if (it->seen.write) {
        return NULL;
    }
    if (it->seen.fault == FAULT_OVERRUN && it->seen.cached &&
        it->seen.reach <= COLUMN_OVERREAD_MAX && g_str_has_prefix(it->use, "R_Draw") &&
        strstr(it->use, "Column") != NULL) {
        return "the renderer reads past a short texture, which changes only pixels";
    }
    if (it->seen.fault == FAULT_OVERRUN && it->seen.reach == 1 &&
        g_str_has_prefix(it->use, "M_StringCopy") &&
        g_str_has_prefix(it->origin, "R_InitTextures")) {
        return "a copy of the last patch name tests the byte after it, and the answer is not used";
    }
    if (it->seen.fault == FAULT_FREED && g_str_has_prefix(it->use, "P_RunThinkers")) {
        return "the thinker list is followed through a block that has just been freed";
    }
    if (it->seen.fault == FAULT_FREED && g_str_has_prefix(it->cause, "P_RunThinkers") &&
        (g_str_has_prefix(it->origin, "P_SpawnMobj") ||
         g_str_has_prefix(it->origin, "P_UnArchiveThinkers"))) {
        return "a removed map object is read through a pointer such as a monster's target";
    }
    return NULL;
}

/* One line of source can hold several accesses, and a harmless read can have many origins. */
static void add_finding(finding_list *findings, const finding *added)
{
    for (finding *it = findings->items; it < findings->items + findings->count; it++) {
        if (it->seen.fault == added->seen.fault && it->seen.write == added->seen.write &&
            it->excuse == added->excuse && strcmp(it->use, added->use) == 0 &&
            (it->excuse != NULL || strcmp(it->origin, added->origin) == 0)) {
            const uint64_t count = (uint64_t)it->seen.count + added->seen.count;
            it->seen.count = (uint32_t)MIN(count, UINT32_MAX);
            it->seen.reach = MAX(it->seen.reach, added->seen.reach);
            return;
        }
    }
    ARRAY_PUSH(findings, *added);
}

static bool collect(void *context, const message *next, failure *why)
{
    check *found = context;
    found->frames += next->header.kind == WIRE_FRAME;
    if (next->header.kind != WIRE_FINDING) {
        return true;
    }
    finding it = {.seen = *(const wire_finding *)next->payload};
    if (it.seen.fault >= FAULT_KINDS) {
        return fail(why, "the engine sent a damaged message");
    }
    it.seen.name[WIRE_NAME_SIZE - 1] = '\0';
    it.use = sites_name(found->run->sites, it.seen.use_site);
    it.origin = sites_name(found->run->sites, it.seen.origin_site);
    it.cause = it.seen.cause_site == 0 ? "the end of a frame"
                                       : sites_name(found->run->sites, it.seen.cause_site);
    it.excuse = excuse_for(&it);
    add_finding(it.excuse == NULL ? &found->faults : &found->harmless, &it);
    return true;
}

static void print_fault(const finding *it)
{
    printf("\nFault: %s%s%s\n", faults[it->seen.fault].title, it->seen.name[0] != '\0' ? ": " : "",
           printable(it->seen.name).text);
    printf("  %-18s %s\n", "obtained at", printable(it->origin).text);
    if (faults[it->seen.fault].cause != NULL) {
        printf("  %-18s %s\n", faults[it->seen.fault].cause, printable(it->cause).text);
    }
    printf("  %-18s %s", it->seen.write ? "written at" : "read at", printable(it->use).text);
    if (it->seen.reach > 0) {
        printf(", up to %" PRIu32 " bytes past the end", it->seen.reach);
    }
    printf("\n  %s access%s, the first in frame %" PRIu32 "\n", format_count(it->seen.count).text,
           it->seen.count == 1 ? "" : "es", it->seen.first_frame);
}

/* Grouped by excuse, in order of first appearance. */
static void print_harmless(const finding_list *findings)
{
    if (findings->count > 0) {
        puts("\nKnown harmless reads:");
    }
    for (size_t first = 0; first < findings->count; first++) {
        const char *excuse = findings->items[first].excuse;
        size_t earlier = 0;
        while (findings->items[earlier].excuse != excuse) {
            earlier++;
        }
        if (earlier < first) {
            continue;
        }
        printf("  %s\n", excuse);
        for (const finding *it = &findings->items[first]; it < findings->items + findings->count;
             it++) {
            if (it->excuse == excuse) {
                printf("  %12s  %s\n", format_count(it->seen.count).text, printable(it->use).text);
            }
        }
    }
}

static void print_text(const game *play, const check *found)
{
    const size_t count = found->faults.count;
    printf("Checked %s: %s frames, %s fault%s.\n", printable(play->description).text,
           format_count(found->frames).text, count == 0 ? "no" : format_count(count).text,
           count == 1 ? "" : "s");
    for (size_t i = 0; i < count; i++) {
        print_fault(&found->faults.items[i]);
    }
    print_harmless(&found->harmless);
}

static json_t *finding_json(const finding *it)
{
    return json_pack("{ss so sb so so so? sI sI sI ss*}", "kind", faults[it->seen.fault].key,
                     "name", json_text(it->seen.name), "write", it->seen.write, "used_at",
                     json_text(it->use), "obtained_at", json_text(it->origin), "invalidated_at",
                     faults[it->seen.fault].cause != NULL ? json_text(it->cause) : NULL,
                     "bytes_past_end", (json_int_t)it->seen.reach, "accesses",
                     (json_int_t)it->seen.count, "first_frame", (json_int_t)it->seen.first_frame,
                     "reason", it->excuse);
}

static json_t *findings_json(const finding_list *findings)
{
    json_t *list = json_array();
    for (size_t i = 0; i < findings->count; i++) {
        json_array_append_new(list, finding_json(&findings->items[i]));
    }
    return list;
}

static void print_json(const game *play, const check *found)
{
    report_print_json(
        stdout, json_pack("{so sI so so}", "description", json_text(play->description), "frames",
                          (json_int_t)found->frames, "faults", findings_json(&found->faults),
                          "harmless", findings_json(&found->harmless)));
}

int check_command(int argc, char **argv)
{
    game play = {0};
    bool json = false;
    const option_spec own[] = {{"json", NULL, JSON_HELP, .given = &json}};
    command_line line = {
        "WAD [-- ARGUMENT...]",
        .doc = "Play DOOM and find what would crash only on a small heap: a purgeable block used "
               "through a pointer kept across an allocation, or a static lump that a second user "
               "has demoted. Also finds overruns and uses after free.\v"
               "Exit status: 0 if there is no fault, 1 if there is, 2 for bad usage or input."};
    ADD_OPTIONS(&line, own);
    add_game_options(&line, &play);
    parse_game_command(&line, &play, argc, argv);

    const engine_options wanted = {&play, "check", "Checking", .count_accesses = true};
    failure why;
    check found = {.run = game_resolve(&play, &why) ? engine_start(&wanted, &why) : NULL};
    const bool checked = found.run != NULL && session_read_all(found.run, collect, &found, &why);
    progress_clear();
    if (checked) {
        (json ? print_json : print_text)(&play, &found);
    }
    const int status = found.faults.count == 0 ? EXIT_FITS : EXIT_DOES_NOT_FIT;
    free(found.faults.items);
    free(found.harmless.items);
    session_end(found.run);
    game_free(&play);
    return checked ? status : report_failure(&why);
}
