/* The periods of the calendar, on times in seconds since 1970. */
#ifndef FORMATS_TIMES_PERIOD_H
#define FORMATS_TIMES_PERIOD_H

#include <stddef.h>
#include <stdint.h>

#include "formats/times/clock.h"

typedef enum {
    PERIOD_MINUTE,
    PERIOD_HOUR,
    PERIOD_DAY,
    PERIOD_WEEK,
    PERIOD_MONTH,
    PERIOD_YEAR,
    PERIOD_COUNT
} period_unit;

/* NULL from PERIOD_COUNT up. */
const char *period_name(size_t unit);

static inline int64_t floor_quotient(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

/* The number of the time's minute or hour, or for any longer period of its day. Times with one tick share a period. */
static inline int64_t period_tick(period_unit unit, int64_t seconds) {
    if (unit == PERIOD_MINUTE) return floor_quotient(seconds, MINUTE_SECONDS);
    return unit == PERIOD_HOUR ? floor_quotient(seconds, HOUR_SECONDS) : floor_quotient(seconds, DAY_SECONDS);
}

/* Of the period that holds the tick. A week starts on Monday. */
int64_t period_start(period_unit unit, int64_t tick);

/* 2026-03-14, or 2026-03-14T09:00 for a period under a day. */
typedef struct {
    char text[32];
} printed_period;
printed_period period_text(period_unit unit, int64_t start);

#endif
