/* No sound device, as in doomgeneric's default build. The game still caches its music. */
#include <stddef.h>

#include "i_sound.h"
#include "idle.h"

int snd_musicdevice = SNDDEVICE_SB;
int snd_pitchshift;

int I_GetSfxLumpNum(sfxinfo_t *sfxinfo)
{
    return 0;
}

int I_StartSound(sfxinfo_t *sfxinfo, int channel, int vol, int sep, int pitch)
{
    return 0;
}

boolean I_SoundIsPlaying(int channel)
{
    return false;
}

void *I_RegisterSong(void *data, int len)
{
    return NULL;
}

boolean I_MusicIsPlaying(void)
{
    return false;
}

IDLE(I_InitSound, boolean use_sfx_prefix)
IDLE(I_ShutdownSound, void)
IDLE(I_BindSoundVariables, void)
IDLE(I_PrecacheSounds, sfxinfo_t *sounds, int num_sounds)
IDLE(I_UpdateSound, void)
IDLE(I_UpdateSoundParams, int channel, int vol, int sep)
IDLE(I_StopSound, int channel)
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
