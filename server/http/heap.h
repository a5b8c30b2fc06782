/* Tunes glibc's allocator. Memory that a request frees stays with the process, so that the next one causes no page
 * faults, and goes back to the system within a few seconds. Without this, a regression of 100,000 rows takes a
 * third longer. */
#ifndef HTTP_HEAP_H
#define HTTP_HEAP_H

#include "http/options.h"

void heap_configure(const http_options *options);
/* For a thread that has just used memory for a request. It costs next to nothing. */
void heap_note_use(void);
/* For one thread, every so often. */
void heap_sweep(double now);

#endif
