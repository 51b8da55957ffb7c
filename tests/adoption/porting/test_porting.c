/* Runs the porting guide's examples against a stand-in for the Spresense and its engine. */
#include "../../lib/core/testing.h"
#include "../../lib/host/engine.h"

#include <arch/chip/gnssram.h>
#include <zonekit/doom.h>

/* As in examples.h, which also declares some of engine.h. */
void set_up_spresense_zone(void);
void set_up_sensedoom_zone(void);
void I_GetSecondaryZone(unsigned char **base, int *size);

enum { MAIN_BYTES = 589824, GNSS_BYTES = 654988 };

static unsigned char main_ram[MAIN_BYTES];
static unsigned char gnss_ram[GNSS_BYTES];
static bool gnss_in_use;
static size_t gnss_free_bytes;

void up_gnssram_initialize(void)
{
    gnss_free_bytes = gnss_in_use ? 0 : sizeof gnss_ram;
}

void *up_gnssram_malloc(size_t size)
{
    const bool fits = size <= gnss_free_bytes;
    gnss_free_bytes = 0;
    return fits ? gnss_ram : NULL;
}

unsigned char *I_ZoneBase(int *size)
{
    *size = MAIN_BYTES;
    return main_ram;
}

void I_GetSecondaryZone(unsigned char **base, int *size)
{
    *size = GNSS_BYTES;
    *base = gnss_ram;
}

void I_Error(const char *format, ...)
{
    fail_msg("I_Error: %s", format);
}

static void assert_both_rams_serve(void)
{
    int main_free = 0;
    int gnss_free = 0;
    Z_Init();
    assert_int_equal(Z_ZoneSize(), MAIN_BYTES + GNSS_BYTES);
    Z_Malloc(500000, PU_STATIC, NULL);
    assert_in_range((uintptr_t)Z_Malloc(600000, PU_LEVEL, NULL) - (uintptr_t)gnss_ram, 0,
                    GNSS_BYTES - 600000);
    Z_Upkeep();
    Z_GetFreeMemory(&main_free, &gnss_free);
    assert_in_range(main_free, 85000, MAIN_BYTES - 500000);
    assert_in_range(gnss_free, 50000, GNSS_BYTES - 600000);
}

TEST(the_spresense_example_uses_both_rams)
{
    set_up_spresense_zone();
    assert_both_rams_serve();
}

TEST(the_spresense_example_does_without_gnss_ram)
{
    gnss_in_use = true;
    set_up_spresense_zone();
    Z_Init();
    assert_int_equal(Z_ZoneSize(), MAIN_BYTES);
}

TEST(the_sensedoom_example_uses_both_rams)
{
    set_up_sensedoom_zone();
    assert_both_rams_serve();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_spresense_example_uses_both_rams),
        cmocka_unit_test(the_spresense_example_does_without_gnss_ram),
        cmocka_unit_test(the_sensedoom_example_uses_both_rams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
