/* No sound device, as in doomgeneric's default build. The game still caches its music. */
#include <stddef.h>

#include "i_sound.h"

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

void I_InitSound(boolean use_sfx_prefix)
{
}

void I_ShutdownSound(void)
{
}

void I_BindSoundVariables(void)
{
}

void I_PrecacheSounds(sfxinfo_t *sounds, int num_sounds)
{
}

void I_UpdateSound(void)
{
}

void I_UpdateSoundParams(int channel, int vol, int sep)
{
}

void I_StopSound(int channel)
{
}

void I_InitMusic(void)
{
}

void I_ShutdownMusic(void)
{
}

void I_SetOPLDriverVer(opl_driver_ver_t ver)
{
}

void I_SetMusicVolume(int volume)
{
}

void I_PlaySong(void *handle, boolean looping)
{
}

void I_PauseSong(void)
{
}

void I_ResumeSong(void)
{
}

void I_StopSong(void)
{
}

void I_UnRegisterSong(void *handle)
{
}

void I_OPL_DevMessages(char *result, size_t result_len)
{
}
