/* Counts instructions on QEMU's mps2-an386 under `emulate --count`, where an instruction
 * takes 128 ns and the timers tick every 40 ns, so that rounding gives the exact count. */
#ifndef ZONEKIT_FIRMWARE_INSTRUCTIONS_H
#define ZONEKIT_FIRMWARE_INSTRUCTIONS_H

#include <stdint.h>

enum { NS_PER_INSTRUCTION = 128, NS_PER_TICK = 40, SYSTICK_MASK = 0xffffff };

typedef struct down_counter {
    uint32_t control;
    uint32_t reload;
    uint32_t value;
} down_counter;

/* Marks a function that counts a call, so that no work of its caller's drifts into it. */
#define COUNTED __attribute__((noinline, used))

#define SYSTICK ((volatile down_counter *)0xe000e010)

static inline void systick_start(void)
{
    SYSTICK->reload = SYSTICK_MASK;
    SYSTICK->value = 0;
    SYSTICK->control = 5; /* on, from the processor's clock */
}

/* The barriers keep the surrounding loads and stores on their side of the reading. */
static inline uint32_t systick_read(void)
{
    __asm__ volatile("" ::: "memory");
    const uint32_t value = SYSTICK->value;
    __asm__ volatile("" ::: "memory");
    return value;
}

static inline uint64_t ticks_to_instructions(uint64_t ticks)
{
    return (ticks * NS_PER_TICK + NS_PER_INSTRUCTION / 2) / NS_PER_INSTRUCTION;
}

/* The instructions strictly between two readings, which SysTick limits to five million. */
static inline uint32_t instructions_between(uint32_t before, uint32_t after)
{
    return (uint32_t)ticks_to_instructions((before - after) & SYSTICK_MASK) - 1;
}

#endif
