/* Plays a scenario and observes nothing: the baseline against which recording is timed. */
#include "probe/doom/observer.h"

void observe_start(void)
{
}

void observe_end_frame(void)
{
}

void observe_finish(void)
{
}
