#include "formats/times/clock.h"

#include <stddef.h>
#include <string.h>

static bool is_digit(const char *at, const char *end) { return at < end && (unsigned)(*at - '0') < 10; }

/* Their value, or -1 unless there are two. */
static int two_digits(const char *at, const char *end) {
    return is_digit(at + 1, end) && is_digit(at, end) ? (at[0] - '0') * 10 + (at[1] - '0') : -1;
}

static bool starts_with(const char *at, const char *end, const char *word, size_t length) {
    return (size_t)(end - at) >= length && memcmp(at, word, length) == 0;
}

/* Unicode's locale data put a narrow no-break space before AM and PM. */
static const char *after_space(const char *at, const char *end) {
    if (at < end && *at == ' ') return at + 1;
    return starts_with(at, end, "\u202f", 3) ? at + 3 : at;
}

const char *zone_offset_read(const char *text, const char *end, int32_t *seconds) {
    if (end - text < 2 || (*text != '+' && *text != '-') || !is_digit(text + 1, end)) return NULL;
    const char *at = text + 2;
    int hours = text[1] - '0', minutes = 0;
    if (is_digit(at, end)) hours = 10 * hours + (*at++ - '0');
    if (is_digit(at, end) || starts_with(at, end, ":", 1)) {
        at += *at == ':';
        minutes = two_digits(at, end);
        at += minutes < 0 ? 0 : 2;
    }
    if (hours > 18 || minutes < 0 || minutes > 59) return NULL;
    *seconds = (*text == '-' ? -1 : 1) * (hours * HOUR_SECONDS + minutes * MINUTE_SECONDS);
    return at;
}

static const char *after_utc(const char *at, const char *end) {
    const char *name = after_space(at, end);
    return starts_with(name, end, "UTC", 3) || starts_with(name, end, "GMT", 3) ? name + 3 : at;
}

/* JavaScript writes `GMT+0100`, Google Forms `GMT+1`, and Go `+0000 UTC`. A bare `+1` may be a cell cut short. */
static const char *read_zone(const char *text, const char *end, clock_time *out) {
    const char *at = after_utc(text, end), *sign = after_space(at, end);
    bool may_be_offset = at != text || (end - sign > 2 && is_digit(sign + 2, end));
    const char *offset_end = may_be_offset ? zone_offset_read(sign, end, &out->zone) : NULL;
    if (offset_end) at = out->zone == 0 ? after_utc(offset_end, end) : offset_end;
    out->has_zone = at != text;
    return at;
}

/* Moves `hours` to the clock of 24 if AM or PM follows. NULL if they are not from 1 to 12. */
static const char *read_half_of_day(const char *text, const char *end, int *hours) {
    const char *at = after_space(text, end);
    if (end - at < 2 || (at[1] | ' ') != 'm' || ((at[0] | ' ') != 'a' && (at[0] | ' ') != 'p')) return text;
    if (*hours < 1 || *hours > 12) return NULL;
    *hours = *hours % 12 + ((at[0] | ' ') == 'p' ? 12 : 0);
    return at + 2;
}

const char *zone_name_end(const char *text, const char *end) {
    const char *name = after_space(text, end), *at = name;
    if (name < end && (*name == '(' || *name == '[')) {
        at = memchr(name, *name == '(' ? ')' : ']', (size_t)(end - name));
        return at ? at + 1 : text;
    }
    while (at < end && *at >= 'A' && *at <= 'Z') at++;
    return at > name ? at : text;
}

const char *clock_read(const char *text, const char *end, clock_time *out) {
    if (!is_digit(text, end)) return NULL;
    const char *at = text + 1;
    int hours = *text - '0', seconds = 0;
    if (is_digit(at, end)) hours = 10 * hours + (*at++ - '0');
    int minutes = end - at >= 3 && *at == ':' ? two_digits(at + 1, end) : -1;
    if (minutes < 0 || minutes > 59) return NULL;
    at += 3;
    if (end - at >= 3 && *at == ':') {
        seconds = two_digits(at + 1, end);
        if (seconds < 0 || seconds > 60) return NULL;
        at += 3;
        if (end - at >= 2 && (*at == '.' || *at == ',') && is_digit(at + 1, end))
            for (at += 2; is_digit(at, end);) at++;
    }
    *out = (clock_time){0};
    const char *letter = after_space(at, end);
    if (letter < end && (*letter | ' ') == 'z') {
        out->has_zone = true;
        at = letter + 1;
    } else if (at < end) {
        at = read_half_of_day(at, end, &hours);
        if (!at) return NULL;
        at = read_zone(at, end, out);
    }
    /* A leap second belongs to its minute, and 24:00 is the midnight that ends a day. */
    out->seconds = hours * HOUR_SECONDS + minutes * MINUTE_SECONDS + (seconds == 60 ? 59 : seconds);
    return out->seconds <= DAY_SECONDS ? at : NULL;
}
