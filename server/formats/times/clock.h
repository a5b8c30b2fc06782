/* A time of day and its zone, as ISO 8601 and spreadsheets write them. strptime reads no fraction of a second, ignores
 * a zone's name, and would take most of the time of a request. */
#ifndef FORMATS_TIMES_CLOCK_H
#define FORMATS_TIMES_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MINUTE_SECONDS = 60, HOUR_SECONDS = 3600, DAY_SECONDS = 86400 };

typedef struct {
    int32_t seconds; /* since midnight */
    int32_t zone;    /* in seconds east of UTC */
    bool has_zone;
} clock_time;

/* Reads `9:30`, `09:30:15.250`, `9:30 PM`, `09:30Z`, `09:30 +0100`, `09:30 UTC` and the like. Gives their end, or NULL
 * if the text does not start with a time of day that exists. */
const char *clock_read(const char *text, const char *end, clock_time *out);

/* The seconds of `09:30:15`, with all eight bytes taken at once; -1 for any other text, and for a leap second. */
static inline int32_t clock_of_eight(const char *text) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the constants are for the first byte lowest");
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    /* A digit becomes its value and a colon 0. The sum then sets the top bit of any byte above those of 29:59:59. */
    bytes ^= UINT64_C(0x30303a30303a3030);
    if ((bytes | (bytes + UINT64_C(0x767a7f767a7f767d))) & UINT64_C(0x8080808080808080)) return -1;
    uint64_t pairs = bytes * 10 + (bytes >> 8);
    int32_t hours = (uint8_t)pairs, minutes = (uint8_t)(pairs >> 24), seconds = (uint8_t)(pairs >> 48);
    return hours < 24 ? hours * HOUR_SECONDS + minutes * MINUTE_SECONDS + seconds : -1;
}

/* Reads `+1`, `-0330` or `+05:45` as seconds, and gives the end, or NULL. */
const char *zone_offset_read(const char *text, const char *end, int32_t *seconds);
/* The end of ` CET`, ` (Central European Time)` or `[Europe/Paris]`; `text` if none starts there. */
const char *zone_name_end(const char *text, const char *end);

#endif
