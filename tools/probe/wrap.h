/* The linker's --wrap=NAME sends calls from other files to __wrap_NAME, and makes the original
 * __real_NAME. The build lists the names. */
#ifndef ZONEKIT_PROBE_WRAP_H
#define ZONEKIT_PROBE_WRAP_H

#define REAL(name) __real_##name

/* Declares the original, and starts the definition of what replaces it. */
#define WRAP(result, name, ...)                                                                    \
    result __real_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__)

#endif
