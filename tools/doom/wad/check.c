#include <endian.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "common/support/lines.h"
#include "common/support/memory.h"
#include "doom/wad/wad.h"

enum { LUMPS_MAX = 1 << 20, LUMP_NAME_SIZE = 8 };

/* Both are little-endian in the file. */
typedef struct wad_header {
    char kind[4];
    uint32_t lump_count;
    uint32_t directory_offset;
} wad_header;

typedef struct lump_entry {
    uint32_t offset;
    uint32_t size;
    char name[LUMP_NAME_SIZE];
} lump_entry;

/* Lumps that only other games' IWADs have, the most particular first. */
static const struct {
    const char *lump;
    const char *game;
} other_games[] = {
    {"ENDSTRF", "Strife"},   {"WINNOWR", "Hexen"},   {"CLUS1MSG", "Hexen"},
    {"MUS_E1M1", "Heretic"}, {"TINTTAB", "Heretic"},
};

/* No DOOM engine starts without these. */
static const char *const needed_lumps[] = {"PLAYPAL", "COLORMAP", "PNAMES", "TEXTURE1", "STBAR"};

typedef struct wad_contents {
    wad_summary summary;
    bool has_other[COUNT_OF(other_games)];
    bool has_needed[COUNT_OF(needed_lumps)];
    bool has_foreign_map;
} wad_contents;

static void note_lump(wad_contents *contents, const char *name)
{
    const bool in_episode = name[0] == 'E' && g_ascii_isdigit(name[1]) && name[2] == 'M' &&
                            g_ascii_isdigit(name[3]) && !name[4];
    const bool numbered = strncmp(name, "MAP", 3) == 0 && g_ascii_isdigit(name[3]) &&
                          g_ascii_isdigit(name[4]) && !name[5];
    contents->summary.map_count += in_episode || numbered;
    contents->summary.has_episodes |= in_episode;
    contents->has_foreign_map |= strcmp(name, "BEHAVIOR") == 0 || strcmp(name, "TEXTMAP") == 0;
    for (size_t i = 0; i < COUNT_OF(other_games); i++) {
        contents->has_other[i] |= strcasecmp(name, other_games[i].lump) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(needed_lumps); i++) {
        contents->has_needed[i] |= strcasecmp(name, needed_lumps[i]) == 0;
    }
}

static bool read_directory(FILE *file, const wad_header *header, wad_contents *contents,
                           failure *why)
{
    const uint32_t count = le32toh(header->lump_count);
    const uint64_t start = le32toh(header->directory_offset);
    if (fseeko(file, 0, SEEK_END) != 0) {
        return fail(why, "a WAD must be a regular file");
    }
    const uint64_t file_size = (uint64_t)ftello(file);
    if (start + (uint64_t)count * sizeof(lump_entry) > file_size) {
        return fail(why, "the WAD is damaged or cut short: its directory lies past its end");
    }
    if (count > LUMPS_MAX) {
        return fail(why, "%" PRIu32 " lumps are more than the limit of %d", count, LUMPS_MAX);
    }
    fseeko(file, (off_t)start, SEEK_SET);
    for (uint32_t i = 0; i < count; i++) {
        lump_entry entry;
        if (fread(&entry, sizeof entry, 1, file) != 1) {
            return fail(why, "cannot read the WAD's directory");
        }
        char name[LUMP_NAME_SIZE + 1] = "";
        memcpy(name, entry.name, LUMP_NAME_SIZE);
        /* A marker has no bytes, and editors leave any offset in it. */
        if (entry.size != 0 && (uint64_t)le32toh(entry.offset) + le32toh(entry.size) > file_size) {
            return fail(why, "the WAD is damaged: lump %" PRIu32 ", %s, lies past its end", i,
                        name);
        }
        note_lump(contents, name);
    }
    contents->summary.lump_count = count;
    return true;
}

static bool check_base_game(const wad_header *header, const wad_contents *contents, failure *why)
{
    const char *missing = contents->summary.map_count == 0 ? "map" : NULL;
    for (size_t i = COUNT_OF(needed_lumps); i-- > 0;) {
        missing = contents->has_needed[i] ? missing : needed_lumps[i];
    }
    for (size_t i = 0; missing && i < COUNT_OF(other_games); i++) {
        if (contents->has_other[i]) {
            return fail(why, "this is a %s WAD, and the engine plays only DOOM",
                        other_games[i].game);
        }
    }
    /* The signature alone does not tell: those of Chex Quest and TNT say PWAD. */
    if (missing && header->kind[0] == 'P') {
        return fail(why, "this is a PWAD, not an IWAD: name the game's IWAD, and add this one "
                         "with --file");
    }
    return !missing || fail(why, "not a DOOM IWAD: it has no %s", missing);
}

bool wad_check_stream(FILE *file, wad_role role, wad_summary *summary, failure *why)
{
    wad_header header;
    if (fread(&header, sizeof header, 1, file) != 1 ||
        (memcmp(header.kind, "IWAD", 4) != 0 && memcmp(header.kind, "PWAD", 4) != 0)) {
        return fail(why, "not a WAD: it does not start with an IWAD or PWAD header");
    }
    wad_contents contents = {0};
    if (!read_directory(file, &header, &contents, why) ||
        (role == WAD_AS_IWAD && !check_base_game(&header, &contents, why))) {
        return false;
    }
    if (contents.has_foreign_map) {
        return fail(why, "it has maps in Hexen's format or UDMF, which DOOM cannot load");
    }
    if (summary) {
        *summary = contents.summary;
    }
    return true;
}

bool wad_check(const char *path, wad_role role, wad_summary *summary, failure *why)
{
    FILE *file = input_open(path, why);
    return file && input_close(file, wad_check_stream(file, role, summary, why), path, why);
}
