/* A time of day and its zone, as ISO 8601 and spreadsheets write them. strptime reads no fraction of a second, ignores
 * a zone's name, and would take most of the time of a request. */
#ifndef FORMATS_TIMES_CLOCK_H
#define FORMATS_TIMES_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

enum { MINUTE_SECONDS = 60, HOUR_SECONDS = 3600, DAY_SECONDS = 86400 };

typedef struct {
    int32_t seconds; /* since midnight */
    int32_t zone;    /* in seconds east of UTC */
    bool has_zone;
} clock_time;

/* Reads `9:30`, `09:30:15.250`, `9:30 PM`, `09:30Z`, `09:30 +0100`, `09:30 UTC` and the like. Gives their end, or NULL
 * if the text does not start with a time of day that exists. */
const char *clock_read(const char *text, const char *end, clock_time *out);

/* Reads `+01`, `-0330` or `+05:45` as seconds, and gives the end, or NULL. */
const char *zone_offset_read(const char *text, const char *end, int32_t *seconds);

#endif
