/* For the devices that this engine does not have. */
#ifndef ZONEKIT_DOOM_ENGINE_IDLE_H
#define ZONEKIT_DOOM_ENGINE_IDLE_H

/* Declares and defines an entry point that does nothing. */
#define IDLE(name, ...)                                                                            \
    void name(__VA_ARGS__);                                                                        \
    void name(__VA_ARGS__)                                                                         \
    {                                                                                              \
    }

#endif
