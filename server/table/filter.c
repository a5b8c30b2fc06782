#include "table/filter.h"

#include "base/text.h"
#include "table/numbers.h"

enum { MOST_LISTED = 50 };

/* One column, and the labels that keep a row. */
typedef struct {
    table_column *column;
    label_list labels;
    /* JSON spells a number by its value and a flag in lower case, whatever was typed. */
    name_set typed_spellings;
    size_t *label_of_typed;
    bool matched;
    name_set seen; /* the first labels */
} condition;

struct row_filter {
    table_source *source;
    condition *conditions;
    size_t count;
    const table_column *frequency;
    uint64_t rows, matches, kept;
    cell *cells;
    const cell **columns;
    size_t cell_capacity, column_capacity;
    uint64_t positions[BLOCK_ROWS];
    uint16_t origins[BLOCK_ROWS];
};

/* ---- The conditions ---- */

static bool start_condition(condition *self, arena *memory, text_list values) {
    if (!label_list_start(&self->labels, memory, values, self->column->exact, NULL)) return false;
    self->label_of_typed = arena_alloc(memory, (self->labels.count + 1) * sizeof *self->label_of_typed);
    for (size_t i = 0; self->label_of_typed && i < self->labels.count; i++) {
        const char *text = self->labels.set.spellings[i], *typed = NULL;
        double number;
        if (strpbrk(text, ".eE") && number_read(text, strlen(text), &number))
            typed = phrase(memory, "%s", number_text(number).text);
        if (strcasecmp(text, "true") == 0) typed = "true";
        if (strcasecmp(text, "false") == 0) typed = "false";
        size_t place = typed ? names_add(&self->typed_spellings, memory, typed, strlen(typed)) : NO_NAME;
        if (place != NO_NAME) self->label_of_typed[place] = i;
    }
    return !arena_exhausted(memory);
}

row_filter *filter_new(table_source *source, const role_columns *roles) {
    column_list columns = roles->of[ROLE_FILTER];
    row_filter *self = arena_zeroed(source->memory, 1, sizeof *self);
    condition *conditions = arena_zeroed(source->memory, columns.count, sizeof *conditions);
    if (!self || !conditions) return NULL;
    self->source = source;
    self->conditions = conditions;
    self->count = columns.count;
    self->frequency = role_column(roles, ROLE_FREQUENCY);
    for (size_t i = 0; i < columns.count; i++) {
        conditions[i].column = columns.items[i];
        if (!start_condition(&conditions[i], source->memory, roles->kept_labels[i])) return NULL;
    }
    return self;
}

/* pandas writes 1 as 1.0 in a column that has a gap. */
static bool is_integer_with_point(const cell_text *seen) {
    size_t digits = *seen->text == '-';
    while (digits < seen->length && is_digit(seen->text[digits])) digits++;
    return digits > 0 && seen->length == digits + 2 && memcmp(seen->text + digits, ".0", 2) == 0;
}

static size_t find_label(const condition *self, const cell_text *seen) {
    size_t label = label_list_find(&self->labels, seen->text, seen->length);
    if (label != NO_NAME || seen->length == 0) return label;
    if (seen->form != CELL_NUMBER && seen->form != CELL_FLAG)
        return is_integer_with_point(seen) ? label_list_find(&self->labels, seen->text, seen->length - 2) : NO_NAME;
    size_t typed = names_find(&self->typed_spellings, seen->text, seen->length);
    return typed == NO_NAME ? NO_NAME : self->label_of_typed[typed];
}

static int32_t judge_match(void *context, row_batch *batch, size_t row, const cell_text *seen) {
    (void)batch;
    (void)row;
    condition *self = context;
    if (self->seen.count < MOST_LISTED &&
        names_add(&self->seen, self->column->source->memory, seen->text, seen->length) == NO_NAME)
        return MEANING_REFUSED;
    size_t label = find_label(self, seen);
    if (label != NO_NAME) self->labels.labels[label].matched = self->matched = true;
    return label != NO_NAME;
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

bool filter_apply(row_filter *self, kept_rows *rows) {
    const row_block block = rows->block;
    row_batch batch;
    bool matches[BLOCK_ROWS];
    batch_start(&batch, &block, 0);
    memset(matches, true, sizeof matches);
    for (condition *each = self->conditions; each < self->conditions + self->count; each++) {
        int32_t meanings[BLOCK_ROWS];
        column_read_meanings(each->column, &batch, judge_match, each, meanings);
        for (size_t row = 0; row < batch.count; row++) matches[row] &= meanings[row] != 0;
    }
    const cell *frequencies = self->frequency ? column_cells(self->frequency, &batch) : NULL;
    size_t count = 0;
    for (size_t row = 0; row < batch.count; row++) {
        self->origins[count] = (uint16_t)row;
        self->matches += matches[row];
        count += matches[row] && !(frequencies && is_zero(&frequencies[row]));
    }
    self->rows += batch.count;
    self->kept += count;
    if (count == block.rows) return true;
    rows->origins = self->origins;
    rows->block.rows = 0;
    return gather(self, &block, count, &rows->block) && !batch.refused;
}

uint64_t filter_passed_over(const row_filter *self) { return self->rows - self->matches; }

const label_list *filter_labels(const row_filter *self, size_t place) { return &self->conditions[place].labels; }

static bool refuse_all(const row_filter *self) {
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

bool filter_check(const row_filter *self) {
    for (const condition *each = self->conditions; each < self->conditions + self->count; each++)
        if (!label_list_check(&each->labels, self->source->fault, "where",
                              phrase(self->source->memory, "where[%s]", column_name(each->column))))
            return false;
    return self->kept > 0 || refuse_all(self);
}
