/* The parts of a call site as zonetrace names it: "function (file.c:12)". */
#ifndef ZONEKIT_SIM_SITE_H
#define ZONEKIT_SIM_SITE_H

#include <string.h>

#include "trace/trace.h"

typedef struct site_part {
    char text[TRACE_TEXT_MAX + 1];
} site_part;

static inline site_part site_part_of(const char *start, const char *end)
{
    site_part part = {""};
    memcpy(part.text, start, (size_t)(end - start));
    return part;
}

/* These two give "" for a name of any other form. */
static inline site_part site_function(const char *site)
{
    const char *const bracket = strstr(site, " (");
    return site_part_of(site, bracket != NULL ? bracket : site);
}

static inline site_part site_file(const char *site)
{
    const char *const bracket = strstr(site, " (");
    const char *const colon = bracket != NULL ? strrchr(bracket, ':') : NULL;
    return colon != NULL ? site_part_of(bracket + 2, colon) : site_part_of(site, site);
}

#endif
