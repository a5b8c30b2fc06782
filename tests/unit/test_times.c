/* Dates and times from text. Expected seconds are those of GNU date: `date -ud 2026-03-14 +%s`. */
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "formats/times/times.h"

#define MARCH_14 INT64_C(1773446400)
#define AT(hours, minutes, seconds) (MARCH_14 + INT64_C(3600) * (hours) + INT64_C(60) * (minutes) + (seconds))

static memory_budget budget = {.limit = 1 << 26};

static time_reader reader_for(const char *format, int32_t utc_offset) {
    time_reader reader = {.memory = arena_create(&budget), .utc_offset = utc_offset, .count = format != NULL};
    if (format) assert_null(time_format_compile(format, &reader.formats[0]));
    return reader;
}

/* What follows the cell would change its meaning, were it read. */
static time_verdict read_cell(time_reader *reader, const char *text, int64_t seconds[MOST_READINGS]) {
    char padded[256] = "";
    snprintf(padded, sizeof padded, "%s1:11 PM", text);
    return time_read(reader, padded, strlen(text), seconds);
}

static time_verdict read_alone(const char *format, const char *text, int32_t utc_offset, int64_t *seconds) {
    time_reader reader = reader_for(format, utc_offset);
    int64_t first[MOST_READINGS] = {0}, remembered[MOST_READINGS] = {0};
    time_verdict verdict = read_cell(&reader, text, first);
    assert_int_equal(read_cell(&reader, text, remembered), verdict);
    if (verdict == TIME_READ) assert_int_equal(first[0], remembered[0]);
    arena_destroy(reader.memory);
    *seconds = first[0];
    return verdict;
}

TEST(each_spelling_gives_its_time_in_any_zone_of_the_server) {
    static const struct {
        const char *format, *text;
        int64_t seconds;
        bool has_zone;
    } cases[] = {
        {NULL, "2026-03-14", MARCH_14, false},
        {NULL, "2026-03-14T09:05", AT(9, 5, 0), false},
        {NULL, "2026-03-14 09:05:07.123456789", AT(9, 5, 7), false},
        {NULL, "2026-03-14T09:05:07,5Z", AT(9, 5, 7), true},
        {NULL, "2026-03-14 09:05:07+01", AT(8, 5, 7), true},
        {NULL, "2026-03-14T23:05:07-03:30", AT(26, 35, 7), true},
        {NULL, "2026-03-14 09:05:07 +0545", AT(3, 20, 7), true},
        {NULL, "2026-03-14 09:05:07.25 UTC", AT(9, 5, 7), true},
        {NULL, "2026-03-14 09:05:07 +0000 UTC", AT(9, 5, 7), true},
        {NULL, "2026-03-14 09:05:07 GMT+0100", AT(8, 5, 7), true},
        {NULL, "2026/03/14 9:05:07 PM GMT+1", AT(20, 5, 7), true},
        {NULL, "2026/03/14 9:05:07 AM GMT+5:30", AT(3, 35, 7), true},
        {NULL, "2026-03-14 09:05:07.000 Z", AT(9, 5, 7), true},
        {NULL, "2026-03-14T23:59:60Z", AT(23, 59, 59), true},
        {NULL, "2026-03-13T24:00:00", MARCH_14, false},
        {NULL, "2026-03-14T09", AT(9, 0, 0), false},
        {NULL, "20260314T090507+0100", AT(8, 5, 7), true},
        {NULL, "2026-03", 1772323200, false},
        {NULL, "2026/03/14 9:05", AT(9, 5, 0), false},
        {NULL, "14.03.2026, 09:05", AT(9, 5, 0), false},
        {NULL, "14 MAR 2026", MARCH_14, false},
        {NULL, "March 14, 2026 12:05 am", AT(0, 5, 0), false},
        {NULL, "Mar 14, 2026, 12:05\u202fPM", AT(12, 5, 0), false},
        {NULL, "3/14/2026 1:05:07 PM", AT(13, 5, 7), false},
        {NULL, "3/3/2026 1:05:07", AT(1 - 11 * 24, 5, 7), false},
        {NULL, "14/3/2026  1:05", AT(1, 5, 0), false},
        {NULL, "1969-12-31T23:59:59", -1, false},
        {NULL, "2024-02-29", 1709164800, false},
        {"%d/%m/%y", "14/03/26 09:05", AT(9, 5, 0), false},
        {"%Y%m%d", "20260314", MARCH_14, false},
        {"%Y%m%d%H%M%S", "20260314090507", AT(9, 5, 7), false},
        {"%Y-%j", "2026-073", MARCH_14, false},
        {"%d/%b/%Y:%H:%M:%S %z", "14/Mar/2026:09:05:07 -0700", AT(16, 5, 7), true},
        {"%a %b %d %H:%M:%S %Z %Y", "Sat Mar 14 09:05:07 UTC 2026", AT(9, 5, 7), true},
        {"%Y:%m:%d %T", "2026:03:14 09:05:07", AT(9, 5, 7), false},
        {"%FT%H:%M:%S.%fZ", "2026-03-14T09:05:07.250Z", AT(9, 5, 7), true},
        {"%I:%M %p on %-d %B %Y", "9:05 PM on 14 March 2026", AT(21, 5, 0), false},
        {"%F %H:%M PST", "2026-03-14 09:05 PST", AT(9, 5, 0), false},
        {"%F %T %Z", "2026-03-14 09:05:07.123 CET", AT(9, 5, 7), false},
        {"%F %T %z %Z", "2026-03-14 09:05:07 +0100 CET", AT(8, 5, 7), true},
        {"%FT%T%z[%Z]", "2026-03-14T09:05:07+01:00[Europe/Paris]", AT(8, 5, 7), true},
        {"%a %b %d %Y %T %z (%Z)", "Sat Mar 14 2026 09:05:07 GMT+0100 (Central European Time)", AT(8, 5, 7), true},
        {"%a %b %d %r %Z %Y", "Sat Mar 14 09:05:07 PM EDT 2026", AT(21, 5, 7), false},
        {"%T %Z %b %d %Y", "09:05:07 UTC Mar 14 2026", AT(9, 5, 7), true},
        {"%d-%b-%y %I.%M.%S %p", "14-MAR-26 09.05.07 PM", AT(21, 5, 7), false},
    };
    setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", 1);
    tzset();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int32_t offset = 0; offset <= 7200; offset += 7200) {
            int64_t got, want = cases[i].seconds + (cases[i].has_zone ? offset : 0);
            if (read_alone(cases[i].format, cases[i].text, offset, &got) != TIME_READ || got != want)
                fail_msg("%s: got %lld, want %lld", cases[i].text, (long long)got, (long long)want);
        }
        if (!cases[i].format) assert_true(is_time(cases[i].text, strlen(cases[i].text)));
    }
}

TEST(what_could_be_misread_is_not_read) {
    static const char *const impossible[] = {"2026-02-29", "2026-04-31T09:00", "31.06.2026", "2/30/2026", "1900-02-29"};
    static const char *const unread[] = {
        "",
        "2026",
        "20260314",
        "3/14/26",
        "26-03-14",
        "14-03-2026",
        "03.14.2026",
        "13/13/2026",
        "2026-13-01",
        "2026-03-32",
        "2026-03-00",
        "0000-00-00",
        "0001-01-01",
        "09:05",
        ":",
        "2026-03-14T",
        "2026-03-1409:05",
        "2026-03-14 25:00",
        "2026-03-14 24:01",
        "2026-03-14 09:60",
        "2026-03-14 09:05:61",
        "2026-03-14 09:5",
        "2026-03-14 109:05",
        "2026-03-14 13:05 PM",
        "2026-03-14 09:05 CST",
        "2026-03-14 09:05+1",
        "2026-03-14 09:05+25",
        "2026-03-14 09:05:07.",
        "2026-03-14 09:05Z+01",
        "2026-03-14 09:05 +01:",
        "2026-W11",
        "14 Mär 2026",
    };
    int64_t seconds;
    for (size_t i = 0; i < COUNT_OF(impossible); i++)
        if (read_alone(NULL, impossible[i], 0, &seconds) != TIME_DOES_NOT_EXIST) fail_msg("%s", impossible[i]);
    for (size_t i = 0; i < COUNT_OF(unread); i++)
        if (read_alone(NULL, unread[i], 0, &seconds) == TIME_READ || is_time(unread[i], strlen(unread[i])))
            fail_msg("%s", unread[i]);
    assert_int_equal(read_alone("%d/%m/%Y", "14/03/26", 0, &seconds), TIME_OTHER_FORMAT);
    assert_int_equal(read_alone("%d/%m/%y", "14/03/2026", 0, &seconds), TIME_OTHER_FORMAT);
    assert_int_not_equal(read_alone("%Y-%j", "2026-366", 0, &seconds), TIME_READ);
}

TEST(formats_that_strptime_would_misread_are_refused) {
    static const char *const formats[] = {
        "%s",       "%G-W%V", "%Y-%W", "%b %d", "%Y-%d",      "%Y-%M-%d", "%Y-%m-%d %H%m", "%F %I",
        "%F %H %p", "%F %Z",  "%F%",   "%F%-",  "yyyy-mm-dd", "%a %Y %j", "%z %F %T",      "%F %T %T",
    };
    time_format compiled;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!time_format_compile(formats[i], &compiled)) fail_msg("%s", formats[i]);
}

/* The format that is left, "ambiguous" or "refused". */
static const char *format_of(const char *const *cells, size_t count, size_t start) {
    time_reader reader = reader_for(NULL, 0);
    int64_t seconds[MOST_READINGS];
    bool read = true;
    for (size_t i = 0; i < count && read; i++)
        read = read_cell(&reader, cells[(start + i) % count], seconds) == TIME_READ;
    arena_destroy(reader.memory);
    if (!read) return "refused";
    return reader.ambiguous ? "ambiguous" : reader.formats[reader.first].text;
}

TEST(a_column_has_one_format_whichever_row_comes_first) {
    static const struct {
        const char *cells[3], *format;
    } columns[] = {
        {{"3/4/2026", "3/14/2026", "5/4/2026 9:00"}, "%m/%d/%Y"},
        {{"3/4/2026", "14/3/2026", "1/1/2026"}, "%d/%m/%Y"},
        {{"1/1/2025", "1/1/2026", "2/2/2026"}, "%m/%d/%Y"},
        {{"3/4/2026", "1/1/2026", "5/4/2026"}, "ambiguous"},
        {{"3/4/2026", "14/3/2026", "3/14/2026"}, "refused"},
        {{"2026-03-14", "2026-03-14 09:00", "2026/03/14"}, "refused"},
        {{"2026-03-14", "2026-03", "2026-03-15"}, "refused"},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        for (size_t start = 0; start < 3; start++)
            assert_string_equal(format_of(columns[i].cells, 3, start), columns[i].format);
}

TEST(more_dates_than_are_remembered_read_back_from_strftime) {
    static const char *const formats[] = {"%FT%TZ", "%B %d, %Y %I:%M:%S %p"};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        time_reader reader = reader_for(NULL, 0);
        for (int run = 0; run < 20000; run++) {
            time_t moment = (time_t)test_below(&seed, 2000000000) - 500000000;
            struct tm parts;
            char text[64];
            int64_t seconds[MOST_READINGS];
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
            strftime(text, sizeof text, formats[i], gmtime_r(&moment, &parts));
            assert_int_equal(read_cell(&reader, text, seconds), TIME_READ);
            assert_int_equal(seconds[0], moment);
        }
        arena_destroy(reader.memory);
    }
}

TEST(the_fast_path_agrees_with_the_reader_whatever_one_byte_is) {
    static const char *const texts[] = {"2026-03-14T19:59:59Z", "2026-03-14 23:00:00.25Z", "2026-03-14 04:00:50"};
    time_reader reader = reader_for(NULL, -3600);
    int64_t fast, seconds[MOST_READINGS];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        size_t length = strlen(texts[i]);
        for (size_t change = 0; change < 256 * length; change++) {
            char text[CELL_READABLE] = "";
            memset(mempcpy(text, texts[i], length), 'Z', 1);
            if (change > 0) text[change / 256] = (char)(change % 256);
            time_verdict verdict = time_read(&reader, text, length, seconds);
            bool is_fast = time_recall_iso(&reader, text, length, &fast);
            if (is_fast ? verdict != TIME_READ || fast != seconds[0] : change == 0) fail_msg("%s", text);
        }
    }
    arena_destroy(reader.memory);
}

TEST(formats_are_suggested_for_other_spellings) {
    const char *formats[3];
    assert_int_equal(time_formats_for("03/04/26 9:00", strlen("03/04/26 9:00"), formats, 3), 2);
    assert_string_equal(formats[0], "%m/%d/%y");
    assert_string_equal(formats[1], "%d/%m/%y");
    assert_int_equal(time_formats_for("Monday", strlen("Monday"), formats, 3), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_gives_its_time_in_any_zone_of_the_server),
        cmocka_unit_test(what_could_be_misread_is_not_read),
        cmocka_unit_test(formats_that_strptime_would_misread_are_refused),
        cmocka_unit_test(a_column_has_one_format_whichever_row_comes_first),
        cmocka_unit_test(more_dates_than_are_remembered_read_back_from_strftime),
        cmocka_unit_test(the_fast_path_agrees_with_the_reader_whatever_one_byte_is),
        cmocka_unit_test(formats_are_suggested_for_other_spellings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
