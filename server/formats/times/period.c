#include "formats/times/period.h"

#include <time.h>

const char *period_name(size_t unit) {
    static const char *const names[PERIOD_COUNT] = {"minute", "hour", "day", "week", "month", "year"};
    return unit < PERIOD_COUNT ? names[unit] : NULL;
}

int64_t period_start(period_unit unit, int64_t tick) {
    if (unit < PERIOD_DAY) return tick * (unit == PERIOD_MINUTE ? MINUTE_SECONDS : HOUR_SECONDS);
    time_t midnight = tick * DAY_SECONDS;
    struct tm date;
    gmtime_r(&midnight, &date);
    const int days_in[PERIOD_COUNT] = {
        [PERIOD_WEEK] = (date.tm_wday + 6) % 7, [PERIOD_MONTH] = date.tm_mday - 1, [PERIOD_YEAR] = date.tm_yday};
    return (tick - days_in[unit]) * DAY_SECONDS;
}

printed_period period_text(period_unit unit, int64_t start) {
    printed_period printed;
    time_t moment = start;
    struct tm parts;
    strftime(printed.text, sizeof printed.text, unit < PERIOD_DAY ? "%Y-%m-%dT%H:%M" : "%Y-%m-%d",
             gmtime_r(&moment, &parts));
    return printed;
}
