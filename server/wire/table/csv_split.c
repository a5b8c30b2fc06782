#include "wire/table/csv_split.h"

#include <inttypes.h>
#include <string.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include "wire/text.h"

enum { STRICT = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL };

void csv_split_start(csv_splitter *self, problem *fault, char separator) {
    *self = (csv_splitter){.fault = fault, .separator = separator, .line = 1};
    csv_init(&self->parser, STRICT);
    csv_set_delim(&self->parser, (unsigned char)separator);
}

bool csv_refuse_row(csv_splitter *self, problem_code code, const char *pointer, const char *complaint) {
    self->fault->position_unit = "line";
    self->fault->position = self->row_line;
    return refuse(self->fault, code, pointer, "line %" PRIu64 " %s", self->row_line, complaint);
}

static inline bool is_space(char byte) { return byte == ' ' || byte == '\t'; }
static inline bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }

static inline void trim(const char **text, size_t *length) {
    while (*length > 0 && is_space(**text)) ++*text, --*length;
    while (*length > 0 && is_space((*text)[*length - 1])) --*length;
}

/* ---- libcsv ---- */

static void on_cell(void *bytes, size_t length, void *context) {
    csv_splitter *self = context;
    const char *text = bytes;
    if (self->stopped) return;
    trim(&text, &length);
    self->stopped = length == 0 || is_plain_text(text, length)
                        ? !self->take_cell(self, self->position++, text, length)
                        : !csv_refuse_row(self, PROBLEM_MALFORMED_BODY, NULL,
                                          "is not UTF-8 text; save the file as UTF-8 (in Excel, \"CSV UTF-8\"), and "
                                          "not as UTF-16, Latin-1 or a workbook");
}

static void on_row(int last_byte, void *context) {
    (void)last_byte;
    csv_splitter *self = context;
    self->stopped = self->stopped || !self->end_row(self, self->position);
    self->position = 0;
    self->in_row = false;
}

/* libcsv's allocator takes no context, so the arena gives it a buffer that it never needs to grow. */
static bool lend_buffer(csv_splitter *self, size_t length) {
    struct csv_parser *parser = &self->parser;
    size_t old_size = parser->entry_size, size = parser->entry_pos + length + CELL_SLACK;
    unsigned char *buffer = arena_reserve(self->fault->memory, parser->entry_buf, &parser->entry_size, size, 1);
    if (!buffer) return false;
    parser->entry_buf = buffer;
    memset(buffer + old_size, 0, parser->entry_size - old_size);
    return true;
}

/* Strictly, but for a quote inside a cell that did not start with one, as in 5" nail. Without strictness, a quote that
 * was left open would swallow rows in silence. */
static bool parse(csv_splitter *self, const char *text, size_t length) {
    struct csv_parser *parser = &self->parser;
    if (!lend_buffer(self, length)) return false;
    for (size_t done = 0;;) {
        done += csv_parse(parser, text + done, length - done, on_cell, on_row, self);
        if (self->stopped || done == length) return !self->stopped;
        if (parser->quoted)
            return csv_refuse_row(self, PROBLEM_MALFORMED_BODY, NULL,
                                  "has a cell that goes on after its closing quote; is a quote missing? Inside quotes, "
                                  "write a quote twice; between cells, a comma, a semicolon or a tab");
        csv_set_opts(parser, STRICT & ~CSV_STRICT);
        done += csv_parse(parser, text + done, 1, on_cell, on_row, self);
        csv_set_opts(parser, STRICT);
    }
}

/* Gives libcsv one line, or as much of it as there is. Returns where that ends, or NULL. */
static const char *split_line(csv_splitter *self, const char *start, const char *end) {
    const char *at = start;
    while (at < end && !ends_line(*at++)) {
    }
    bool second_half = self->after_return && *start == '\n'; /* of CRLF */
    self->after_return = at[-1] == '\r';
    if (second_half && !self->in_row) return at;
    if (!self->in_row) self->row_line = self->line;
    self->in_row = true;
    self->line += ends_line(at[-1]) && !second_half;
    return parse(self, start, (size_t)(at - start)) ? at : NULL;
}

/* ---- The fast path ---- */

enum { BLOCK = 64 };

/* A bit for each byte of the block that would end a cell. `plain` says whether all of it is ASCII with no NUL. */
static inline uint64_t find_cell_ends(const char *block, char separator, bool *plain) {
    uint64_t ends = 0;
    unsigned unusual = 0;
#ifdef __x86_64__
#pragma GCC unroll 4
    for (int at = 0; at < BLOCK; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(block + at));
        __m128i hits = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(separator)) | _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')) |
                       _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\r'));
        ends |= (uint64_t)_mm_movemask_epi8(hits) << at;
        unusual |= (unsigned)_mm_movemask_epi8(_mm_cmplt_epi8(bytes, _mm_set1_epi8(1)));
    }
#else
    for (int at = 0; at < BLOCK; at++) {
        ends |= (uint64_t)((block[at] == separator) | ends_line(block[at])) << at;
        unusual |= (signed char)block[at] < 1;
    }
#endif
    *plain = !unusual;
    return ends;
}

/* Strips spaces and quotes. False where the quotes may hold a separator, a line end or a quote. */
static bool unwrap(const char **text, size_t *length) {
    trim(text, length);
    if (*length == 0) *text = NULL;
    if (*length == 0 || **text != '"') return true;
    size_t closing = 1;
    while (closing < *length && (*text)[closing] != '"') closing++;
    if (closing != *length - 1) return false;
    ++*text, *length -= 2;
    trim(text, length);
    return true;
}

/* From the start of a row, takes whole rows until one is not ordinary. Returns where that starts, or NULL. */
static const char *split_ordinary_rows(csv_splitter *self, const char *row, const char *end) {
    const char separator = self->separator, *entry = row, *plain_from = row;
    size_t position = 0;
    self->row_line = self->line;
    for (const char *block = row; end - block >= BLOCK + CELL_SLACK; block += BLOCK) {
        bool plain;
        uint64_t ends = find_cell_ends(block, separator, &plain);
        if (!plain) plain_from = block + BLOCK;
        for (; ends; ends &= ends - 1) {
            const char *at = block + __builtin_ctzll(ends), *text = entry;
            if (at < entry) continue; /* the second half of CRLF */
            size_t length = (size_t)(at - entry);
            bool bare = length > 0 && (unsigned char)*text > '"' && (unsigned char)at[-1] > ' ';
            if ((entry < plain_from && !is_plain_text(text, length)) || (!bare && !unwrap(&text, &length))) return row;
            bool blank_line = !text && position == 0 && *at != separator;
            if (!blank_line && !self->take_cell(self, position++, text, length)) return NULL;
            entry = at + 1;
            if (*at == separator) continue;
            if (!self->end_row(self, position)) return NULL;
            row = entry += *at == '\r' && *entry == '\n';
            position = 0;
            self->row_line = ++self->line;
        }
    }
    return row;
}

bool csv_split(csv_splitter *self, const char *text, size_t length) {
    for (const char *end = text + length; text && text < end;) {
        if (!self->in_row && !(self->after_return && *text == '\n')) {
            self->after_return = false;
            text = split_ordinary_rows(self, text, end);
        }
        if (text && text < end) text = split_line(self, text, end);
    }
    return text != NULL;
}

bool csv_split_finish(csv_splitter *self) {
    if (csv_fini(&self->parser, on_cell, on_row, self) == 0) return !self->stopped;
    return csv_refuse_row(self, PROBLEM_MALFORMED_BODY, NULL, "opens a quote that is never closed");
}
