/* Random tables, written as CSV in random ways and well past the reader's first look. Every kernel and every way of
 * cutting must give back the table that was written; and, once the text is damaged, what the scalar reader gives. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "formats/guess/csv_reader.h"
#include "formats/kernel/kernel.h"
#include "support/check.h"
#include "support/recorded_rows.h"

enum { TABLES = 60, BODY_BYTES = 100 << 10, FIRST_LOOK = 64 << 10, MOST_COLUMNS = 300, MOST_SKIPS = 64 };

static const char SEPARATORS[] = {[DELIMITER_COMMA] = ',',
                                  [DELIMITER_SEMICOLON] = ';',
                                  [DELIMITER_TAB] = '\t',
                                  [DELIMITER_BAR] = '|',
                                  [DELIMITER_SPACE] = ' '};

/* How often, out of 100, a table has each oddity. */
typedef struct {
    unsigned quotes, awkward_text, padding, odd_rows, long_cells;
} habits;

typedef struct {
    uint64_t seed, line;
    habits has;
    size_t width;
    char separator;
    const char *line_end;
    FILE *body_stream, *rows_stream;
    char *body, *rows; /* the text, and what a recorded_rows should make of it */
    size_t length, rows_length;
    table_dialect asked;
    uint64_t skips[MOST_SKIPS];
    bool is_wanted[MOST_COLUMNS];
    char names[MOST_COLUMNS][24];
    const char *wanted[MOST_COLUMNS + 1];
} written_table;

static bool chance(written_table *self, unsigned percent) { return test_below(&self->seed, 100) < percent; }

static void write_padding(written_table *self) {
    if (!chance(self, self->has.padding)) return;
    fprintf(self->body_stream, "%*s", 1 + (int)test_below(&self->seed, chance(self, 5) ? 150 : 3), "");
}

static void end_line(written_table *self) {
    fputs(self->line_end, self->body_stream);
    self->line++;
}

/* Text that starts with a letter, and that needs no quotes unless it may have them. */
static size_t make_text(written_table *self, bool quoted, char *text) {
    bool is_long = chance(self, self->has.long_cells);
    size_t letters = is_long ? MAX_TOKEN_BYTES - 20 + test_below(&self->seed, 30) : test_below(&self->seed, 6);
    if (is_long && quoted && chance(self, 50)) letters *= 2;
    bool may_break = quoted && chance(self, 50), may_part = quoted && !(may_break && self->separator == '\t');
    char *at = stpcpy(text, "k");
    for (size_t i = 0; i < letters; i++) {
        *at = "ab01#\xe9"[test_below(&self->seed, 6)];
        if (chance(self, self->has.awkward_text)) {
            *at = '"';
            if (may_part && chance(self, 40)) *at = self->separator;
            if (may_break && chance(self, 40)) {
                at = stpcpy(at, self->line_end) - 1;
                self->line++;
            }
        }
        at++;
    }
    *at = '\0';
    return (size_t)(at - text);
}

static void write_cell(written_table *self, bool may_be_empty, bool is_recorded) {
    char text[5 * MAX_TOKEN_BYTES] = "";
    bool quoted = chance(self, self->has.quotes);
    bool is_empty = may_be_empty && (quoted || self->separator != ' ') && chance(self, 15);
    size_t length = is_empty ? 0 : make_text(self, quoted, text);
    write_padding(self);
    if (quoted) fputc('"', self->body_stream);
    for (size_t i = 0; i < length; i++) {
        if (quoted && text[i] == '"') fputc('"', self->body_stream);
        fputc(text[i], self->body_stream);
    }
    if (quoted) fputc('"', self->body_stream);
    if (quoted || self->separator == ' ') write_padding(self);
    if (!is_recorded) return;
    if (length > MAX_TOKEN_BYTES)
        fputs("<too long>", self->rows_stream);
    else
        fprintf(self->rows_stream, quoted ? "\"%s\"" : "%s", text);
}

static void write_row(written_table *self, bool is_recorded) {
    if (is_recorded) fprintf(self->rows_stream, "%" PRIu64 ":", self->line);
    size_t filled = test_below(&self->seed, self->width), recorded = 0;
    for (size_t i = 0; i < self->width; i++) {
        if (i > 0) fputc(self->separator, self->body_stream);
        bool is_shown = is_recorded && self->is_wanted[i];
        if (is_shown && recorded++ > 0) fputc('|', self->rows_stream);
        write_cell(self, i != filled, is_shown);
    }
    while (chance(self, self->has.odd_rows)) fputc(self->separator, self->body_stream);
    if (is_recorded) fputc('\n', self->rows_stream);
    end_line(self);
}

static void write_row_of_no_data(written_table *self) {
    if (self->asked.skip.count < MOST_SKIPS && chance(self, 2)) {
        self->skips[self->asked.skip.count++] = self->line;
        write_row(self, false);
        return;
    }
    if (chance(self, 30))
        fputs("# a 5\" note", self->body_stream);
    else if (self->width > 1 && chance(self, 30))
        fputs("\"\"", self->body_stream);
    else
        while (chance(self, 50)) fputc(self->separator, self->body_stream);
    end_line(self);
}

static unsigned habit(written_table *self, unsigned most) {
    return chance(self, 40) ? 0 : chance(self, 30) ? most : (unsigned)test_below(&self->seed, most);
}

static void write_header(written_table *self) {
    size_t wanted = 0;
    unsigned share = self->width > 10 && chance(self, 50) ? 5 : 70;
    for (size_t i = 0; i < self->width; i++) {
        snprintf(self->names[i], sizeof self->names[i], "c%zu", i);
        if (i > 0) fputc(self->separator, self->body_stream);
        fputs(self->names[i], self->body_stream);
        self->is_wanted[i] = chance(self, share);
        if (self->is_wanted[i]) self->wanted[wanted++] = self->names[i];
    }
    end_line(self);
}

static void write_table(written_table *self, uint64_t seed) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    static const size_t widths[] = {1, 2, 3, 7, 20, 2, MOST_COLUMNS};
    csv_delimiter delimiter = (csv_delimiter)(seed % COUNT_OF(SEPARATORS));
    *self = (written_table){
        .seed = seed,
        .line = 1,
        .width = widths[seed % COUNT_OF(widths)],
        .separator = SEPARATORS[delimiter],
        .line_end = line_ends[seed % COUNT_OF(line_ends)],
        .asked = {.has_delimiter = true, .delimiter = delimiter, .outcome = "c0", .skip.items = self->skips}};
    self->has.quotes = habit(self, 100);
    self->has.awkward_text = habit(self, 40);
    self->has.padding = habit(self, 30);
    self->has.odd_rows = habit(self, 30);
    self->has.long_cells = habit(self, 2);
    self->body_stream = open_memstream(&self->body, &self->length);
    self->rows_stream = open_memstream(&self->rows, &self->rows_length);
    write_header(self);
    while (ftell(self->body_stream) < BODY_BYTES) {
        if (chance(self, self->has.odd_rows))
            write_row_of_no_data(self);
        else
            write_row(self, true);
    }
    fclose(self->body_stream);
    fclose(self->rows_stream);
}

static void read_table(written_table *table, const vector_kernel *kernel, size_t longest_piece, recorded_rows *got) {
    recorded_rows_start(got);
    got->wanted = table->wanted;
    kernel_force(kernel);
    row_reader *reader = csv_reader_new(&got->sink, &table->asked, got->fault.memory, &got->fault);
    kernel_force(NULL);
    feed_in_pieces(reader, table->body, table->length, longest_piece, test_random(&table->seed));
}

static size_t any_piece_size(written_table *table) {
    static const size_t sizes[] = {3, 500, 3000, 40000, 128 << 10};
    return sizes[test_below(&table->seed, COUNT_OF(sizes))];
}

TEST(a_table_is_read_as_it_was_written) {
    for (uint64_t seed = 0; seed < TABLES; seed++) {
        written_table table;
        write_table(&table, seed);
        for (size_t rank = 0; kernel_at(rank); rank++) {
            recorded_rows got;
            read_table(&table, kernel_at(rank), any_piece_size(&table), &got);
            if (got.fault.code != PROBLEM_NONE || strcmp(got.rows.text, table.rows) != 0)
                fail_msg("table %" PRIu64 ", %s: %s", seed, kernel_at(rank)->name,
                         got.fault.code == PROBLEM_NONE ? "other rows" : got.fault.detail);
            recorded_rows_end(&got);
        }
        free(table.body);
        free(table.rows);
    }
}

TEST(damage_gives_the_same_rows_and_refusal_on_every_path) {
    static const vector_kernel scalar = {.name = "scalar"};
    size_t refused = 0;
    for (uint64_t seed = TABLES; seed < (uint64_t)2 * TABLES; seed++) {
        written_table table;
        write_table(&table, seed);
        const char harmful[] = {'"', '"', '\n', '\r', ' ', '\t', '#', '\0', table.separator};
        for (int i = 0; i < 3; i++)
            table.body[FIRST_LOOK + test_below(&table.seed, table.length - FIRST_LOOK)] =
                harmful[test_below(&table.seed, sizeof harmful)];
        recorded_rows want;
        read_table(&table, &scalar, 128 << 10, &want);
        refused += want.fault.code != PROBLEM_NONE;
        for (size_t rank = 0; kernel_at(rank); rank++) {
            recorded_rows got;
            read_table(&table, kernel_at(rank), any_piece_size(&table), &got);
            if (!recorded_rows_same(&got, &want)) fail_msg("table %" PRIu64 ", %s", seed, kernel_at(rank)->name);
            recorded_rows_end(&got);
        }
        recorded_rows_end(&want);
        free(table.body);
        free(table.rows);
    }
    assert_in_range(refused, TABLES / 4, TABLES - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_read_as_it_was_written),
        cmocka_unit_test(damage_gives_the_same_rows_and_refusal_on_every_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
