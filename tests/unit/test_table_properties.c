/* Seeded tables, from the body to the reply: every format, kernel and way of cutting gives the counts that the table
 * was made with, or the same refusal. */
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/direct_call.h"

/* Enough rows for most cuts to fall beyond the first look at a body. */
enum { TABLES = 6, ROWS = 9000, ARMS = 5, COLUMNS = 5, UNUSED = COLUMNS - 1 };

static const char *const names[COLUMNS] = {"arm", "site", "n", "y", "note"};
static const char *const arms[ARMS] = {"control", "B", "a label of over sixteen bytes", "\u00e9t\u00e9", "x, \"y\""};

typedef struct {
    const char *cells[ROWS][COLUMNS]; /* NULL for a missing value */
    double successes[ARMS], trials[ARMS];
} table;

static const char *pick(uint64_t *seed, const char *const *texts, size_t count) {
    return texts[test_below(seed, count)];
}

static void make_table(table *made, uint64_t *seed, bool by_frequency) {
    static const char *const sites[] = {"in", "in", "out", NULL}, *const counts[] = {"0", "1", "2", "3"};
    static const char *const outcomes[] = {"1", "0", "TRUE", "no", "Yes", "0.0", NULL};
    static const char *const notes[] = {"", "Totally", "{\"y\": 1}", "two\nlines, and \\", NULL};
    memset(made, 0, sizeof *made);
    for (size_t row = 0; row < ROWS; row++) {
        size_t arm = row < ARMS ? row : test_below(seed, ARMS), outcome = test_below(seed, COUNT_OF(outcomes));
        size_t count = row < ARMS ? 1 : test_below(seed, COUNT_OF(counts));
        const char *site = row < ARMS ? "in" : pick(seed, sites, COUNT_OF(sites));
        memcpy(made->cells[row],
               (const char *[]){arms[arm], site, counts[count], outcomes[outcome], pick(seed, notes, COUNT_OF(notes))},
               sizeof *made->cells);
        if (!outcomes[outcome] || !site || strcmp(site, "in") != 0) continue;
        made->trials[arm] += by_frequency ? (double)count : 1;
        made->successes[arm] += outcome % 2 != 0 ? 0 : by_frequency ? (double)count : 1;
    }
}

/* ---- Formats ---- */

static void put_csv_cell(FILE *out, const char *text) {
    bool quoted = text && strpbrk(text, ",\"\n");
    if (quoted) fputc('"', out);
    for (; text && *text; text++) fprintf(out, *text == '"' ? "\"\"" : "%c", *text);
    if (quoted) fputc('"', out);
}

static void put_json_cell(FILE *out, const char *text) {
    cJSON *value = !text                          ? cJSON_CreateNull()
                   : *text >= '0' && *text <= '9' ? cJSON_CreateRaw(text)
                                                  : cJSON_CreateString(text);
    char *printed = cJSON_PrintUnformatted(value);
    fputs(printed, out);
    cJSON_free(printed);
    cJSON_Delete(value);
}

static void put_csv(FILE *out, const table *made, size_t columns) {
    for (size_t row = 0; row <= ROWS; row++) {
        for (size_t i = 0; i < columns; i++) {
            put_csv_cell(out, row == 0 ? names[i] : made->cells[row - 1][i]);
            fputs(i + 1 < columns ? "," : "\r\n", out);
        }
    }
}

static void put_records(FILE *out, const table *made, size_t columns, const char *between) {
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t i = 0; i < columns; i++) {
            fprintf(out, "%s\"%s\": ", i > 0 ? ", " : "{", names[i]);
            put_json_cell(out, made->cells[row][i]);
        }
        fprintf(out, "}%s", row + 1 < ROWS ? between : "");
    }
}

static void put_lines(FILE *out, const table *made, size_t columns) { put_records(out, made, columns, "\n"); }

static void put_array(FILE *out, const table *made, size_t columns) {
    fputs("[", out);
    put_records(out, made, columns, ",");
    fputs("]", out);
}

static void put_held_records(FILE *out, const table *made, size_t columns) {
    fputs("{\"data\": ", out);
    put_array(out, made, columns);
    fputs("}", out);
}

static void put_columns(FILE *out, const table *made, size_t columns) {
    for (size_t i = 0; i < columns; i++) {
        fprintf(out, "%s\"%s\": [", i > 0 ? "], " : "{\"data\": {", names[i]);
        for (size_t row = 0; row < ROWS; row++) {
            if (row > 0) fputc(',', out);
            put_json_cell(out, made->cells[row][i]);
        }
    }
    fputs("]}}", out);
}

typedef struct {
    void (*put)(FILE *out, const table *made, size_t columns);
    const char *content_type;
} format;
static const format formats[] = {{put_csv, "text/csv"}, {put_lines, "application/jsonl"}, {put_lines, NULL},
                                 {put_array, NULL},     {put_held_records, NULL},         {put_columns, NULL}};

static direct_call call_for(const format *kind, const table *made, size_t columns, const char *query) {
    direct_call asked = {.content_type = kind->content_type, .query = query, .query_length = strlen(query)};
    char *body;
    FILE *out = open_memstream(&body, &asked.body_length);
    kind->put(out, made, columns);
    fclose(out);
    asked.body = body;
    return asked;
}

/* ---- Properties ---- */

static void expect_reply(direct_call asked, const char *want) {
    char *got = call_directly(asked);
    assert_string_equal(got, want);
    free(got);
}

static void expect_any_kernel_and_cut(direct_call asked, const char *want, uint64_t *seed) {
    static const size_t longest_pieces[] = {40, 700, 5000, 150000};
    for (size_t rank = 0; (asked.kernel = kernel_at(rank)); rank++) {
        asked.longest_piece = longest_pieces[test_below(seed, COUNT_OF(longest_pieces))];
        asked.seed = test_below(seed, 1000);
        expect_reply(asked, want);
    }
}

static void expect_counts(const char *text, const table *made) {
    cJSON *reply = cJSON_Parse(text), *groups = cJSON_GetObjectItem(reply, "groups");
    assert_int_equal(cJSON_GetArraySize(groups), ARMS);
    for (int arm = 0; arm < ARMS; arm++) {
        cJSON *group = cJSON_GetArrayItem(groups, arm);
        assert_string_equal(cJSON_GetObjectItem(group, "name")->valuestring, arms[arm]);
        assert_true(cJSON_GetObjectItem(group, "successes")->valuedouble == made->successes[arm]);
        assert_true(cJSON_GetObjectItem(group, "trials")->valuedouble == made->trials[arm]);
    }
    cJSON_Delete(reply);
}

static table made;

TEST(every_way_in_gives_the_counts_that_the_table_was_made_with) {
    uint64_t seed = 1;
    for (size_t round = 0; round < TABLES; round++) {
        make_table(&made, &seed, round % 2);
        const char *query =
            round % 2 ? "outcome=y&group_by=arm&where=site:in&frequency=n" : "outcome=y&group_by=arm&where=site:in";
        for (const format *kind = formats; kind < formats + COUNT_OF(formats); kind++) {
            direct_call asked = call_for(kind, &made, COLUMNS, query);
            char *reply = call_directly(asked);
            expect_counts(reply, &made);
            expect_any_kernel_and_cut(asked, reply, &seed);
            free(reply);
            free((char *)asked.body);
        }
    }
}

TEST(a_stated_default_or_an_unused_column_changes_nothing) {
    static const char defaults[] =
        "outcome=y&group_by=arm&model=bernoulli&paired=false&level=0.95&method=exact&margin=0&totals=true&compare="
        "baseline&alternative=two-sided&penalty=none&intercept=true&charset=utf-8&pretty=false";
    uint64_t seed = 2;
    make_table(&made, &seed, false);
    for (const format *kind = formats; kind < formats + COUNT_OF(formats); kind++) {
        direct_call plain = call_for(kind, &made, UNUSED, "outcome=y&group_by=arm"),
                    stated = call_for(kind, &made, COLUMNS, defaults);
        char *reply = call_directly(plain);
        assert_non_null(strstr(reply, "\"groups\""));
        expect_reply(stated, reply);
        free(reply);
        free((char *)plain.body);
        free((char *)stated.body);
    }
}

/* Two faults lie close together, in different columns, so that a block may hold either or both. */
TEST(the_first_fault_in_the_body_is_the_one_refused) {
    static const char *const faults[2] = {"2.5", "maybe"};
    uint64_t seed = 3;
    for (size_t round = 0; round < TABLES; round++) {
        make_table(&made, &seed, true);
        for (size_t row = 0; row < ROWS; row++) made.cells[row][3] = "0";
        size_t first = ROWS / 2 + test_below(&seed, ROWS / 3), rows[2] = {first, first + 1 + test_below(&seed, 40)};
        for (size_t i = 0; i < 2; i++) {
            memcpy(made.cells[rows[i]], (const char *[]){"B", "in", "1", "1", ""}, sizeof *made.cells);
            made.cells[rows[i]][2 + (round + i) % 2] = faults[(round + i) % 2];
        }
        for (const format *kind = formats; kind < formats + COUNT_OF(formats); kind++) {
            direct_call asked = call_for(kind, &made, UNUSED, "outcome=y&group_by=arm&where=site:in&trials_column=n");
            char *reply = call_directly(asked), place[64];
            size_t line = first + 1 + (kind->put == put_csv);
            bool has_lines = kind->put == put_csv || kind->put == put_lines;
            snprintf(place, sizeof place, "%s %zu of column \\\"%s\\\"", has_lines ? "line" : "row",
                     has_lines ? line : first, names[2 + round % 2]);
            if (!strstr(reply, place)) fail_msg("%s is not about %s", reply, place);
            expect_any_kernel_and_cut(asked, reply, &seed);
            free(reply);
            free((char *)asked.body);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_in_gives_the_counts_that_the_table_was_made_with),
        cmocka_unit_test(a_stated_default_or_an_unused_column_changes_nothing),
        cmocka_unit_test(the_first_fault_in_the_body_is_the_one_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
