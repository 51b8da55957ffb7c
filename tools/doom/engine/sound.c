/* No sound device, as in doomgeneric's default build. The game still caches its music. With
 * -mixsound, effects are also loaded and mixed, and the result is dropped. */
#include <stddef.h>

#include "i_sound.h"
#include "i_timer.h"
#include "idle.h"
#include "m_argv.h"
#include "m_misc.h"
#include "mixer.h"
#include "w_wad.h"

enum { NO_CHANNEL = -1 };

int snd_musicdevice = SNDDEVICE_SB;
int snd_pitchshift;

static bool is_mixing;

void I_InitSound(boolean use_sfx_prefix)
{
    is_mixing = M_ParmExists("-mixsound");
}

/* Negative if there is no such lump, as in a WAD whose sounds were cut. */
int I_GetSfxLumpNum(sfxinfo_t *sfxinfo)
{
    if (!is_mixing) {
        return 0;
    }
    char name[sizeof sfxinfo->name];
    M_snprintf(name, sizeof name, "ds%s", (sfxinfo->link != NULL ? sfxinfo->link : sfxinfo)->name);
    return W_CheckNumForName(name);
}

int I_StartSound(sfxinfo_t *sfxinfo, int channel, int vol, int sep, int pitch)
{
    if (!is_mixing || sfxinfo->lumpnum < 0 || channel >= MIXER_CHANNELS) {
        return NO_CHANNEL;
    }
    mixer_start(channel, sfxinfo->lumpnum);
    mixer_place(channel, vol, sep);
    return channel;
}

boolean I_SoundIsPlaying(int channel)
{
    return channel != NO_CHANNEL && mixer_is_playing(channel);
}

/* The game calls these two only for a channel that is playing. */
void I_UpdateSoundParams(int channel, int vol, int sep)
{
    mixer_place(channel, vol, sep);
}

void I_StopSound(int channel)
{
    mixer_stop(channel);
}

void I_UpdateSound(void)
{
    if (is_mixing) {
        mixer_play_until(I_GetTime());
    }
}

void *I_RegisterSong(void *data, int len)
{
    return NULL;
}

boolean I_MusicIsPlaying(void)
{
    return false;
}

IDLE(I_ShutdownSound, void)
IDLE(I_BindSoundVariables, void)
IDLE(I_PrecacheSounds, sfxinfo_t *sounds, int num_sounds)
IDLE(I_InitMusic, void)
IDLE(I_ShutdownMusic, void)
IDLE(I_SetOPLDriverVer, opl_driver_ver_t ver)
IDLE(I_SetMusicVolume, int volume)
IDLE(I_PlaySong, void *handle, boolean looping)
IDLE(I_PauseSong, void)
IDLE(I_ResumeSong, void)
IDLE(I_StopSong, void)
IDLE(I_UnRegisterSong, void *handle)
IDLE(I_OPL_DevMessages, char *result, size_t result_len)
