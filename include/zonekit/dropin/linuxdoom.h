/* The drop-in for linuxdoom, as in PureDOOM and doom_riscv. The whole of its z_zone.c becomes:
 *
 *     #include "i_system.h"
 *     #include "z_zone.h"
 *     #include <zonekit/dropin/linuxdoom.h>
 *
 * The macro of z_zone.h reads a header that blocks no longer have, so it becomes:
 *
 *     #define Z_ChangeTag(p, t) Z_ChangeTag2(p, t)
 *
 * SPDX-License-Identifier: MIT */
#ifndef ZONEKIT_DROPIN_LINUXDOOM_H
#define ZONEKIT_DROPIN_LINUXDOOM_H

#include "zonekit/dropin/renumber.h"

/* PureDOOM has no stdio, and no call of the dumps. */
#if defined(EOF) && !defined(DOOM_SAMPLERATE)
#include "zonekit/dropin/dump.h"
#endif

#include <stdarg.h>

DROPIN_REQUIRE_TAGS(linuxdoom, 50, 100, 101);

/* Stops the build if the macro is as it was. */
#define memblock_t the_Z_ChangeTag_of_z_zone_h_must_only_call_Z_ChangeTag2
static inline void dropin_check_macro(void *block)
{
    Z_ChangeTag(block, PU_STATIC);
}
#undef memblock_t

/* Writes backwards from `end`, and returns the first character. */
static const char *dropin_decimal(int number, char *end)
{
    unsigned rest = number < 0 ? 0U - (unsigned)number : (unsigned)number;
    *end = '\0';
    do {
        *--end = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest != 0);
    if (number < 0) {
        *--end = '-';
    }
    return end;
}

/* PureDOOM's I_Error() takes no format, so the message is put together here. */
static void dropin_stop_with_text(const char *format, ...)
{
    char text[160];
    size_t length = 0;
    va_list arguments;
    va_start(arguments, format);
    for (; *format != '\0'; format++) {
        char scratch[sizeof "-2147483648"] = {*format};
        const char *part = scratch;
        if (*format == '%') {
            part = *++format == 's'
                       ? va_arg(arguments, const char *)
                       : dropin_decimal(va_arg(arguments, int), &scratch[sizeof scratch - 1]);
        }
        while (*part != '\0' && length < sizeof text - 1) {
            text[length++] = *part++;
        }
    }
    va_end(arguments);
    text[length] = '\0';
    I_Error(text);
}

static inline dropin_family dropin_this_family(void)
{
    /* The fourth static tag is PU_DAVE, which some ports have dropped. */
    static const uint8_t tags[ZONE_TAG_MAX + 1] = {0,        PU_STATIC,  PU_SOUND,      PU_MUSIC, 4,
                                                   PU_LEVEL, PU_LEVSPEC, PU_PURGELEVEL, PU_CACHE};
    const dropin_family family = {dropin_stop_with_text, I_ZoneBase, &zone_doom_policy, false,
                                  tags};
    return family;
}

void *Z_Malloc(int size, int tag, void *owner)
{
    return dropin_allocate((size_t)size, dropin_tag(tag), owner);
}

void Z_Free(void *block)
{
    dropin_free(block);
}

void Z_FreeTags(int low, int high)
{
    dropin_free_tags(low, high);
}

void Z_ChangeTag2(void *block, int tag)
{
    dropin_change_tag(block, tag);
}

int Z_FreeMemory(void)
{
    return dropin_available_bytes(ZONE_ALL_POOLS);
}

#endif
