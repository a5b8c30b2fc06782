#include "formats/guess/dialect.h"

#include "base/sizes.h"
#include "base/text.h"
#include "formats/csv/lines.h"
#include "formats/csv/split.h"

/* ---- The first bytes ---- */

static bool starts_with(body_start start, const char *signature) {
    return start.length >= strlen(signature) && memcmp(start.text, signature, strlen(signature)) == 0;
}

static body_start after(body_start start, size_t bytes) {
    return (body_start){start.text + bytes, start.length - bytes, start.whole};
}

/* Without a byte order mark, UTF-16 shows in the NUL beside each letter of ASCII. */
static bool has_alternate_nuls(body_start start) {
    const char *text = start.text;
    return start.length >= 4 && ((!text[0] && text[1] && !text[2]) || (text[0] && !text[1] && text[2] && !text[3]));
}

/* What is wrong with a body that is not text in an encoding that includes ASCII, or NULL. */
static const line_complaint *foreign_format(body_start start) {
    static const remedy_field marked[] = {SET_TEXT("charset", "utf-16"), {0}};
    static const remedy_field big_endian[] = {SET_TEXT("charset", "utf-16be"), {0}};
    static const line_complaint wide = {
        PROBLEM_MALFORMED_BODY,
        "is UTF-16, not UTF-8; give charset=utf-16, or save the file as UTF-8 (in Excel, \"CSV UTF-8\")",
        .alternatives = marked};
    static const line_complaint wide_big_endian = {
        PROBLEM_MALFORMED_BODY, "is UTF-16, not UTF-8; give charset=utf-16be, or save the file as UTF-8",
        .alternatives = big_endian};
    static const line_complaint gzip = {PROBLEM_MALFORMED_BODY,
                                        .text = "is gzip, not UTF-8 text; unpack it, or end the file's name with .gz"};
    static const line_complaint workbook = {
        PROBLEM_MALFORMED_BODY, .text = "is a workbook or an archive, not UTF-8 text; save the sheet as \"CSV UTF-8\""};
    static const line_complaint parquet = {
        PROBLEM_MALFORMED_BODY, .text = "is Parquet, not UTF-8 text; send it as CSV, as `duckdb -csv` writes it"};
    static const struct {
        const char *signature;
        const line_complaint *complaint;
    } formats[] = {{"\xff\xfe", &wide},       {"\xfe\xff", &wide},
                   {"PK\x03\x04", &workbook}, {"\xd0\xcf\x11\xe0", &workbook},
                   {"PAR1\x15", &parquet},    {"\x1f\x8b", &gzip}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (starts_with(start, formats[i].signature)) return formats[i].complaint;
    if (!has_alternate_nuls(start)) return NULL;
    return start.text[0] ? &wide : &wide_big_endian;
}

/* The length of a first line `sep=;`, which may be in quotes, without its line end; or 0. */
static size_t read_sep_line(body_start start, csv_delimiter *delimiter) {
    size_t quotes = starts_with(start, "\"") ? 1 : 0, length = strlen("sep=;") + 2 * quotes;
    if (length >= start.length || !starts_with(after(start, quotes), "sep=") || !csv_ends_line(start.text[length]))
        return 0;
    for (csv_delimiter named = DELIMITER_COMMA; named <= DELIMITER_SPACE; named++) {
        if (start.text[quotes + strlen("sep=")] != csv_separator(named)) continue;
        *delimiter = named;
        return length;
    }
    return 0;
}

/* ---- The delimiter ---- */

/* How many rows the delimiter splits into the commonest number of cells above one. In a file of one column, a title or
 * a label may hold what only looks like a separator, so one such row among several counts for none. */
static size_t agreement(body_start start, csv_delimiter delimiter, const table_dialect *asked, arena *memory) {
    if (!memchr(start.text, csv_separator(delimiter), start.length)) return 0;
    first_row_summaries seen;
    summarize_shapes(start, delimiter, asked, memory, &seen);
    size_t best = 0, voters = 0;
    for (size_t i = 0; i < seen.count; i++) {
        const row_summary *row = &seen.rows[i];
        if (row->is_certain_comment || (row->has_hash && row->cells == 1)) continue;
        voters++;
        if (row->cells == 1 || row->misquoted) continue;
        size_t alike = 0;
        for (const row_summary *other = row; other < seen.rows + seen.count; other++)
            if (other->cells == row->cells && !other->is_certain_comment) alike++;
        if (alike > best) best = alike;
    }
    return best > 1 || voters <= 2 ? best : 0;
}

/* The one on which most rows agree. A comma loses a tie, since it may be a decimal mark. */
static csv_delimiter guess_delimiter(body_start start, const table_dialect *asked, arena *memory) {
    static const csv_delimiter candidates[] = {DELIMITER_TAB, DELIMITER_SEMICOLON, DELIMITER_COMMA};
    csv_delimiter chosen = asked->sent_as_tsv ? DELIMITER_TAB : DELIMITER_COMMA;
    size_t best = 0;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        size_t rows = agreement(start, candidates[i], asked, memory);
        if (rows <= best) continue;
        best = rows;
        chosen = candidates[i];
    }
    return chosen;
}

static bool names_outcome(const first_row_summaries *seen) {
    for (size_t i = 0; i < seen->count; i++)
        if (seen->rows[i].names_outcome) return true;
    return false;
}

static bool would_name_outcome(body_start start, csv_delimiter delimiter, const table_dialect *asked, arena *memory) {
    first_row_summaries seen;
    summarize_meanings(start, delimiter, asked, memory, &seen);
    return names_outcome(&seen);
}

/* Bars and spaces stand in labels too often to be guessed. But where they split most rows alike or set the outcome's
 * name apart, and the delimiter in use does not, they are the likely cause of a refusal. */
static const char *likelier_delimiter(body_start start, const first_row_summaries *seen, const table_dialect *asked,
                                      arena *memory) {
    static const struct {
        csv_delimiter delimiter;
        const char *name;
    } others[] = {{DELIMITER_TAB, "tab"},
                  {DELIMITER_SEMICOLON, "semicolon"},
                  {DELIMITER_COMMA, "comma"},
                  {DELIMITER_BAR, "bar"},
                  {DELIMITER_SPACE, "space"}};
    size_t unsplit = 0;
    for (size_t i = 0; i < seen->count; i++)
        if (seen->rows[i].cells == 1 && !seen->rows[i].is_certain_comment) unsplit++;
    bool mostly_unsplit = unsplit > 0 && 2 * unsplit >= seen->count;
    bool lacks_outcome =
        asked->outcome && !is_numbered_name(asked->outcome, strlen(asked->outcome)) && !names_outcome(seen);
    if (!mostly_unsplit && !lacks_outcome) return NULL;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        size_t rows = agreement(start, others[i].delimiter, asked, memory);
        if (mostly_unsplit && 2 * rows >= unsplit && rows > seen->count - unsplit) return others[i].name;
        if (lacks_outcome && 2 * rows > seen->count && would_name_outcome(start, others[i].delimiter, asked, memory))
            return others[i].name;
    }
    return NULL;
}

/* Whether every line is one quoted cell. A spreadsheet writes that after it has read each line of a file into one
 * cell. */
static bool has_every_line_quoted(body_start start, const first_row_summaries *seen) {
    for (size_t i = 0; i < seen->count; i++)
        if (seen->rows[i].extent != 1 || !seen->rows[i].starts_quoted) return false;
    for (size_t i = 1; seen->count > 0 && i < start.length && !csv_ends_line(start.text[i]); i++)
        if (start.text[i] == ',' || start.text[i] == ';' || start.text[i] == '\t') return true;
    return false;
}

static const char *advise_type(body_start start) {
    if (starts_with(start, "{\"")) return ". If the body is JSON Lines, send 'Content-Type: application/x-ndjson'";
    bool is_array = starts_with(start, "[{") || starts_with(start, "[\n") || starts_with(start, "[\r");
    return is_array ? ". If the body is JSON, send 'Content-Type: application/json'" : NULL;
}

bool csv_find_dialect(body_start start, const table_dialect *asked, arena *memory, problem *fault, csv_dialect *found) {
    const line_complaint *complaint = foreign_format(start);
    if (complaint) return refuse_line(fault, 1, *complaint);
    size_t mark = starts_with(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    *found = (csv_dialect){0};
    size_t sep_line = read_sep_line(after(start, mark), &found->delimiter);
    found->preamble = mark + sep_line;
    start = after(start, found->preamble);
    if (asked->has_delimiter)
        found->delimiter = asked->delimiter;
    else if (sep_line == 0)
        found->delimiter = guess_delimiter(start, asked, memory);

    first_row_summaries seen;
    summarize_meanings(start, found->delimiter, asked, memory, &seen);
    found->rows_seen = seen.count;
    found->first_row = csv_find_first_row(&seen, asked, &found->first_line);
    found->advice = advise_type(start);
    if (!found->advice && has_every_line_quoted(start, &seen))
        found->advice = ". Every line of the file is in quotes, and so is one cell: export it again without them";
    const char *likelier = found->advice ? NULL : likelier_delimiter(start, &seen, asked, memory);
    if (likelier)
        found->advice =
            phrase(fault->memory, ". The cells seem to be split by %ss: if so, give delimiter=%s", likelier, likelier);
    found->likelier_delimiter = likelier;
    return !arena_exhausted(memory);
}
