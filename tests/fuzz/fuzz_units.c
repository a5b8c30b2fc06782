/* Any small table of units, with weights and counts of any size, gives comparisons that agree with themselves or a
 * refusal, and the same reply when its rows are reversed. */
#include "fuzz/fuzz.h"

enum { MOST_ROWS = 30, BYTES_A_ROW = 4 };

/* The first byte picks the units and the method, and each bit of the second a field. */
static void write_query(FILE *out, const uint8_t *data) {
    static const char *const units[] = {"weight=w", "cluster=unit", "cluster=unit&weight=w",
                                        "cluster=_row&weight=w&pass_at=1"};
    static const char *const methods[] = {"exact",         "wilson", "wilson-cc",  "jeffreys",
                                          "agresti-coull", "mid-p",  "likelihood", "wald"};
    static const char *const fields[] = {"frequency=f", "margin=-0.1", "alternative=greater", "level=0.999999999999",
                                         "p0=0.3"};
    fprintf(out, "outcome=k&trials_column=n&group_by=g&baseline=a&%s&method=%s", units[data[0] % COUNT_OF(units)],
            methods[data[0] / COUNT_OF(units) % COUNT_OF(methods)]);
    for (size_t bit = 0; bit < COUNT_OF(fields); bit++)
        if (data[1] >> bit & 1) fprintf(out, "&%s", fields[bit]);
}

static void write_row(FILE *out, const uint8_t *row) {
    static const char *const exponents[] = {"", "", "e-3", "e9", "e17", "e98", "e-100", "e-300"};
    static const long long sizes[] = {1, 1, 2, 5, 40, 1000, 1000000, 1000000000000};
    long long trials = sizes[row[1] % 8],
              successes = row[1] & 8 ? trials * (row[1] / 16) / 15 : row[1] / 16 % (trials + 1);
    fprintf(out, "%c,%d,%lld,%lld,%d%s,%d\n", 'a' + row[0] % 3, row[0] / 32, successes, trials, row[2] % 32,
            exponents[row[2] / 32], row[3] % 8 == 7 ? 100 : row[3] % 4);
}

/* The first rows fix the order of the groups. */
static char *reply_to(direct_call asked, const uint8_t *rows, size_t count, bool reversed) {
    char *body;
    FILE *out = open_memstream(&body, &asked.body_length);
    fputs("g,unit,k,n,w,f\na,0,0,1,1,1\nb,0,1,1,1,1\nc,9,1,2,1,1\n", out);
    for (size_t i = 0; i < count; i++) write_row(out, rows + BYTES_A_ROW * (reversed ? count - 1 - i : i));
    fclose(out);
    asked.body = body;
    char *text = checked_reply(asked);
    free(body);
    return text;
}

static double number_in(const cJSON *object, const char *name) {
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, name));
}

static void check_comparison(const cJSON *comparison) {
    const cJSON *difference = cJSON_GetObjectItemCaseSensitive(comparison, "difference");
    double estimate = number_in(difference, "estimate"), p_value = number_in(comparison, "p_value");
    if (!(number_in(difference, "lower") <= estimate && estimate <= number_in(difference, "upper"))) abort();
    if (!(p_value >= 0 && p_value <= 1)) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2 || size > 2 + MOST_ROWS * BYTES_A_ROW) return 0;
    char *query;
    direct_call asked = {.content_type = "text/csv"};
    FILE *out = open_memstream(&query, &asked.query_length);
    write_query(out, data);
    fputs("&totals=false", out);
    fclose(out);
    asked.query = query;

    char *text = reply_to(asked, data + 2, (size - 2) / BYTES_A_ROW, false);
    char *reversed = reply_to(asked, data + 2, (size - 2) / BYTES_A_ROW, true);
    cJSON *reply = cJSON_Parse(text);
    const cJSON *comparison, *comparisons = cJSON_GetObjectItemCaseSensitive(reply, "comparisons");
    cJSON_ArrayForEach (comparison, comparisons) check_comparison(comparison);
    if (comparisons && strcmp(text, reversed) != 0) {
        fprintf(stderr, "got %s\nreversed %s\n", text, reversed);
        abort();
    }
    cJSON_Delete(reply);
    free(reversed);
    free(text);
    free(query);
    return 0;
}
