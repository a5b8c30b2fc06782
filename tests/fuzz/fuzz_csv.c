/* A CSV body gives the same reply whole or in pieces, and the same rows with every kernel. The first byte of an input
 * picks what is asked of it. */
#include "formats/guess/csv_reader.h"
#include "formats/kernel/kernel.h"
#include "fuzz/fuzz.h"
#include "support/recorded_rows.h"

/* The reader holds the start of a body whole, so the text comes after enough long rows to pass that; and blank lines
 * come after the text, so that a kernel's window takes in all of it. */
static void read_late_rows(recorded_rows *got, uint8_t choice, const char *text, size_t length, size_t longest_piece) {
    enum { LONG_ROWS = 20, LONG_ROW_BYTES = 3400, BLANK_LINES = 400 };
    static const char *const headers[] = {"y\n", "g,y\n", "n;g;y;;\n", "g\ty\n", "g y\n", "y|a|b|c|d|e|f|h|i|j|k|g\n"};
    static const csv_delimiter delimiters[] = {DELIMITER_COMMA, DELIMITER_COMMA, DELIMITER_SEMICOLON,
                                               DELIMITER_TAB,   DELIMITER_SPACE, DELIMITER_BAR};
    static const char *const wanted[] = {"g", "y", "unnamed 4", NULL};
    static const uint64_t skipped[] = {LONG_ROWS + 4};
    size_t kind = choice % (sizeof headers / sizeof *headers);
    table_dialect asked = {.has_delimiter = true, .delimiter = delimiters[kind], .outcome = "y", .skip = {skipped, 1}};
    recorded_rows_start(got);
    got->wanted = wanted;
    row_reader *reader = csv_reader_new(&got->sink, &asked, got->fault.memory, &got->fault);

    char row[LONG_ROW_BYTES];
    size_t header_length = strlen(headers[kind]);
    memcpy(row + sizeof row - header_length, headers[kind], header_length);
    memset(row, 'a', sizeof row - header_length);
    if (!reader->feed(reader, headers[kind], header_length)) abort();
    for (int i = 0; i < LONG_ROWS; i++)
        if (!reader->feed(reader, row, sizeof row)) abort();

    char *rest = malloc(length + BLANK_LINES);
    if (!rest) abort();
    memset(mempcpy(rest, text, length), '\n', BLANK_LINES);
    feed_in_pieces(reader, rest, length + BLANK_LINES, longest_piece, 0);
    free(rest);
}

static void require_same_rows(uint8_t choice, const char *text, size_t length) {
    recorded_rows want;
    read_late_rows(&want, choice, text, length, 1 + choice / 32);
    for (size_t rank = 0; kernel_at(rank); rank++) {
        recorded_rows got;
        kernel_force(kernel_at(rank));
        read_late_rows(&got, choice, text, length, SIZE_MAX);
        kernel_force(NULL);
        if (!recorded_rows_same(&got, &want)) abort();
        recorded_rows_end(&got);
    }
    recorded_rows_end(&want);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const queries[] = {
        "",
        "outcome=y",
        "outcome=y&group_by=g",
        "outcome=y&success=a&header=true",
        "outcome=y&trials_column=n&group_by=g",
        "model=logistic&outcome=y",
        "model=logistic&outcome=y&penalty=firth&features=x,g",
        "model=logistic&outcome=x1&header=false",
    };
    if (size == 0) return 0;
    direct_call asked = call_picked_by(0);
    asked.query = queries[data[0] % 8];
    asked.query_length = strlen(asked.query);
    asked.content_type = data[0] & 8 ? "text/tab-separated-values" : "text/csv";
    asked.body = (const char *)data + 1;
    asked.body_length = size - 1;
    char *want = checked_reply(asked);
    asked.longest_piece = 1 + data[0] / 8;
    require_reply(asked, want);
    free(want);
    require_same_rows(data[0], asked.body, asked.body_length);
    return 0;
}
