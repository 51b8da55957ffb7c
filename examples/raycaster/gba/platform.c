/* The game on a Game Boy Advance. Buttons A and B, held at power-on, choose the memory plan:
 * they are its two bits. */
#include "platform.h"

#include <string.h>

#include "art.h"
#include "game.h"
#include "gba/status.h"
#include "memory.h"

#define REGISTER(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define DISPLAY_CONTROL REGISTER(0x000)
#define SCAN_LINE REGISTER(0x006)
#define BACKGROUND_STEP_X REGISTER(0x020)
#define BACKGROUND_STEP_Y REGISTER(0x026)
#define LOW_TIMER REGISTER(0x108)
#define LOW_TIMER_CONTROL REGISTER(0x10a)
#define HIGH_TIMER REGISTER(0x10c)
#define HIGH_TIMER_CONTROL REGISTER(0x10e)
#define KEYS_RELEASED REGISTER(0x130)
#define WAIT_CONTROL REGISTER(0x204)

enum { MODE_5_BITMAP = 0x405, HALF_A_PIXEL = 0x80, FIRST_BLANK_LINE = 160 };
enum { TIMER_ON = 0x80, TIMER_CASCADE = 0x04, KEYS_A_AND_B = 3 };
enum { FAST_ROM_WITH_PREFETCH = 0x4014 };
enum { EWRAM_ADDRESS = 0x02000000, VRAM_POOL_ADDRESS = 0x0600a000 };

static volatile game_status status __attribute__((section(".status")));
static uint32_t work_start;

static uint32_t cycles_now(void)
{
    for (;;) {
        const uint32_t high = HIGH_TIMER;
        const uint32_t low = LOW_TIMER;
        if (high == HIGH_TIMER) {
            return high << 16 | low;
        }
    }
}

static unsigned keys_held(void)
{
    return ~(unsigned)KEYS_RELEASED;
}

unsigned platform_buttons(void)
{
    return keys_held() & (BUTTON_FORWARD | BUTTON_LEFT | BUTTON_RIGHT);
}

void platform_wait_for_vertical_blank(void)
{
    status.busy_cycles += cycles_now() - work_start;
    while (SCAN_LINE != FIRST_BLANK_LINE - 1) {
    }
    while (SCAN_LINE != FIRST_BLANK_LINE) {
    }
    work_start = cycles_now();
}

void platform_show(const pixel *frame)
{
    const uint32_t upkeep_cycles = cycles_now() - work_start;
    if (upkeep_cycles > status.worst_upkeep_cycles) {
        status.worst_upkeep_cycles = upkeep_cycles;
    }
    pixel *row = (pixel *)FRONT_PAGE_ADDRESS;
    for (int y = 0; y < SCREEN_HEIGHT; y++, row += FRONT_PAGE_WIDTH, frame += SCREEN_WIDTH) {
        memcpy(row, frame, sizeof(pixel[SCREEN_WIDTH]));
    }
    status.loads = art_loads();
    status.frames++;
}

static _Noreturn void stop(game_state state)
{
    status.state = state;
    for (;;) {
    }
}

void platform_fail(const char *cause)
{
    status.cause = (uint32_t)(uintptr_t)cause;
    stop(GAME_FAILED);
}

int main(void)
{
    static _Alignas(8) uint8_t iwram[IWRAM_POOL_SIZE];
    WAIT_CONTROL = FAST_ROM_WITH_PREFETCH;
    DISPLAY_CONTROL = MODE_5_BITMAP;
    BACKGROUND_STEP_X = HALF_A_PIXEL;
    BACKGROUND_STEP_Y = HALF_A_PIXEL;
    HIGH_TIMER_CONTROL = TIMER_ON | TIMER_CASCADE;
    LOW_TIMER_CONTROL = TIMER_ON;
    memory_start(iwram, (void *)EWRAM_ADDRESS, (void *)VRAM_POOL_ADDRESS,
                 (memory_plan)(keys_held() & KEYS_A_AND_B));
    game_play();
    status.busy_cycles += cycles_now() - work_start;
    stop(GAME_OVER);
}
