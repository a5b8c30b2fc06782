/* The dates and times of a column. Its first cell picks the formats that could be meant, and each later one rules out
 * those that it does not fit. Only 3/4/2026 fits two, so whatever the order of the rows, the same one is left. */
#ifndef FORMATS_TIMES_TIMES_H
#define FORMATS_TIMES_TIMES_H

#include "formats/times/time_format.h"

enum { MOST_READINGS = 2 };

/* Set `memory` and `utc_offset`, and zero the rest. For a stated format, compile it as formats[0], and set `count`. */
typedef struct {
    arena *memory;
    int32_t utc_offset; /* in seconds */
    time_format formats[MOST_READINGS];
    size_t first, count; /* of the formats that are left */
    bool ambiguous;      /* those have given some cell two meanings */
} time_reader;

/* Gives the time by each of `formats`; one that is ruled out gets that of the other. The text is trimmed, and
 * CELL_READABLE bytes may be read from its start. */
time_verdict time_read(time_reader *self, const char *text, size_t length, int64_t seconds[MOST_READINGS]);

/* Whether the trimmed text is a date, with or without a time of day, in a format that need not be stated. A plain
 * number is not. It takes up to a few microseconds. */
bool is_time(const char *text, size_t length);

/* Common formats that read the text, likeliest first, to suggest as `time_format`. Gives how many. */
size_t time_formats_for(const char *text, size_t length, const char **formats, size_t most);

#endif
