#include "mixer.h"

#include <stddef.h>

#include "i_timer.h"
#include "w_wad.h"
#include "z_zone.h"

/* The output is a DMA buffer's worth of stereo, filled several times in a tic. */
enum { OUTPUT_RATE = 11025, BUFFERS_IN_A_TIC = 9 };
enum { BUFFER_FRAMES = OUTPUT_RATE / TICRATE / BUFFERS_IN_A_TIC };

/* A lump starts with its format, rate and number of samples, in 2, 2 and 4 bytes. */
enum { HEADER_BYTES = 8, PCM_FORMAT = 3, SILENCE = 128 };
enum { FRACTION_BITS = 8, FULL_SEPARATION = 254 };

typedef struct voice {
    const uint8_t *samples; /* NULL if the channel is idle */
    uint32_t position;      /* this and the next two are in samples, with a fraction */
    uint32_t end;
    uint16_t step;
    uint8_t gain[2];
    int lump;
} voice;

static voice voices[MIXER_CHANNELS];
static int mixed_tic;

/* Volatile, as no device is there to read it. */
static volatile int16_t output[BUFFER_FRAMES][2];

static uint32_t read_little_endian(const uint8_t *bytes, size_t count)
{
    uint32_t number = 0;
    while (count-- != 0) {
        number = number << 8 | bytes[count];
    }
    return number;
}

/* The samples of a lump that some channel has pinned, or NULL. */
static const uint8_t *samples_in_use(int lump)
{
    for (const voice *it = voices; it != voices + MIXER_CHANNELS; it++) {
        if (it->samples != NULL && it->lump == lump) {
            return it->samples;
        }
    }
    return NULL;
}

bool mixer_is_playing(int channel)
{
    return voices[channel].samples != NULL;
}

void mixer_stop(int channel)
{
    voice *const it = &voices[channel];
    if (it->samples != NULL) {
        it->samples = NULL;
        if (samples_in_use(it->lump) == NULL) {
            W_ReleaseLumpNum(it->lump);
        }
    }
}

void mixer_start(int channel, int lump)
{
    mixer_stop(channel);
    const int size = W_LumpLength(lump);
    if (size <= HEADER_BYTES) {
        return;
    }
    /* The zone counts no pins, so a lump is pinned once for all its channels. */
    const uint8_t *const shared = samples_in_use(lump);
    const uint8_t *const header =
        shared != NULL ? shared - HEADER_BYTES : W_CacheLumpNum(lump, PU_SOUND);
    const uint32_t stated = read_little_endian(header + 4, 4);
    const uint32_t present = (uint32_t)size - HEADER_BYTES;
    voice *const it = &voices[channel];
    it->samples = header + HEADER_BYTES;
    it->lump = lump;
    it->position = 0;
    it->end = (stated < present ? stated : present) << FRACTION_BITS;
    it->step = (uint16_t)((read_little_endian(header + 2, 2) << FRACTION_BITS) / OUTPUT_RATE);
    if (read_little_endian(header, 2) != PCM_FORMAT || it->step == 0) {
        mixer_stop(channel);
    }
}

void mixer_place(int channel, int volume, int separation)
{
    voices[channel].gain[0] = (uint8_t)(volume * (FULL_SEPARATION - separation) / FULL_SEPARATION);
    voices[channel].gain[1] = (uint8_t)(volume * separation / FULL_SEPARATION);
}

static void fill_buffer(void)
{
    int32_t sums[BUFFER_FRAMES][2] = {{0}};
    for (int channel = 0; channel < MIXER_CHANNELS; channel++) {
        voice *const it = &voices[channel];
        if (it->samples == NULL) {
            continue;
        }
        for (size_t frame = 0; frame < BUFFER_FRAMES && it->position < it->end; frame++) {
            const int sample = it->samples[it->position >> FRACTION_BITS] - SILENCE;
            sums[frame][0] += sample * it->gain[0];
            sums[frame][1] += sample * it->gain[1];
            it->position += it->step;
        }
        if (it->position >= it->end) {
            mixer_stop(channel);
        }
    }
    /* Eight channels at full volume are four times too loud for 16 bits. */
    for (size_t frame = 0; frame < BUFFER_FRAMES; frame++) {
        output[frame][0] = (int16_t)(sums[frame][0] / 4);
        output[frame][1] = (int16_t)(sums[frame][1] / 4);
    }
}

void mixer_play_until(int tic)
{
    for (; mixed_tic < tic; mixed_tic++) {
        for (int i = 0; i < BUFFERS_IN_A_TIC; i++) {
            fill_buffer();
        }
    }
}
