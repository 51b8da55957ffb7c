/* How an allocator that never returns NULL, as DOOM's, says that it has failed. */
#ifndef ZONEKIT_FIRMWARE_REFUSAL_H
#define ZONEKIT_FIRMWARE_REFUSAL_H

/* Abandons the call in progress. */
_Noreturn void subject_refuse(void);

#endif
