#include "zonetrace/launch/code_scan.h"

#include <stdlib.h>
#include <string.h>

/* What the probe's flags add to the code: room at a function's start, and at each counted access a
 * call or its inline form, with the spills that it causes. The last two are averages. */
enum { ENTRY_BYTES = 5, CALLED_COUNT_BYTES = 15, INLINE_COUNT_BYTES = 44 };

/* Of 32-bit x86. */
enum { OPCODE_CALL = 0xe8, OPCODE_PUSH = 0x68, SIB_STACK_TOP = 0x24, WIDEST_SCALAR = 8 };

static int compare_with_object(const void *key, const void *item)
{
    const uint32_t address = *(const uint32_t *)key;
    const wire_static *place = item;
    return address < place->start ? -1 : address - place->start >= place->size;
}

/* Takes any four bytes for an address if the byte before them allows that. Decoding the
 * instructions would only find fewer. */
static void note_operand(const code_scan *scan, uint8_t before, uint32_t address)
{
    const bool is_absolute = (before & 0xc7) == 0x05 || (before & 0xfc) == 0xa0;
    const bool is_argument = before == OPCODE_PUSH || before == SIB_STACK_TOP;
    static_symbol *it =
        (is_absolute || is_argument) && scan->static_count > 0
            ? bsearch(&address, scan->statics, scan->static_count, sizeof *it, compare_with_object)
            : NULL;
    if (it != NULL && is_argument) {
        it->is_passed = true;
    } else if (it != NULL) {
        const uint32_t reach = MIN(address - it->place.start + WIDEST_SCALAR, it->place.size);
        it->direct_reach = MAX(it->direct_reach, reach);
    }
}

uint32_t scan_code(const code_scan *scan, const wire_function *function, const uint8_t *code)
{
    uint32_t added = ENTRY_BYTES;
    for (uint32_t at = 1; at + sizeof(uint32_t) <= function->size; at++) {
        uint32_t operand;
        memcpy(&operand, code + at, sizeof operand);
        const uint32_t target = function->start + at + (uint32_t)sizeof operand + operand;
        if (code[at - 1] == OPCODE_CALL &&
            g_hash_table_contains(scan->callbacks, GUINT_TO_POINTER(target))) {
            added += CALLED_COUNT_BYTES;
        } else if (operand == scan->counter_table) {
            added += INLINE_COUNT_BYTES;
        } else {
            note_operand(scan, code[at - 1], operand);
        }
    }
    return function->size - MIN(added, function->size);
}
