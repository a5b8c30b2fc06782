#include "formats/times/time_format.h"

#include <time.h>

#include "base/sizes.h"
#include "formats/times/clock.h"

/* The length of a date, without what sets it off from the time of day that follows. */
static size_t without_separator(const char *text, size_t length) {
    if (length > 1 && ((text[length - 1] | ' ') == 't' || text[length - 1] == ':')) return length - 1;
    while (length > 0 && text[length - 1] == ' ') length--;
    return length > 0 && text[length - 1] == ',' ? length - 1 : length;
}

/* ---- Formats ---- */

static const char *after_any(const char *at, const char *const *words) {
    for (; *words; words++)
        if (strncmp(at, *words, strlen(*words)) == 0) return at + strlen(*words);
    return at;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The end of the part of a format that clock_read can stand in for; `at` if none starts there. */
static const char *after_clock(const char *at) {
    const char *end = after_any(at, WORDS("%H:%M", "%-H:%M", "%k:%M", "%I:%M", "%-I:%M", "%l:%M", "%T", "%R", "%r"));
    if (end == at) return at;
    end = after_any(after_any(end, WORDS(":%S")), WORDS(".%f", ",%f"));
    end = after_any(end, WORDS("%p", " %p"));
    end = after_any(end, WORDS("Z", "%Z", " %Z", " UTC", " GMT"));
    return after_any(after_any(end, WORDS("%z", " %z", "%:z", " %:z")), WORDS(" %Z", " (%Z)", "[%Z]"));
}

enum { YEAR = 1, MONTH = 2, DAY = 4, WEEKDAY = 8 };
enum { HOUR = 16, HOUR_OF_12 = 32, HALF_OF_DAY = 64, MINUTE = 128, ZONE = 256 };

/* The conversions that give what they say. strptime reads and then ignores weeks, and %j beside a weekday, and takes
 * %s in the server's own zone. */
static const struct {
    const char *letters;
    unsigned parts;
} conversions[] = {
    {"Yy", YEAR},
    {"mbBh", MONTH},
    {"de", DAY},
    {"j", MONTH | DAY | WEEKDAY},
    {"FD", YEAR | MONTH | DAY},
    {"Hk", HOUR},
    {"Il", HOUR_OF_12},
    {"p", HALF_OF_DAY},
    {"MS", MINUTE},
    {"z", ZONE},
    {"aA", WEEKDAY},
    {"nt%", 0},
};

/* False for a conversion that is not in that table, or that gives a part a second time. */
static bool parts_of(const char *format, unsigned *parts) {
    *parts = 0;
    for (const char *at = strchr(format, '%'); at; at = strchr(at + 1, '%')) {
        at += at[1] == '-' ? 2 : 1;
        size_t row = 0;
        while (row < COUNT_OF(conversions) && !(*at && strchr(conversions[row].letters, *at))) row++;
        if (row == COUNT_OF(conversions) || (*parts & conversions[row].parts & ~(unsigned)MINUTE)) return false;
        *parts |= conversions[row].parts;
    }
    return true;
}

const char *time_format_compile(const char *text, time_format *out) {
    if (strlen(text) > MAX_TIME_FORMAT) return "is over 64 bytes long";
    const char *clock = text;
    while (*clock && after_clock(clock) == clock) clock += clock[0] == '%' && clock[1] ? 2 : 1;
    const char *rest = after_clock(clock);
    *out = (time_format){.text = text, .has_clock = *clock != '\0', .date_follows_clock = *rest != '\0'};
    out->has_zone_name = strstr(clock, "%Z") != NULL;
    for (const char *at = text; at < clock; at++) out->colons_before_clock += *at == ':';
    size_t before = out->has_clock ? without_separator(text, (size_t)(clock - text)) : strlen(text);
    memcpy(mempcpy(out->date, text, before), rest, strlen(rest) + 1);

    if (strstr(text, "%U") || strstr(text, "%V") || strstr(text, "%W"))
        return "has a week, which strptime does not turn into a date. Write a date in each week and send period=week, "
               "or write the weeks as plain numbers, such as 202611";
    unsigned parts;
    if (!parts_of(out->date, &parts))
        return "repeats a part, or has a conversion that is not read. Those read are %Y %y %m %b %B %d %e %j %F %D %a "
               "%A %H %I %M %S %p %T %R %z, and after %H:%M:%S also .%f and %Z";
    if (!parts) return "has no conversion. Give seconds, milliseconds, or a format such as %d/%m/%Y";
    if (!(parts & YEAR))
        return "has no year, which is %Y or %y. Without one, January cannot be put after December, so add it to each "
               "row";
    if ((parts & DAY) && !(parts & MONTH)) return "has a day but no month, which is %m or %b";
    if ((parts & MINUTE) && !(parts & (HOUR | HOUR_OF_12))) return "has %M or %S but no hour; a month is %m";
    if (!(parts & HOUR_OF_12) != !(parts & HALF_OF_DAY)) return "must have both %I and %p, or neither";
    out->date_has_time = parts & ~(unsigned)(YEAR | MONTH | DAY | WEEKDAY);
    out->date_has_zone = parts & ZONE;
    return out->date_has_time && out->has_clock ? "has a part of its time of day apart from the rest" : NULL;
}

/* ---- Cells ---- */

static bool parse(const time_format *format, const char *text, size_t length, struct tm *parts) {
    char copy[MAX_TIME_TEXT + 1];
    *(char *)mempcpy(copy, text, length) = '\0';
    *parts = (struct tm){.tm_mday = 1};
    return strptime(copy, format->date, parts) == copy + length;
}

/* Since 1970. timegm turns 30 February into a day of March. */
static time_verdict day_of(const struct tm *parts, int32_t *day) {
    struct tm normal = {.tm_year = parts->tm_year, .tm_mon = parts->tm_mon, .tm_mday = parts->tm_mday};
    int64_t midnight = timegm(&normal);
    *day = (int32_t)(midnight / DAY_SECONDS);
    if (midnight < FIRST_TIME) return TIME_OTHER_FORMAT;
    return normal.tm_mday == parts->tm_mday && normal.tm_mon == parts->tm_mon ? TIME_READ : TIME_DOES_NOT_EXIST;
}

static time_verdict read_date(time_format *format, arena *memory, const char *text, size_t length, int32_t *day) {
    cell spelled = {.text = text, .length = (uint32_t)length, .form = CELL_BARE};
    if (memory && spelling_recall(&format->days, &spelled, day)) return TIME_READ;
    struct tm parts;
    time_verdict verdict = parse(format, text, length, &parts) ? day_of(&parts, day) : TIME_OTHER_FORMAT;
    if (memory && verdict == TIME_READ) spelling_note(&format->days, memory, &spelled, *day);
    return verdict;
}

/* Such texts do not repeat, so a day is remembered by the numbers of its date. */
static time_verdict read_date_with_time(time_format *format, arena *memory, const char *text, size_t length,
                                        int32_t *day, clock_time *clock) {
    struct tm parts;
    if (!parse(format, text, length, &parts)) return TIME_OTHER_FORMAT;
    clock->seconds =
        parts.tm_hour * HOUR_SECONDS + parts.tm_min * MINUTE_SECONDS + (parts.tm_sec > 59 ? 59 : parts.tm_sec);
    clock->zone = (int32_t)parts.tm_gmtoff;
    const int numbers[CELL_READABLE / sizeof(int)] = {parts.tm_year, parts.tm_mon, parts.tm_mday};
    cell date = {.text = (const char *)numbers, .length = 3 * sizeof *numbers, .form = CELL_BARE};
    if (memory && spelling_recall(&format->days, &date, day)) return TIME_READ;
    time_verdict verdict = day_of(&parts, day);
    if (memory && verdict == TIME_READ) spelling_note(&format->days, memory, &date, *day);
    return verdict;
}

/* Where the hour begins, which is the one or two digits before the clock's first colon; NULL if there is none. */
static const char *find_clock(const time_format *format, const char *text, const char *end) {
    const char *colon = memchr(text, ':', (size_t)(end - text));
    for (size_t i = 0; colon && i < format->colons_before_clock; i++)
        colon = memchr(colon + 1, ':', (size_t)(end - colon - 1));
    if (!colon || colon == text) return NULL;
    return colon - text >= 2 && (unsigned)(colon[-2] - '0') < 10 ? colon - 2 : colon - 1;
}

time_verdict time_format_read(time_format *format, arena *memory, const char *text, size_t length, int32_t utc_offset,
                              int64_t *seconds) {
    if (length > MAX_TIME_TEXT) return TIME_OTHER_FORMAT;
    const char *end = text + length, *hour = format->date_has_time ? NULL : find_clock(format, text, end);
    clock_time clock = {.has_zone = format->date_has_zone};
    char joined[MAX_TIME_TEXT + CELL_READABLE];
    if (hour) {
        const char *rest = clock_read(hour, end, &clock);
        if (rest && format->has_zone_name && !(clock.has_zone && rest[-1] >= 'A')) rest = zone_name_end(rest, end);
        length = without_separator(text, (size_t)(hour - text));
        bool is_set_off = text + length < hour || format->has_clock;
        if (!rest || !is_set_off || (rest < end && !format->date_follows_clock)) return TIME_OTHER_FORMAT;
        if (rest < end) {
            memset(mempcpy(mempcpy(joined, text, length), rest, (size_t)(end - rest)), 0, CELL_READABLE);
            length += (size_t)(end - rest);
            text = joined;
        }
    }
    int32_t day;
    time_verdict verdict = format->date_has_time ? read_date_with_time(format, memory, text, length, &day, &clock)
                                                 : read_date(format, memory, text, length, &day);
    if (verdict == TIME_READ)
        *seconds = (int64_t)day * DAY_SECONDS + clock.seconds + (clock.has_zone ? utc_offset - clock.zone : 0);
    return verdict;
}
