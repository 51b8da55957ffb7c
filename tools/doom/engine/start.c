/* Start-up and settings. The bundled engine reads and writes no configuration file. */
#include <stddef.h>

#include "doomgeneric.h"
#include "video.h"

#include "i_glob.h"
#include "m_argv.h"
#include "m_config.h"
#include "m_misc.h"

void D_DoomMain(void);
void D_RunFrame(void);

extern int screenblocks;
extern int show_diskicon;
extern int show_endoom;

const char *configdir = "";

void doomgeneric_Create(int argc, char **argv)
{
    myargc = argc;
    myargv = argv;
    video_allocate_screen();
    DG_Init();
    D_DoomMain();
}

void doomgeneric_Tick(void)
{
    D_RunFrame();
}

/* doomgeneric's defaults. A border around the view, or the disk icon, would pin more memory. */
void M_LoadDefaults(void)
{
    screenblocks = 10;
    show_diskicon = 0;
    show_endoom = 0;
}

/* Saved games go to the working folder. */
char *M_GetSaveGameDir(const char *iwadname)
{
    return M_StringDuplicate("");
}

/* Nothing is loaded unasked, so no folder is ever listed. */
char *M_GetAutoloadDir(const char *iwadname)
{
    return NULL;
}

glob_t *I_StartMultiGlob(const char *directory, int flags, const char *glob, ...)
{
    return NULL;
}

const char *I_NextGlob(glob_t *glob)
{
    return NULL;
}

void I_EndGlob(glob_t *glob)
{
}

void M_SaveDefaults(void)
{
}

void M_SetConfigDir(const char *dir)
{
}

void M_SetConfigFilenames(const char *main_config, const char *extra_config)
{
}

void M_BindIntVariable(const char *name, int *variable)
{
}

void M_BindStringVariable(const char *name, char **variable)
{
}
