#include "formats/guess/preview.h"

#include "base/sizes.h"
#include "formats/csv/split.h"

#define CUT "\u2026"

static const char *shown_cell(arena *memory, cell value) {
    if (value.form == CELL_TOO_LONG || value.form == CELL_MISQUOTED) return CUT;
    if (value.length <= SHOWN_CELL_BYTES) return readable_text(memory, value.text, value.length);
    size_t length = SHOWN_CELL_BYTES;
    while (length > 0 && (value.text[length] & 0xc0) == 0x80) length--; /* not inside a character */
    return phrase(memory, "%s" CUT, readable_text(memory, value.text, length));
}

static void add_row(const csv_row *row, arena *memory, first_rows *shown) {
    size_t count = lesser(row->kept_count, SHOWN_CELLS);
    const char **cells = row->extent > 0 ? arena_alloc(memory, count * sizeof *cells) : NULL;
    if (!cells) return;
    for (size_t i = 0; i < count; i++) cells[i] = shown_cell(memory, row->kept[i]);
    shown->rows[shown->count].line = row->line;
    shown->rows[shown->count++].cells = (text_list){.items = cells, .count = count};
}

void csv_preview(byte_span start, bool is_whole, csv_delimiter delimiter, arena *memory, first_rows *shown) {
    csv_splitter splitter = csv_splitter_new(delimiter, memory);
    const char *at = start.bytes, *end = at + start.length;
    shown->count = 0;
    for (split_status status = SPLIT_ROW; status == SPLIT_ROW && shown->count < SHOWN_ROWS;) {
        status = csv_split(&splitter, &at, end);
        if (status == SPLIT_MORE && is_whole) status = csv_split_last(&splitter);
        if (status == SPLIT_ROW) add_row(&splitter.row, memory, shown);
    }
    csv_splitter_release(&splitter);
}
