/* One format of dates and times. The date is read by strptime and timegm, once for each spelling, and the time of day
 * by clock.h. The server never sets a locale, so the names of months are English, and nothing here reads its zone. */
#ifndef FORMATS_TIMES_TIME_FORMAT_H
#define FORMATS_TIMES_TIME_FORMAT_H

#include "formats/rows/spellings.h"

enum { MAX_TIME_FORMAT = 64, MAX_TIME_TEXT = 96 }; /* bytes */

/* The first second of the year 1000, and of 10000, from 1970. strptime would take the 26 of 3/14/26 for a year. */
#define FIRST_TIME (-INT64_C(30610224000))
#define END_OF_TIME INT64_C(253402300800)

typedef struct {
    const char *text;
    char date[MAX_TIME_FORMAT + 1]; /* the text without its time of day, where that starts as %H:%M does */
    size_t colons_before_clock;
    bool has_clock, date_follows_clock;
    bool has_zone_name; /* which is passed over unless it is UTC, since one such as CST stands for several zones */
    bool date_has_time, date_has_zone; /* in some other form, such as %H%M, which is then left to strptime */
    spelling_map days;                 /* since 1970, for each spelling of `date` */
} time_format;

/* NULL, or what is wrong with a format that would not give one time. `text` must last. */
const char *time_format_compile(const char *text, time_format *out);

typedef enum { TIME_READ, TIME_OTHER_FORMAT, TIME_DOES_NOT_EXIST } time_verdict;

/* Gives seconds since 1970: on the clock at `utc_offset` for a time with a zone, and otherwise as written. A date may
 * have a time of day that the format does not mention. With `memory`, dates are remembered, and CELL_READABLE bytes
 * may be read from the start of the text. */
time_verdict time_format_read(time_format *format, arena *memory, const char *text, size_t length, int32_t utc_offset,
                              int64_t *seconds);

#endif
