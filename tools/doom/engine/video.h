/* What the bundled engine's display needs before the game starts. */
#ifndef ZONEKIT_ENGINE_VIDEO_H
#define ZONEKIT_ENGINE_VIDEO_H

/* Takes DG_ScreenBuffer from malloc(), if the command line has -screen WxH. */
void video_allocate_screen(void);

#endif
