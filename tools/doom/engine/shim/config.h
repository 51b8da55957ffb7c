/* What Chocolate Doom's own build would generate. */
#ifndef ZONEKIT_SHIM_CONFIG_H
#define ZONEKIT_SHIM_CONFIG_H

#define PACKAGE_NAME "Chocolate Doom"
#define PACKAGE_TARNAME "chocolate-doom"
#define PACKAGE_STRING "Chocolate Doom, headless"
#define PROGRAM_PREFIX "chocolate-"
#define HAVE_DECL_STRCASECMP 1
#define HAVE_DECL_STRNCASECMP 1

#endif
