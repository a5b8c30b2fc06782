/* Any small table gives a regression whose figures agree with each other, by every method, or a refusal. */
#include "fuzz/fuzz.h"

enum { MOST_ROWS = 40, BYTES_A_ROW = 5 };

/* The first byte picks the method, and each bit of the second a field. */
static void write_query(FILE *out, const uint8_t *data) {
    static const char *const methods[] = {
        "penalty=firth", "method=likelihood", "method=wald",  "penalty=firth&method=wald",
        "cluster=unit",  "weight=w",          "cluster=_row",
    };
    static const char *const fields[] = {
        "interactions=x:g", "interactions=b:x", "include=effects", "offset=o",
        "frequency=f",      "intercept=false",  "reference=g:c",   "level=0.5",
    };
    fprintf(out, "model=logistic&outcome=k&trials_column=n&features=x,g,b&%s", methods[data[0] % COUNT_OF(methods)]);
    for (size_t bit = 0; bit < COUNT_OF(fields); bit++)
        if (data[1] >> bit & 1) fprintf(out, "&%s", fields[bit]);
}

static void write_table(FILE *out, const uint8_t *data, size_t rows) {
    static const char *const exponents[] = {"", "", "", "", "e-3", "e2", "e9", "e40"};
    fputs("x,g,b,k,n,unit,w,o,f\n", out);
    for (const uint8_t *row = data; row < data + rows * BYTES_A_ROW; row += BYTES_A_ROW) {
        int trials = row[2] % 8 == 7 ? 1000 : row[2] % 4;
        fprintf(out, "%d%s,%c,%d,%d,%d,%d,%d,%d,%d\n", row[0] - 100, exponents[row[1] / 32], 'a' + row[1] % 6,
                row[1] / 8 % 2, row[2] / 8 % (trials + 1), trials, row[3] % 16, row[3] / 16, row[4] % 16 - 8,
                row[4] / 64);
    }
}

static double number_in(const cJSON *object, const char *name) {
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, name));
}

/* A collinear term has NaN for each, which fails no comparison here. */
static void check_term(const cJSON *term, double level) {
    double estimate = number_in(term, "estimate"), lower = number_in(term, "lower"), upper = number_in(term, "upper");
    bool test_keeps_zero = number_in(term, "p_value") > 1.001 * (1 - level);
    if (lower > estimate || upper < estimate || (test_keeps_zero && (lower > 0 || upper < 0))) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2 || size > 2 + MOST_ROWS * BYTES_A_ROW) return 0;
    char *query, *body;
    direct_call asked = {.content_type = "text/csv"};
    FILE *out = open_memstream(&query, &asked.query_length);
    write_query(out, data);
    fclose(out);
    out = open_memstream(&body, &asked.body_length);
    write_table(out, data + 2, (size - 2) / BYTES_A_ROW);
    fclose(out);
    asked.query = query;
    asked.body = body;

    char *text = checked_reply(asked);
    cJSON *reply = cJSON_Parse(text);
    const cJSON *term, *terms = cJSON_GetObjectItemCaseSensitive(reply, "coefficients");
    cJSON_ArrayForEach (term, terms) check_term(term, number_in(reply, "level"));
    cJSON_Delete(reply);
    free(text);
    free(body);
    free(query);
    return 0;
}
