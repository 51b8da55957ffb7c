/* An element of the page that holds JSON, deflated and in Base64, so that no name can end the
 * element or open a comment. */
#ifndef ZONEKIT_PAGE_DATA_ELEMENT_H
#define ZONEKIT_PAGE_DATA_ELEMENT_H

#include <stdio.h>

/* A stream for the JSON, which is never held whole. Closing it writes the element to `page`. */
FILE *open_data_element(FILE *page);

#endif
