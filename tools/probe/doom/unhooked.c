/* Plays a scenario and observes nothing: the baseline against which recording is timed. */
#include "probe/doom/port.h"

void hook_start(void)
{
}

void hook_end_frame(void)
{
}

void hook_finish(void)
{
}
