#include "table/filter.h"

#include <strings.h>

#include "base/sizes.h"
#include "table/numbers.h"

enum { MOST_LISTED = 50 };

/* One column, and the labels that keep a row. */
typedef struct {
    table_column *column;
    name_set values, parts; /* the parts of the values that are unsplit and have commas */
    size_t value_count;
    bool matched_value_with_commas, matched_part, matched;
    size_t starts_over_at; /* a row of the current block, or SIZE_MAX */
    name_set seen;         /* the first labels */
} condition;

struct row_filter {
    table_source *source;
    condition *conditions;
    size_t count;
    const table_column *frequency;
    uint64_t rows, matches;
    cell *cells;
    const cell **columns;
    size_t cell_capacity, column_capacity;
    uint64_t positions[BLOCK_ROWS];
    uint16_t origins[BLOCK_ROWS];
};

/* ---- The conditions ---- */

static bool add_text(name_set *labels, arena *memory, const char *text) {
    return names_add(labels, memory, text, strlen(text)) != NO_NAME;
}

/* JSON spells a number by its value; and pandas writes 1 as 1.0 in a CSV column that has a gap. */
static const char *other_spelling(const table_source *source, const char *text) {
    double number;
    if (!number_read(text, strlen(text), &number)) return text;
    bool is_integer = !strpbrk(text, ".eE");
    if (source_is_csv(source)) return is_integer ? phrase(source->memory, "%s.0", text) : text;
    return is_integer ? text : phrase(source->memory, "%s", number_text(number).text);
}

/* True and false are often typed as another language prints them. */
static bool add_label(name_set *labels, const table_source *source, const char *text) {
    enum { SPELLINGS = 3 };
    static const char *const flags[][SPELLINGS] = {{"true", "True", "TRUE"}, {"false", "False", "FALSE"}};
    for (size_t flag = 0; flag < COUNT_OF(flags); flag++) {
        if (strcasecmp(text, flags[flag][0]) != 0) continue;
        for (size_t i = 0; i < SPELLINGS; i++)
            if (!add_text(labels, source->memory, flags[flag][i])) return false;
    }
    return add_text(labels, source->memory, text) && add_text(labels, source->memory, other_spelling(source, text));
}

static bool add_value(condition *self, const char *value, bool unsplit) {
    const table_source *source = self->column->source;
    text_list parts = unsplit && strchr(value, ',') ? text_parts(source->memory, value) : (text_list){0};
    self->value_count++;
    for (size_t i = 0; i < parts.count; i++)
        if (!add_label(&self->parts, source, parts.items[i])) return false;
    return add_label(&self->values, source, value);
}

row_filter *filter_new(table_source *source, column_list columns, const table_column *frequency) {
    const text_map *where = &source->asked->where;
    row_filter *self = arena_zeroed(source->memory, 1, sizeof *self);
    condition *conditions = arena_zeroed(source->memory, columns.count, sizeof *conditions);
    if (!self || !conditions) return NULL;
    self->source = source;
    self->conditions = conditions;
    self->count = columns.count;
    self->frequency = frequency;
    name_set names = {0};
    for (const map_entry *entry = where->entries; entry && entry < where->entries + where->count; entry++) {
        size_t number = names_add(&names, source->memory, entry->name, strlen(entry->name));
        if (number == NO_NAME) return NULL;
        conditions[number].column = columns.items[number];
        if (!add_value(&conditions[number], entry->value, where->unsplit)) return NULL;
    }
    return self;
}

/* The first cell that is a whole value with commas, such as "Paris, TX", shows that its parts were not meant. */
static bool meet_value_with_commas(condition *self, row_batch *batch, size_t row, const cell_text *seen) {
    arena *memory = self->column->source->memory;
    if (self->value_count > 1 && self->matched_part)
        return column_refuse(self->column, batch, row, PROBLEM_INVALID_VALUE,
                             phrase(memory,
                                    "is %s, and an earlier row has just a part of that; name one label at a time in "
                                    "where, or send the labels as a JSON list",
                                    cell_shown(self->column, seen)));
    self->matched_value_with_commas = true;
    if (!self->matched_part) return true;
    spellings_forget(&self->column->spellings, memory);
    self->starts_over_at = row;
    return true;
}

static int32_t judge_match(void *context, row_batch *batch, size_t row, const cell_text *seen) {
    condition *self = context;
    if (self->seen.count < MOST_LISTED &&
        names_add(&self->seen, self->column->source->memory, seen->text, seen->length) == NO_NAME)
        return MEANING_REFUSED;
    bool is_value = names_find(&self->values, seen->text, seen->length) != NO_NAME;
    bool is_part = !self->matched_value_with_commas && names_find(&self->parts, seen->text, seen->length) != NO_NAME;
    if (is_value && !self->matched_value_with_commas && memchr(seen->text, ',', seen->length) &&
        !meet_value_with_commas(self, batch, row, seen))
        return MEANING_REFUSED;
    self->matched_part |= is_part && !is_value;
    self->matched |= is_value || is_part;
    return is_value || is_part;
}

/* ---- The rows ---- */

static bool is_zero(const cell *value) {
    double plain;
    numeral number;
    if (column_plain_number(value, '.', &plain)) return plain == 0;
    cell text = cell_trimmed(*value);
    return text.length > 0 && numeral_read(text.text, text.length, &number) && number.value == 0 && number.whole;
}

static bool gather(row_filter *self, const row_block *block, size_t count, row_block *kept) {
    arena *memory = self->source->memory;
    cell *cells = arena_reserve(memory, self->cells, &self->cell_capacity, block->width * count + 1, sizeof *cells);
    if (cells) self->cells = cells;
    const cell **columns =
        arena_reserve(memory, self->columns, &self->column_capacity, block->width + 1, sizeof(cell *));
    if (columns) self->columns = columns;
    if (!cells || !columns) return false;
    for (size_t slot = 0; slot < block->width; slot++, cells += count) {
        columns[slot] = cells;
        for (size_t i = 0; i < count; i++) cells[i] = block->columns[slot][self->origins[i]];
    }
    for (size_t i = 0; i < count; i++) self->positions[i] = row_position(block, self->origins[i]);
    *kept = (row_block){.rows = count, .width = block->width, .columns = columns, .positions = self->positions};
    return true;
}

void filter_apply(row_filter *self, const row_block *block, kept_rows *kept) {
    row_batch batch;
    bool matches[BLOCK_ROWS];
    batch_start(&batch, block, 0);
    memset(matches, true, sizeof matches);
    *kept = (kept_rows){.block = *block, .origins = self->origins};
    for (condition *each = self->conditions; each < self->conditions + self->count; each++) {
        int32_t meanings[BLOCK_ROWS];
        each->starts_over_at = SIZE_MAX;
        column_read_meanings(each->column, &batch, judge_match, each, meanings);
        for (size_t row = 0; row < batch.count; row++) matches[row] &= meanings[row] != 0;
        if (each->starts_over_at == SIZE_MAX) continue;
        memset(matches, false, each->starts_over_at);
        kept->starts_over = true;
        self->matches = 0;
    }
    const cell *frequencies = self->frequency ? column_cells(self->frequency, &batch) : NULL;
    size_t count = 0;
    for (size_t row = 0; row < batch.count; row++) {
        self->origins[count] = (uint16_t)row;
        self->matches += matches[row];
        count += matches[row] && !(frequencies && is_zero(&frequencies[row]));
    }
    self->rows += batch.count;
    kept->refused = batch.refused;
    if (count == block->rows || gather(self, block, count, &kept->block)) return;
    kept->block.rows = 0;
    kept->refused = true;
}

uint64_t filter_passed_over(const row_filter *self) { return self->rows - self->matches; }

bool filter_refuse_all(const row_filter *self) {
    problem *fault = self->source->fault;
    if (self->matches > 0)
        return refuse(fault, PROBLEM_NO_DATA, "/frequency",
                      "every row in use has a frequency of 0; at least one trial is needed");
    const condition *culprit = self->conditions;
    while (culprit->matched && culprit + 1 < self->conditions + self->count) culprit++;
    fault->column = column_name(culprit->column);
    fault->labels = (text_list){.items = culprit->seen.names, .count = culprit->seen.count};
    problem_settled_by(fault, "where");
    return refuse(fault, PROBLEM_NO_DATA, "/where", "no row matches where%s; column \"%s\" holds %s",
                  culprit->matched ? " in all its columns at once" : "", fault->column,
                  quoted_list(self->source->memory, culprit->seen.names, culprit->seen.count));
}
