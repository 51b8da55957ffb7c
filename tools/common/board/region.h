/* The parts of a program that lie outside its zone, which a trace records and a board places. */
#ifndef ZONEKIT_BOARD_REGION_H
#define ZONEKIT_BOARD_REGION_H

typedef enum region {
    REGION_CODE,
    REGION_CONSTANTS,
    REGION_DATA, /* static objects that can be written, initialised or not */
    REGION_HEAP, /* of malloc() */
    REGION_STACK,
    REGIONS,
    REGION_ZONE = REGIONS /* where a value may also stand for what is none of those */
} region;

enum { WRITTEN_REGIONS = 1 << REGION_DATA | 1 << REGION_HEAP | 1 << REGION_STACK };

#endif
