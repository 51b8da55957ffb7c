#include "zonereplay/sim/image.h"

#include <gelf.h>
#include <string.h>

#include "common/support/lines.h"
#include "common/support/text.h"

/* Tables of constructors are marked as writable, but only a loader writes them. */
static region region_of(const GElf_Shdr *header, const char *name, bool has_objects)
{
    if (g_str_has_prefix(name, PLANNED_SECTION)) {
        const char *const what = strrchr(name, '.');
        return strcmp(what, ".pool") == 0    ? REGION_ZONE
               : strcmp(what, ".heap") == 0  ? REGION_HEAP
               : strcmp(what, ".stack") == 0 ? REGION_STACK
                                             : REGION_DATA;
    }
    if (header->sh_flags & SHF_EXECINSTR) {
        return REGION_CODE;
    }
    if (!has_objects && (strstr(name, "heap") != NULL || strstr(name, "stack") != NULL)) {
        return strstr(name, "heap") != NULL ? REGION_HEAP : REGION_STACK;
    }
    const bool is_data = header->sh_type == SHT_PROGBITS || header->sh_type == SHT_NOBITS;
    return is_data && (header->sh_flags & SHF_WRITE) ? REGION_DATA : REGION_CONSTANTS;
}

/* Until its section is kept, a symbol has the file's index of it. */
static void read_symbols(firmware_image *image, Elf *elf, Elf_Scn *table, size_t link,
                         bool *has_objects, size_t count)
{
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym entry;
    for (int i = 0; data != NULL && gelf_getsym(data, i, &entry) != NULL; i++) {
        const char *name = elf_strptr(elf, link, entry.st_name);
        if (GELF_ST_TYPE(entry.st_info) == STT_OBJECT && entry.st_size > 0 && name != NULL &&
            entry.st_shndx < count) {
            has_objects[entry.st_shndx] = true;
            ARRAY_PUSH(&image->symbols, (image_symbol){symbol_stem(name), "", entry.st_shndx,
                                                       entry.st_value, .size = entry.st_size});
        }
    }
}

/* `kept` has the index in the image, from 1, of each of the file's sections. */
static void keep_symbols(firmware_image *image, const size_t *kept)
{
    size_t count = 0;
    for (size_t i = 0; i < image->symbols.count; i++) {
        image_symbol symbol = image->symbols.items[i];
        if (kept[symbol.section] != 0) {
            symbol.section = kept[symbol.section] - 1;
            image->symbols.items[count] = symbol;
            count += image->sections.items[symbol.section].part <= REGION_DATA;
        }
    }
    image->symbols.count = count;
}

static Elf_Scn *symbol_table(Elf *elf, GElf_Shdr *header)
{
    Elf_Scn *section = elf_nextscn(elf, NULL);
    while (section != NULL &&
           (gelf_getshdr(section, header) == NULL || header->sh_type != SHT_SYMTAB)) {
        section = elf_nextscn(elf, section);
    }
    return section;
}

static bool read_sections(firmware_image *image, Elf *elf, failure *why)
{
    size_t count = 0;
    size_t names = 0;
    GElf_Shdr header;
    if (elf_getshdrnum(elf, &count) != 0 || elf_getshdrstrndx(elf, &names) != 0) {
        return fail(why, "%s", elf_errmsg(-1));
    }
    Elf_Scn *table = symbol_table(elf, &header);
    if (table == NULL) {
        return fail(why, elf_nextscn(elf, NULL) == NULL
                             ? "it has no sections, so it may be cut short"
                             : "it has no symbols: give the file as it was before stripping");
    }
    g_autofree size_t *kept = allocate(count + 1, sizeof *kept);
    g_autofree bool *has_objects = allocate(count + 1, sizeof *has_objects);
    read_symbols(image, elf, table, header.sh_link, has_objects, count);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;) {
        const char *name =
            gelf_getshdr(section, &header) != NULL ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name == NULL) {
            return fail(why, "a section is damaged: %s", elf_errmsg(-1));
        }
        if ((header.sh_flags & SHF_ALLOC) && header.sh_size > 0) {
            ARRAY_PUSH(&image->sections,
                       (image_section){g_intern_string(name), header.sh_addr, header.sh_size,
                                       region_of(&header, name, has_objects[elf_ndxscn(section)]),
                                       header.sh_type == SHT_NOBITS});
            kept[elf_ndxscn(section)] = image->sections.count;
        }
    }
    keep_symbols(image, kept);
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
