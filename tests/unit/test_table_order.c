/* No figure and no status depends on the order of a table's rows, keys or files, on the order of a request's fields, or
 * on the format. The fields are drawn from the table of fields, so a new one is tried without a word here. */
#include <cjson/cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/frame/fields.h"
#include "support/check.h"
#include "support/direct_call.h"

enum { REQUESTS = 500, MOST_ROWS = 600, MOST_FIELDS = 8, TEXT_BYTES = 48, FILES = 3 };

/* ---- Tables. A column is named after the field that uses it. ---- */

#define VALUES(...) ((const char *const[]){__VA_ARGS__, NULL})
/* Each table takes one list for each column. A cell is JSON, which CSV has without its quotes. */
static const struct {
    const char *name;
    const char *const *lists[4];
} columns[] = {
    {"outcome",
     {VALUES("0", "1", "1", "null"), VALUES("0", "1"), VALUES("\"t\"", "\"f\"", "true", "\"No\""),
      VALUES("\"a\"", "\"A\"", "\"b\"", "\"B \"", "null")}},
    {"trials_column", {VALUES("3", "5", "40"), VALUES("2", "9", "null"), VALUES("\"12.000\"", "\"3.000\"", "950")}},
    {"frequency", {VALUES("0", "1", "2", "7"), VALUES("\"1.200\"", "\"2.000\"", "150"), VALUES("\"2.000\"", "1")}},
    {"group_by", {VALUES("\"a\"", "\"A\"", "\"b\""), VALUES("\"a\"", "\"b\"", "\"\u00e9\"", "\"e\u0301\"", "null")}},
    {"where", {VALUES("\"a\"", "\"b\"", "\"B\"", "\"c\""), VALUES("\"a\"", "\"a,b\"", "\"c\"")}},
    {"cluster", {VALUES("1", "2", "3", "4", "5", "6", "7", "8", "9", "\"x\"", "\"X\"", "null")}},
    {"weight", {VALUES("1", "2", "\"0.5\"", "0"), VALUES("\"1.25\"", "\"1.234\"", "3")}},
    {"strata", {VALUES("\"north\"", "\"North\"", "\"south\"", "\"east\"")}},
    {"features",
     {VALUES("1", "2.5", "4", "null"), VALUES("\"a\"", "\"b\"", "\"B\"", "\"c\""), VALUES("\"5%\"", "0.1")}},
    {"offset", {VALUES("0", "\"0.5\"", "-1")}},
    {"other", {VALUES("\"2026-03-01\"", "\"2026-03-02\"", "\"2026-04-09\"")}}, /* for any further role */
};
enum { COLUMNS = COUNT_OF(columns) };

typedef struct {
    const char *cells[MOST_ROWS][COLUMNS];
    size_t rows, row_order[MOST_ROWS], column_order[COLUMNS];
} table;

static const char *pick(uint64_t *seed, const char *const *values) {
    size_t count = 0;
    while (values[count]) count++;
    return values[test_below(seed, count)];
}

static void shuffle(size_t *order, size_t count, uint64_t *seed) {
    for (size_t i = 0; i < count; i++) {
        size_t other = test_below(seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

/* One table in eight is long, with its last value in one row alone, which may then come in any block. */
static void make_table(table *made, uint64_t *seed) {
    bool is_long = test_below(seed, 8) == 0;
    made->rows = is_long ? MOST_ROWS : 30 + test_below(seed, 30);
    for (size_t i = 0; i < COLUMNS; i++) {
        size_t lists = 0, count = 0;
        while (lists < COUNT_OF(columns[i].lists) && columns[i].lists[lists]) lists++;
        const char *const *values = columns[i].lists[test_below(seed, lists)];
        while (values[count]) count++;
        for (size_t row = 0; row < made->rows; row++)
            made->cells[row][i] = values[test_below(seed, is_long && count > 2 ? count - 1 : count)];
        made->cells[0][i] = values[count - 1];
    }
    if (test_below(seed, 12) == 0) made->cells[1][COLUMNS - 1] = "\"Total\"";
}

static const char *cell_at(const table *made, size_t row, size_t column) {
    return made->cells[made->row_order[row]][made->column_order[column]];
}

static const char *name_at(const table *made, size_t column) { return columns[made->column_order[column]].name; }

static void put_csv(FILE *out, const table *made, size_t first, size_t end) {
    for (size_t i = 0; i < COLUMNS; i++) fprintf(out, "%s%c", name_at(made, i), i + 1 < COLUMNS ? ',' : '\n');
    for (size_t row = first; row < end; row++) {
        for (size_t i = 0; i < COLUMNS; i++) {
            const char *value = cell_at(made, row, i);
            int quotes = *value == '"' && !strchr(value, ',');
            if (strcmp(value, "null") != 0) fprintf(out, "%.*s", (int)strlen(value) - 2 * quotes, value + quotes);
            fputc(i + 1 < COLUMNS ? ',' : '\n', out);
        }
    }
}

/* A null is left out, as Spark does, so a key may first come in any row. */
static void put_records(FILE *out, const table *made, size_t first, size_t end, const char *between) {
    for (size_t row = first; row < end; row++) {
        const char *before = "{";
        for (size_t i = 0; i < COLUMNS; i++) {
            size_t column = (i + row) % COLUMNS;
            if (strcmp(cell_at(made, row, column), "null") == 0 && made->row_order[row] % 4 != 0) continue;
            fprintf(out, "%s\"%s\":%s", before, name_at(made, column), cell_at(made, row, column));
            before = ",";
        }
        fprintf(out, "}%s", row + 1 < end ? between : "");
    }
}

static void put_lines(FILE *out, const table *made, size_t first, size_t end) {
    put_records(out, made, first, end, "\n");
}

static void put_array(FILE *out, const table *made, size_t first, size_t end) {
    fputc('[', out);
    put_records(out, made, first, end, ",");
    fputc(']', out);
}

static void put_columns(FILE *out, const table *made, size_t first, size_t end) {
    for (size_t i = 0; i < COLUMNS; i++) {
        fprintf(out, "%s\"%s\":", i > 0 ? "]," : "{", name_at(made, i));
        for (size_t row = first; row < end; row++) fprintf(out, "%c%s", row > first ? ',' : '[', cell_at(made, row, i));
    }
    fputs("]}", out);
}

typedef void table_writer(FILE *out, const table *made, size_t first, size_t end);

static void put_files(FILE *out, const table *made, size_t first_format, uint64_t *seed) {
    static table_writer *const writers[] = {put_csv, put_lines, put_array};
    static const char *const extensions[] = {"csv", "jsonl", "json"};
    size_t order[FILES];
    shuffle(order, FILES, seed);
    for (const size_t *file = order; file < order + FILES; file++) {
        size_t format = (first_format + *file) % COUNT_OF(writers);
        fprintf(out, "--cut\r\nContent-Disposition: form-data; name=\"f\"; filename=\"%zu.%s\"\r\n\r\n", *file,
                extensions[format]);
        writers[format](out, made, made->rows * *file / FILES, made->rows * (*file + 1) / FILES);
        fputs("\r\n", out);
    }
    fputs("--cut--\r\n", out);
}

/* ---- Requests ---- */

typedef struct {
    const field *description;
    char in_query[TEXT_BYTES], in_json[2 * TEXT_BYTES];
} drawn_field;

typedef struct {
    drawn_field items[MOST_FIELDS];
    size_t count;
} drawn_fields;

static const char *column_for(const field *description) {
    for (size_t i = 0; i < COLUMNS; i++)
        if (strcmp(columns[i].name, description->name) == 0) return columns[i].name;
    return description->role == ROLE_FACTOR ? "features" : "other";
}

static const char *value_for(const field *description, uint64_t *seed) {
    if (description->role != ROLE_NONE) return column_for(description);
    size_t choices = 0;
    switch (description->kind) {
    case KIND_CHOICE:
        while (description->choice(choices)) choices++;
        return description->choice(test_below(seed, choices));
    case KIND_FLAG:
        return pick(seed, VALUES("true", "false"));
    case KIND_TEXT:
        return pick(seed, VALUES("a", "B", "1", "*"));
    case KIND_COUNT:
    case KIND_RECORD:
        return pick(seed, VALUES("1", "2"));
    default:
        return pick(seed, VALUES("0.1", "0.9"));
    }
}

static void add_field(drawn_fields *drawn, const field *description, const char *value, uint64_t *seed) {
    for (size_t i = 0; i < drawn->count; i++)
        if (drawn->items[i].description == description) return;
    drawn_field *item = &drawn->items[drawn->count++];
    const char *quote = description->kind == KIND_TEXT || description->kind == KIND_CHOICE ? "\"" : "";
    item->description = description;
    snprintf(item->in_query, sizeof item->in_query, "%s", value);
    snprintf(item->in_json, sizeof item->in_json, "%s%s%s", quote, value, quote);
    if (description->kind == KIND_RECORD) {
        snprintf(item->in_query, sizeof item->in_query, "%s,%s", value, value);
        snprintf(item->in_json, sizeof item->in_json, "[%s,%s]", value, value);
    } else if (description->kind == KIND_MAP) {
        bool is_shares = description == &fields[FIELD_ALLOCATION];
        const char *name = description->role != ROLE_NONE ? value : "features", *label = pick(seed, VALUES("a", "b"));
        snprintf(item->in_query, sizeof item->in_query, is_shares ? "A:1,b:2" : "%s:%s", name, label);
        snprintf(item->in_json, sizeof item->in_json, is_shares ? "{\"b\":2,\"A\":1}" : "{\"%s\":\"%s\"}", name, label);
    }
}

/* These describe one format, and are refused or mean less in the others. */
static bool is_for_any_format(const field *description) {
    const field_set of_one =
        FIELD(HEADER) | FIELD(DELIMITER) | FIELD(DECIMAL) | FIELD(CHARSET) | FIELD(SKIP) | FIELD(RECORDS);
    return description->kind != KIND_BULK && endpoint_takes(&fit_endpoint, field_bit(description) & ~of_one);
}

static void draw_fields(drawn_fields *drawn, const table *made, uint64_t *seed) {
    drawn->count = 0;
    add_field(drawn, &fields[FIELD_OUTCOME], "outcome", seed);
    if (strcmp(made->cells[2][0], "\"A\"") == 0 || made->cells[2][0][1] == 'a' || made->cells[2][0][1] == 'b')
        add_field(drawn, &fields[FIELD_SUCCESS], "a", seed);
    size_t kind = test_below(seed, 4);
    if (kind >= 2) add_field(drawn, &fields[FIELD_GROUP_BY], "group_by", seed);
    if (kind == 1) {
        add_field(drawn, &fields[FIELD_MODEL], "logistic", seed);
        add_field(drawn, &fields[FIELD_FEATURES], "features", seed);
    }
    /* Half of the draws are of a role, since few other fields bear on the reading. */
    for (size_t more = 1 + test_below(seed, 3); more > 0;) {
        const field *description = &fields[test_below(seed, FIELD_COUNT)];
        if (!is_for_any_format(description) || (more % 2 == 1 && description->role == ROLE_NONE)) continue;
        add_field(drawn, description, value_for(description, seed), seed);
        more--;
    }
}

enum { AS_CSV, AS_LINES, AS_ARRAY, AS_RECORDS_IN_DATA, AS_COLUMNS_IN_DATA, AS_FILES, WAYS };

static void put_object(FILE *out, const table *made, const drawn_fields *drawn, table_writer *put, uint64_t *seed) {
    size_t order[MOST_FIELDS + 1];
    shuffle(order, drawn->count + 1, seed);
    for (size_t i = 0; i <= drawn->count; i++) {
        fputc(i > 0 ? ',' : '{', out);
        if (order[i] < drawn->count) {
            fprintf(out, "\"%s\":%s", drawn->items[order[i]].description->name, drawn->items[order[i]].in_json);
        } else {
            fputs("\"data\":", out);
            put(out, made, 0, made->rows);
        }
    }
    fputc('}', out);
}

/* The reply to the rows in their present order, with the keys and files in a new one. */
static cJSON *ask(table *made, const drawn_fields *drawn, int way, uint64_t *seed, char query[512]) {
    static table_writer *const writers[] = {put_csv, put_lines, put_array, put_array, put_columns};
    static const char *const types[WAYS] = {"text/csv",
                                            "application/jsonl", [AS_FILES] = "multipart/form-data; boundary=cut"};
    bool is_object = way == AS_RECORDS_IN_DATA || way == AS_COLUMNS_IN_DATA;
    size_t order[MOST_FIELDS], length = 0;
    shuffle(made->column_order, COLUMNS, seed);
    shuffle(order, drawn->count, seed);
    for (const size_t *i = order; i < order + drawn->count; i++)
        length +=
            (size_t)sprintf(query + length, "%s=%s&", drawn->items[*i].description->name, drawn->items[*i].in_query);
    direct_call asked = {.content_type = types[way], .query = query, .query_length = is_object ? 0 : length};
    char *body;
    FILE *out = open_memstream(&body, &asked.body_length);
    if (way == AS_FILES)
        put_files(out, made, made->rows, seed);
    else if (is_object)
        put_object(out, made, drawn, writers[way], seed);
    else
        writers[way](out, made, 0, made->rows);
    fclose(out);
    asked.body = body;
    char *text = call_directly(asked);
    cJSON *reply = cJSON_Parse(text);
    free(text);
    free(body);
    return reply;
}

/* ---- Comparing replies ---- */

static bool is_among(const char *name, const char *const *names) {
    while (name && *names && strcmp(name, *names) != 0) names++;
    return name && *names;
}

/* The checks on order, and what says how the body was written. */
static bool may_differ(const cJSON *item) {
    const char *code = cJSON_GetStringValue(cJSON_GetObjectItem(item, "code"));
    return is_among(item->string, VALUES("runs", "drift", "message", "format", "delimiter", "decimal", "header",
                                         "files", "iterations", "max_abs_score")) ||
           is_among(code, VALUES("drift", "not_independent"));
}

static bool is_same(const cJSON *one, const cJSON *other);

/* Whether the other has all that the one has: by its key, at its place, or anywhere in a list of groups or strata. */
// NOLINTNEXTLINE(misc-no-recursion): a reply is a few levels deep
static bool is_within(const cJSON *one, const cJSON *other) {
    bool is_unordered = is_among(one->string, VALUES("groups", "strata", "comparisons", "warnings"));
    const cJSON *item, *match = other->child;
    cJSON_ArrayForEach (item, one) {
        if (may_differ(item)) continue;
        if (item->string) match = cJSON_GetObjectItemCaseSensitive(other, item->string);
        for (match = is_unordered ? other->child : match; is_unordered && match && !is_same(item, match);)
            match = match->next;
        if (!match || (!is_unordered && !is_same(item, match))) return false;
        match = match->next;
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): a reply is a few levels deep
static bool is_same(const cJSON *one, const cJSON *other) {
    const double tolerance = 1e-7; /* for sums of doubles in another order */
    if (one->type != other->type) return false;
    if (cJSON_IsNumber(one))
        return fabs(one->valuedouble - other->valuedouble) <= tolerance * (1e-3 + fabs(one->valuedouble));
    if (cJSON_IsString(one)) return strcmp(one->valuestring, other->valuestring) == 0;
    return is_within(one, other) && is_within(other, one);
}

static void expect_same(const cJSON *got, const cJSON *want, const char *query, int way) {
    const cJSON *status = cJSON_GetObjectItem(got, "status"), *wanted = cJSON_GetObjectItem(want, "status");
    if (status && wanted ? is_same(status, wanted) : is_same(got, want)) return;
    fprintf(stderr, "got  %s\nwant %s\n", cJSON_PrintUnformatted(got), cJSON_PrintUnformatted(want));
    fail_msg("%s differs in way %d", query, way);
}

/* A file that lacks the number which shows what a mark is has to be told. */
static bool asks_for_decimal(const cJSON *reply) {
    return cJSON_HasObjectItem(cJSON_GetArrayItem(cJSON_GetObjectItem(reply, "remedies"), 0), "decimal");
}

static table made;

TEST(no_order_and_no_format_changes_a_reply) {
    uint64_t seed = 20;
    size_t answered = 0, answered_with[ROLE_COUNT] = {0};
    char query[512];
    for (size_t round = 0; round < REQUESTS; round++) {
        drawn_fields drawn;
        make_table(&made, &seed);
        draw_fields(&drawn, &made, &seed);
        shuffle(made.row_order, made.rows, &seed);
        cJSON *want = ask(&made, &drawn, AS_CSV, &seed, query);
        for (int way = 0; way < WAYS; way++) {
            cJSON *in_files = way == AS_FILES ? ask(&made, &drawn, way, &seed, query) : NULL;
            if (way != AS_FILES) shuffle(made.row_order, made.rows, &seed);
            cJSON *got = ask(&made, &drawn, way, &seed, query);
            if (in_files) expect_same(got, in_files, query, way);
            if (!in_files || !asks_for_decimal(got)) expect_same(got, want, query, way);
            cJSON_Delete(in_files);
            cJSON_Delete(got);
        }
        bool is_answer = !cJSON_HasObjectItem(want, "status");
        answered += is_answer;
        for (size_t i = 0; i < drawn.count; i++) answered_with[drawn.items[i].description->role] += is_answer;
        cJSON_Delete(want);
    }
    assert_true(answered > REQUESTS / 4);
    for (column_role role = ROLE_NONE; role < ROLE_COUNT; role++)
        if (answered_with[role] == 0) fail_msg("no request with role %d was answered", role);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_order_and_no_format_changes_a_reply)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
