/* What the porting guide's examples define, and what they use of the engine. */
#ifndef ZONEKIT_EXAMPLES_H
#define ZONEKIT_EXAMPLES_H

void set_up_zone(void);
void set_up_spresense_zone(void);
void set_up_sensedoom_zone(void);

/* A port has these from z_zone.h and i_system.h. */
void Z_Init(void);
unsigned char *I_ZoneBase(int *size);
void I_GetSecondaryZone(unsigned char **base, int *size);

#endif
