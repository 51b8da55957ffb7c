/* Words: all that the library stores in a pool, where a narrower store might be lost. Records hold
 * addresses as words too, so that ZONE_LAYOUT_32 only has to narrow one type. */
#ifndef ZONEKIT_LIB_WORDS_H
#define ZONEKIT_LIB_WORDS_H

#include "zonekit/zone.h"

#if defined(ZONE_DEBUG_PURGE) && !defined(ZONE_DEBUG)
#define ZONE_DEBUG
#endif

#ifdef ZONE_NO_CACHE
#define WITH_CACHE 0
#else
#define WITH_CACHE 1
#endif

/* ZONE_HOT is for the few instructions of the commonest calls. ZONE_COLD code is kept small. */
#ifdef __GNUC__
#define ZONE_HOT static inline __attribute__((always_inline))
#define ZONE_APART __attribute__((noinline))
#else
#define ZONE_HOT static inline
#define ZONE_APART
#endif
#if defined(__GNUC__) && !defined(ZONE_ON_RECORD) /* the tools want it fast instead */
#define ZONE_COLD __attribute__((cold, noinline))
#else
#define ZONE_COLD
#endif

#define ZONE_STATIC_ASSERT(name, condition) typedef char zonekit_##name[(condition) ? 1 : -1]

/* For the library's own invariants. A caller's mistake is reported as an error instead. */
#if defined(ZONE_DEBUG) && defined(__GNUC__)
#define ZONE_ASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define ZONE_ASSERT(condition) ((void)0)
#endif

#ifdef ZONE_ASAN
#define ZONE_RECORD_ACCESS static inline __attribute__((no_sanitize_address))
#else
#define ZONE_RECORD_ACCESS ZONE_HOT
#endif

/* The tools define these, to count the work of each call: its accesses to records, and its steps.
 * A step stands for about 40 instructions of a Cortex-M4 that touch no record. */
#ifndef ZONE_ON_RECORD
#define ZONE_ON_RECORD(word, is_store) ((void)0)
#define ZONE_ON_STEPS(count) ((void)0)
#endif

#define WORD_BYTES ((zone_word)sizeof(zone_word))
#define WORD_MAX (~(zone_word)0)

ZONE_HOT zone_word address_of(const void *pointer)
{
    return (zone_word)(uintptr_t)pointer;
}

ZONE_HOT void *pointer_to(zone_word address)
{
    return (void *)(uintptr_t)address;
}

ZONE_RECORD_ACCESS zone_word load(const zone_word *word)
{
    ZONE_ON_RECORD(word, false);
    return *word;
}

/* Volatile, or the compiler might narrow the store, or turn a loop of them into memset(). */
ZONE_RECORD_ACCESS void store(zone_word *word, zone_word value)
{
    ZONE_ON_RECORD(word, true);
    *(volatile zone_word *)word = value;
}

/* For a payload, which is no record. */
ZONE_RECORD_ACCESS void copy_word(zone_word *to, const zone_word *from)
{
    *(volatile zone_word *)to = *from;
}

static inline zone_word lesser(zone_word a, zone_word b)
{
    return a < b ? a : b;
}

#if defined(__GNUC__) &&                                                                           \
    (defined(__i386__) || defined(__x86_64__) || defined(__riscv_zbb) || defined(__XTENSA__) ||    \
     defined(__aarch64__) ||                                                                       \
     (defined(__ARM_FEATURE_CLZ) && (!defined(__thumb__) || defined(__thumb2__))))
ZONE_HOT unsigned highest_bit(uint32_t value)
{
    return 31U - (unsigned)__builtin_clz(value);
}

ZONE_HOT unsigned lowest_bit(uint32_t value)
{
    return (unsigned)__builtin_ctz(value);
}
#else
/* Without the instruction, the builtin would call a helper in the compiler's library. */
static inline unsigned highest_bit(uint32_t value)
{
    unsigned bit = 0;
    for (unsigned step = 16; step != 0; step >>= 1) {
        if (value >> step) {
            value >>= step;
            bit += step;
        }
    }
    return bit;
}

static inline unsigned lowest_bit(uint32_t value)
{
    return highest_bit(value & (0U - value));
}
#endif

#endif
