#include "zonereplay/sim/image.h"

#include <fnmatch.h>
#include <gelf.h>
#include <string.h>

#include "common/support/lines.h"
#include "common/support/text.h"

/* Smaller arrays may have a pool's size by chance. */
enum { LEAST_POOL_ARRAY = 1024 };

short_name pool_identifier(const board_pool *pool)
{
    short_name name = {""};
    for (size_t i = 0; pool->name[i] != '\0'; i++) {
        name.text[i] = g_ascii_isalnum(pool->name[i]) ? g_ascii_tolower(pool->name[i]) : '_';
    }
    return name;
}

/* REGIONS for the room of a planned pool. Tables of constructors are marked as writable, but only
 * a loader writes them. */
static region region_of(const GElf_Shdr *header, const char *name)
{
    if (g_str_has_prefix(name, PLANNED_SECTION)) {
        const char *const what = strrchr(name, '.');
        return strcmp(what, ".pool") == 0    ? REGIONS
               : strcmp(what, ".heap") == 0  ? REGION_HEAP
               : strcmp(what, ".stack") == 0 ? REGION_STACK
                                             : REGION_DATA;
    }
    if (header->sh_flags & SHF_EXECINSTR) {
        return REGION_CODE;
    }
    if (strstr(name, "heap") != NULL || strstr(name, "stack") != NULL) {
        return strstr(name, "heap") != NULL ? REGION_HEAP : REGION_STACK;
    }
    const bool is_data = header->sh_type == SHT_PROGBITS || header->sh_type == SHT_NOBITS;
    return is_data && (header->sh_flags & SHF_WRITE) ? REGION_DATA : REGION_CONSTANTS;
}

/* `kept` has the index in the image, from 1, of each of the file's `count` sections.
 */
static void read_symbols(firmware_image *image, Elf *elf, Elf_Scn *table, const size_t *kept,
                         size_t count)
{
    GElf_Shdr header;
    Elf_Data *data = gelf_getshdr(table, &header) != NULL ? elf_getdata(table, NULL) : NULL;
    GElf_Sym entry;
    for (int i = 0; data != NULL && gelf_getsym(data, i, &entry) != NULL; i++) {
        const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
        const size_t section = entry.st_shndx < count ? kept[entry.st_shndx] : 0;
        if (GELF_ST_TYPE(entry.st_info) == STT_OBJECT && entry.st_size > 0 && name != NULL &&
            section != 0 && image->sections.items[section - 1].part <= REGION_DATA) {
            ARRAY_PUSH(&image->symbols,
                       (image_symbol){symbol_stem(name), "", section - 1, entry.st_value,
                                      entry.st_size, .is_pool = false});
        }
    }
}

static bool read_sections(firmware_image *image, Elf *elf, failure *why)
{
    size_t count = 0;
    size_t names = 0;
    if (elf_getshdrnum(elf, &count) != 0 || elf_getshdrstrndx(elf, &names) != 0) {
        return fail(why, "%s", elf_errmsg(-1));
    }
    g_autofree size_t *kept = allocate(count + 1, sizeof *kept);
    Elf_Scn *symbols = NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) != NULL ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name == NULL) {
            return fail(why, "a section is damaged: %s", elf_errmsg(-1));
        }
        symbols = header.sh_type == SHT_SYMTAB ? section : symbols;
        const region part = region_of(&header, name);
        if ((header.sh_flags & SHF_ALLOC) && header.sh_size > 0 && part != REGIONS) {
            ARRAY_PUSH(&image->sections,
                       (image_section){g_intern_string(name), header.sh_addr, header.sh_size, part,
                                       header.sh_type == SHT_NOBITS});
            kept[elf_ndxscn(section)] = image->sections.count;
        }
    }
    if (symbols == NULL) {
        return fail(why, image->sections.count == 0
                             ? "it has no sections, so it may be cut short"
                             : "it has no symbols: give the file as it was before stripping");
    }
    read_symbols(image, elf, symbols, kept, count);
    return true;
}

static int by_address(const void *a, const void *b)
{
    const image_symbol *left = a;
    const image_symbol *right = b;
    return left->address != right->address ? COMPARE(left->address, right->address)
                                           : strcmp(left->name, right->name);
}

static int by_size(const void *a, const void *b)
{
    const uint64_t left = ((const image_symbol *)a)->size;
    const uint64_t right = ((const image_symbol *)b)->size;
    return left != right ? COMPARE(left, right) : by_address(a, b);
}

/* Of several names for one object, the first is kept. */
static void index_symbols(firmware_image *image)
{
    size_t kept = 0;
    ARRAY_SORT(&image->symbols, by_address);
    for (size_t i = 0; i < image->symbols.count; i++) {
        if (kept == 0 ||
            image->symbols.items[i].address != image->symbols.items[kept - 1].address) {
            image->symbols.items[kept++] = image->symbols.items[i];
        }
    }
    image->symbols.count = kept;
    image->largest = g_hash_table_new(g_str_hash, g_str_equal);
    ARRAY_SORT(&image->symbols, by_size);
    for (image_symbol *symbol = image->symbols.items; symbol < image->symbols.items + kept;
         symbol++) {
        symbol->next = image_find(image, symbol->name);
        g_hash_table_insert(image->largest, (char *)symbol->name, symbol);
    }
}

static bool read_image(firmware_image *image, Elf *elf, failure *why)
{
    GElf_Ehdr header;
    if (elf == NULL || gelf_getehdr(elf, &header) == NULL) {
        return fail(why, "not an ELF file; give what the linker wrote, not a .bin, .hex or .uf2");
    }
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN) {
        return fail(why, "not a linked program, so it has no addresses");
    }
    image->pointer_size = gelf_getclass(elf) == ELFCLASS64 ? 8 : 4;
    return read_sections(image, elf, why);
}

bool image_load(firmware_image *image, const char *path, failure *why)
{
    FILE *file = input_open(path, why);
    if (file == NULL) {
        return false;
    }
    image->path = g_intern_string(path);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fileno(file), ELF_C_READ, NULL);
    const bool read = read_image(image, elf, why);
    elf_end(elf);
    fclose(file);
    index_symbols(image);
    return read || fail_within(why, "%s", path);
}

void image_free(firmware_image *image)
{
    free(image->sections.items);
    free(image->symbols.items);
    g_clear_pointer(&image->largest, g_hash_table_destroy);
}

const image_symbol *image_find(const firmware_image *image, const char *name)
{
    return g_hash_table_lookup(image->largest, name);
}

/* `taken` has a bit for each pool that has found its array. */
static bool takes_a_pool(const image_symbol *symbol, const board *target, unsigned *taken)
{
    if (fnmatch("zonekit_*_pool_start", symbol->name, 0) == 0) {
        return true; /* of an earlier plan */
    }
    for (size_t pool = 0; pool < target->pool_count && symbol->size >= LEAST_POOL_ARRAY; pool++) {
        if (!(*taken >> pool & 1) && symbol->size == target->pools[pool].size) {
            *taken |= 1U << pool;
            return true;
        }
    }
    return false;
}

static bool is_supposed(const image_symbol *symbol, const supposition_list *supposed)
{
    bool found = false;
    for (size_t i = 0; i < supposed->count; i++) {
        found |= g_ascii_strcasecmp(supposed->items[i].name, symbol->name) == 0;
    }
    return found;
}

void image_match(firmware_image *image, GHashTable *recorded, const supposition_list *supposed,
                 const board *target)
{
    symbol_match *match = &image->match;
    printable_text pools = {""};
    unsigned taken = 0;
    *match = (symbol_match){.recorded = g_hash_table_size(recorded)};
    for (size_t i = 0; i < image->symbols.count; i++) {
        image_symbol *symbol = &image->symbols.items[i];
        const char *file = g_hash_table_lookup(recorded, symbol->name);
        if (file != NULL) {
            symbol->file = file;
            match->found += image_find(image, symbol->name) == symbol;
        } else if (image->sections.items[symbol->section].part != REGION_DATA ||
                   is_supposed(symbol, supposed)) {
            continue;
        } else if (takes_a_pool(symbol, target, &taken)) {
            symbol->is_pool = true;
            append_text(&pools, "%s%s", *pools.text != '\0' ? ", " : "", symbol->name);
        } else {
            match->unrecorded_bytes += symbol->size;
            if (symbol->size > match->largest_unrecorded_bytes) {
                match->largest_unrecorded = symbol->name;
                match->largest_unrecorded_bytes = symbol->size;
            }
        }
    }
    match->pools = *pools.text != '\0' ? g_intern_string(pools.text) : NULL;
}

static bool claims_by_name(const board_pool *memory, const char *section)
{
    g_autofree char *planned = format_text(PLANNED_SECTION "%s.", pool_identifier(memory).text);
    g_autofree char *patterns = g_strdelimit(g_strdup(memory->sections), ",", ' ');
    bool claims = g_str_has_prefix(section, planned);
    for (char *cursor = patterns, *pattern; (pattern = next_word(&cursor)) != NULL;) {
        claims |= fnmatch(pattern, section, 0) == 0;
    }
    return claims;
}

size_t image_memory_of(const image_section *section, const board *target)
{
    for (size_t memory = 0; memory < board_memory_count(target); memory++) {
        if (claims_by_name(board_memory(target, memory), section->name)) {
            return memory;
        }
    }
    for (size_t index = 0; index < target->pool_count; index++) {
        const board_pool *pool = &target->pools[index];
        const uint64_t bytes = MAX((uint64_t)pool->ram.value, pool->size);
        if (pool->address.from.basis != BASIS_ABSENT &&
            section->address - (uint64_t)pool->address.value < bytes) {
            return index;
        }
    }
    return board_home(target, section->part);
}

void image_move_homes(const firmware_image *image, board *target)
{
    for (size_t i = 0; i < image->sections.count; i++) {
        const image_section *section = &image->sections.items[i];
        const size_t memory = image_memory_of(section, target);
        if (section->part > REGION_DATA && memory < target->pool_count) {
            board_move_home(target, section->part, memory);
        }
    }
}
