#include "api/columns/census.h"

#include "base/number.h"
#include "base/sizes.h"
#include "table/labels.h"
#include "table/source.h"

/* JSON may bring a new key in each row, and each column costs time in every row. */
enum { MOST_JSON_COLUMNS = 1000 };
/* Each column may count an equal share of the different texts, so whether it has too many does not depend on the order
 * of the rows. */
enum { BYTES_A_TEXT = 64, LEAST_BYTES_A_COLUMN = 128 << 10 };
enum { REMEMBERED_SPELLINGS = 10000 }; /* which the columns share too */

/* What a cell means, where it is not the index of its text. */
enum { MEANS_MISSING = -1, MEANS_UNCOUNTED = -2, MEANS_QUOTED_MARKER = -3, MEANS_NO_MEMORY = -4 };
enum { MEANS_SAMPLED = -5 }; /* as MEANS_UNCOUNTED, but the text must be seen each time */

/* ---- Texts ---- */

static bool has_too_many_texts(const census *self, const census_column *column) {
    size_t share = lesser(MOST_COUNTED_TEXTS / self->column_count, MAX_COLUMN_TEXTS);
    return column->texts.count > share || column->text_bytes > LEAST_BYTES_A_COLUMN + BYTES_A_TEXT * share;
}

static int32_t add_text(census_column *column, arena *memory, const char *text, size_t length, bool is_marker) {
    size_t known = column->texts.count;
    text_count *counts = arena_reserve(memory, column->counts, &column->count_capacity, known + 1, sizeof *counts);
    if (!counts) return MEANS_NO_MEMORY;
    column->counts = counts;
    size_t number = names_add(&column->texts, memory, text, length);
    if (number == NO_NAME) return MEANS_NO_MEMORY;
    if (number == known) {
        counts[known] = (text_count){.is_marker = is_marker};
        column->text_bytes += length;
    }
    return (int32_t)number;
}

/* Keeps the first texts in code point order. A text that is pushed out can never come back, so the counts of those that
 * stay are exact. */
static int32_t add_to_sample(census_column *column, arena *memory, const char *text, size_t length, uint64_t rows) {
    if (!column->sample) column->sample = arena_zeroed(memory, MOST_LABELS_SHOWN, sizeof *column->sample);
    sampled_text *sample = column->sample;
    if (!sample) return MEANS_NO_MEMORY;
    size_t place = column->sample_count;
    int order = 1;
    while (place > 0 && (order = spelling_compare(text, length, sample[place - 1].text)) < 0) place--;
    if (order == 0) {
        sample[place - 1].rows += rows;
        return MEANS_SAMPLED;
    }
    if (place == MOST_LABELS_SHOWN) return MEANS_UNCOUNTED;
    if (column->sample_count < MOST_LABELS_SHOWN) column->sample_count++;
    char *copy = arena_resize(memory, sample[column->sample_count - 1].text, length + 1);
    if (!copy) return MEANS_NO_MEMORY;
    *(char *)mempcpy(copy, text, length) = '\0';
    memmove(&sample[place + 1], &sample[place], (column->sample_count - 1 - place) * sizeof *sample);
    sample[place] = (sampled_text){copy, rows};
    return MEANS_SAMPLED;
}

static int32_t count_text(census_column *column, arena *memory, const char *text, size_t length, bool is_marker) {
    if (!column->is_uncounted) return add_text(column, memory, text, length, is_marker);
    return is_marker ? MEANS_QUOTED_MARKER : add_to_sample(column, memory, text, length, 1);
}

/* ---- Kinds ---- */

#define KIND_BIT(kind) (1U << COLUMN_##kind)
enum { FITS_ONLY_LABELS = KIND_BIT(OUTCOME) | KIND_BIT(NUMBER) | KIND_BIT(TIME) };

static bool fits_times(const census *self, census_column *column, cell value) {
    if (!column->times) {
        column->times = arena_alloc(self->memory, sizeof *column->times);
        if (!column->times) return false;
        *column->times = self->times;
    }
    int64_t seconds[MOST_READINGS];
    return time_read(column->times, value.text, value.length, seconds) == TIME_READ;
}

/* A number, such as 20260314, is a time only by a stated format. `number` is NULL for a text that is none. */
static unsigned misfits_of(const census *self, census_column *column, cell value, const double *number) {
    bool is_outcome = number ? *number == 0 || *number == 1 : outcome_of_word(value.text, value.length) <= OUTCOME_ONE;
    bool may_be_time = !is_outcome && !(column->misfits & KIND_BIT(TIME)) && (!number || self->times.count > 0);
    return (is_outcome ? 0 : KIND_BIT(OUTCOME)) | (number ? 0 : KIND_BIT(NUMBER)) |
           (may_be_time && fits_times(self, column, value) ? 0 : KIND_BIT(TIME));
}

column_kind census_kind(const census_column *column) {
    return column->filled == 0 ? COLUMN_LABEL : (column_kind)__builtin_ctz(~column->misfits);
}

/* ---- Cells ---- */

static int32_t meaning_of_number(census *self, census_column *column, double number) {
    char text[NUMBER_TEXT_SIZE + CELL_READABLE] = "";
    size_t length = (size_t)(stpcpy(text, number_text(number).text) - text);
    if (marker_of(&self->markers, text, length, self->is_exact) != NOT_MISSING) return MEANS_MISSING;
    column->misfits |= misfits_of(self, column, (cell){.text = text, .length = (uint32_t)length}, &number);
    return count_text(column, self->memory, text, length, false);
}

static int32_t meaning_of(census *self, census_column *column, cell value) {
    column->holds_objects |= value.form == CELL_OBJECT;
    if (value.form == CELL_ABSENT || value.form == CELL_OBJECT) return MEANS_MISSING;
    if (value.form == CELL_NUMBER) return meaning_of_number(self, column, value.number);
    if (!cell_has_text(value) || memchr(value.text, '\0', value.length)) {
        column->misfits = FITS_ONLY_LABELS;
        return MEANS_UNCOUNTED;
    }
    value = cell_trimmed(value);
    int marker = value.length == 0 ? MARKER_EMPTY : marker_of(&self->markers, value.text, value.length, self->is_exact);
    bool is_marker = marker != NOT_MISSING;
    if (is_marker && (marker == MARKER_EMPTY || value.form != CELL_QUOTED || self->markers.stated))
        return MEANS_MISSING;
    if (!is_marker && column->misfits != FITS_ONLY_LABELS) {
        numeral number;
        bool is_number = numeral_read(value.text, value.length, &number);
        column->misfits |= misfits_of(self, column, value, is_number ? &number.value : NULL);
    }
    return count_text(column, self->memory, value.text, value.length, is_marker);
}

static bool count_cells(census *self, census_column *column, const cell *cells, size_t rows) {
    const size_t most_spellings = REMEMBERED_SPELLINGS / self->column_count;
    for (size_t row = 0; row < rows; row++) {
        int32_t meaning;
        if (!spelling_recall(&column->spellings, &cells[row], &meaning)) {
            meaning = meaning_of(self, column, cells[row]);
            if (meaning == MEANS_NO_MEMORY) return false;
            if (meaning != MEANS_SAMPLED && column->spellings.count < most_spellings)
                spelling_note(&column->spellings, self->memory, &cells[row], meaning);
        }
        if (meaning >= 0) column->counts[meaning].rows++;
        column->filled += meaning == MEANS_UNCOUNTED || meaning == MEANS_SAMPLED;
        column->quoted_markers += meaning == MEANS_QUOTED_MARKER;
    }
    column->is_uncounted |= has_too_many_texts(self, column);
    return true;
}

static bool take(row_sink *sink, const row_block *block) {
    census *self = (census *)sink;
    self->rows += block->rows;
    for (size_t slot = 0; slot < block->width; slot++)
        if (!count_cells(self, &self->columns[self->by_slot[slot]], block->columns[slot], block->rows)) return false;
    return true;
}

/* ---- Columns and files ---- */

/* The column that is this occurrence of the name, which is added if it is new. NULL when out of memory. */
static census_column *column_for(census *self, const column_offer *offer, size_t occurrence) {
    char key[NUMBER_TEXT_SIZE + MAX_NESTING * (MAX_TOKEN_BYTES + 1)];
    size_t length =
        (size_t)((char *)mempcpy(stpcpy(count_print(key, occurrence), " "), offer->name, offer->length) - key);
    census_column *columns =
        arena_reserve(self->memory, self->columns, &self->column_capacity, self->column_count + 1, sizeof *columns);
    if (!columns) return NULL;
    self->columns = columns;
    size_t index = names_add(&self->keys, self->memory, key, length);
    if (index == NO_NAME) return NULL;
    if (index == self->column_count)
        columns[self->column_count++] = (census_column){.name = readable_text(self->memory, offer->name, offer->length),
                                                        .occurrence = occurrence,
                                                        .is_unnamed = offer->unnamed,
                                                        .holds_row_labels = holds_row_labels(offer) && !offer->is_key};
    return &columns[index];
}

static bool offer(row_sink *sink, const column_offer *offered, column_choice *choice) {
    census *self = (census *)sink;
    *choice = (column_choice){.slot = NO_SLOT};
    size_t most = sink->layout.is_text ? MAX_ROW_CELLS : MOST_JSON_COLUMNS;
    if (self->slot_count == most || self->column_count == MAX_ROW_CELLS) {
        self->has_more_columns = true;
        return true;
    }
    census_column *column = column_for(self, offered, 1);
    if (!column) return false;
    column->offers = column->last_file == self->file_number ? column->offers + 1 : 1;
    column->last_file = self->file_number;
    if (column->offers > 1) {
        column->has_namesake = true;
        column = column_for(self, offered, column->offers);
    }
    size_t *by_slot =
        arena_reserve(self->memory, self->by_slot, &self->slot_capacity, self->slot_count + 1, sizeof *by_slot);
    if (!by_slot) return false;
    self->by_slot = by_slot;
    if (!column) return false;
    by_slot[self->slot_count] = (size_t)(column - self->columns);
    *choice = (column_choice){.slot = self->slot_count++, .enter = true};
    return true;
}

static bool end_file(census *self) {
    if (!self->file || self->rows == self->rows_before_file) return true;
    int32_t text = add_text(&self->files, self->memory, self->file, strlen(self->file), false);
    if (text >= 0) self->files.counts[text].rows += self->rows - self->rows_before_file;
    return text >= 0;
}

static bool next_file(row_sink *sink, const char *name) {
    census *self = (census *)sink;
    if (!end_file(self)) return false;
    self->file = name;
    self->file_number++;
    self->rows_before_file = self->rows;
    self->slot_count = 0;
    return true;
}

census *census_new(text_list na, bool is_exact, arena *memory) {
    census *self = arena_zeroed(memory, 1, sizeof *self);
    if (!self) return NULL;
    self->sink = (row_sink){.offer = offer, .take = take, .next_file = next_file};
    self->memory = memory;
    self->is_exact = is_exact;
    self->times.memory = memory;
    self->files = (census_column){.name = "_file", .occurrence = 1, .misfits = FITS_ONLY_LABELS};
    return markers_start(&self->markers, memory, na) ? self : NULL;
}

static void add_up(census_column *column) {
    for (size_t i = 0; i < column->texts.count; i++)
        *(column->counts[i].is_marker ? &column->quoted_markers : &column->filled) += column->counts[i].rows;
}

static bool sample_counted_texts(census_column *column, arena *memory) {
    for (size_t i = 0; i < column->texts.count; i++) {
        const char *text = column->texts.names[i];
        if (column->counts[i].is_marker) continue;
        if (add_to_sample(column, memory, text, strlen(text), column->counts[i].rows) == MEANS_NO_MEMORY) return false;
    }
    return true;
}

bool census_finish(census *self) {
    if (!end_file(self)) return false;
    add_up(&self->files);
    for (census_column *column = self->columns; column < self->columns + self->column_count; column++) {
        add_up(column);
        column->is_uncounted |= has_too_many_texts(self, column);
        if (column->is_uncounted && !sample_counted_texts(column, self->memory)) return false;
    }
    return true;
}
