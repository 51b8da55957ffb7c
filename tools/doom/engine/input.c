/* The port's keys. There is no mouse or joystick. */
#include "doomgeneric.h"

#include "d_event.h"
#include "i_input.h"
#include "i_joystick.h"
#include "i_video.h"
#include "idle.h"

int usemouse;
int vanilla_keyboard_mapping = 1;
unsigned int joywait;
float mouse_acceleration = 1.0F;
int mouse_threshold;

void I_StartTic(void)
{
    int pressed;
    unsigned char key;
    while (DG_GetKey(&pressed, &key)) {
        event_t event = {pressed ? ev_keydown : ev_keyup, key, key, key, 0, 0};
        D_PostEvent(&event);
    }
}

IDLE(I_BindInputVariables, void)
IDLE(I_StartTextInput, int x1, int y1, int x2, int y2)
IDLE(I_StopTextInput, void)
IDLE(I_InitJoystick, void)
IDLE(I_BindJoystickVariables, void)
