/* Any column of times, in any format, gives the same periods when its rows are reversed, or is refused both ways. The
 * first byte of an input picks the fields, its first line is the time_format, and each further line is a cell. */
#include "fuzz/fuzz.h"

enum { MOST_LINES = 40 };

typedef struct {
    const uint8_t *text;
    size_t length;
} line;

static char *reply_to(direct_call asked, const line *cells, size_t count, bool reversed) {
    char *body;
    FILE *out = open_memstream(&body, &asked.body_length);
    fputs("t,u,y\n", out);
    for (size_t i = 0; i < count; i++) {
        size_t row = reversed ? count - 1 - i : i;
        fputc('"', out);
        for (size_t j = 0; j < cells[row].length; j++)
            fputc(cells[row].text[j] == '"' ? '\'' : cells[row].text[j], out);
        fprintf(out, "\",%zu,%d\n", row / 2, row % 3 == 0);
    }
    fclose(out);
    asked.body = body;
    char *text = checked_reply(asked);
    free(body);
    return text;
}

static void write_query(FILE *out, uint8_t choice, line format) {
    static const char *const periods[] = {"minute", "hour", "day", "day", "week", "month", "year", "day"};
    static const char *const fields[] = {"utc_offset=-09:30", "na=NA,1970-01-01,-1", "cluster=u&reduce=any",
                                         "decimal=comma"};
    fprintf(out, "outcome=y&time=t&header=true&delimiter=comma&period=%s", periods[choice % COUNT_OF(periods)]);
    for (size_t bit = 0; bit < COUNT_OF(fields); bit++)
        if (choice / COUNT_OF(periods) >> bit & 1) fprintf(out, "&%s", fields[bit]);
    fputs("&time_format=", out);
    for (size_t i = 0; i < format.length; i++) fputc(format.text[i] == '&' ? '%' : format.text[i], out);
}

/* The reply up to `table`, whose list of missing values may be in the rows' order; nothing for a refusal. */
static size_t length_of_figures(const char *reply) {
    const char *table = strstr(reply, "\"periods\":[") ? strstr(reply, "\"table\":{") : NULL;
    return table ? (size_t)(table - reply) : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) return 0;
    line lines[MOST_LINES];
    size_t count = 0;
    for (size_t at = 1; at < size && count < MOST_LINES; at += lines[count++].length + 1) {
        const uint8_t *end = memchr(data + at, '\n', size - at);
        lines[count] = (line){data + at, end ? (size_t)(end - data) - at : size - at};
    }
    char *query;
    direct_call asked = {.target = &fit_endpoint, .content_type = "text/csv"};
    FILE *out = open_memstream(&query, &asked.query_length);
    write_query(out, data[0], lines[0]);
    fclose(out);
    asked.query = query;

    char *text = reply_to(asked, lines + 1, count - 1, false), *reversed = reply_to(asked, lines + 1, count - 1, true);
    size_t length = length_of_figures(text);
    if (length != length_of_figures(reversed) || memcmp(text, reversed, length) != 0) {
        fprintf(stderr, "got %s\nreversed %s\n", text, reversed);
        abort();
    }
    free(reversed);
    free(text);
    free(query);
    return 0;
}
