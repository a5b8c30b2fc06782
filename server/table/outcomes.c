#include "table/outcomes.h"

#include <math.h>

enum { MOST_LISTED = 50 };

/* A spelling's meaning packs three things: its side (success or failure), whether it is the column's own name, and its
 * index among the listed labels. */
enum { IS_SUCCESS = 1, IS_HEADING = 2, PLACE_SHIFT = 2, UNLISTED = MOST_LISTED << PLACE_SHIFT };

typedef struct {
    const char *text, *shown; /* its first spelling in code point order, and in the table */
    outcome side;             /* OUTCOME_INVALID for a stray one */
    bool is_number, follows_stray;
    uint64_t row, position; /* of its first cell */
} seen_label;

struct outcome_reader {
    table_column *column;
    label_value *value_of;
    label_list lists[2]; /* by side: failure, success */
    bool labelled;       /* whether either is given */
    /* The side of the labels that neither list names, and how many of those there may be. */
    outcome other_side;
    size_t most_others;
    label_set others;
    bool has_heading;

    label_set listed; /* the first labels */
    seen_label labels[MOST_LISTED + 1];
    const seen_label *stray; /* the first */
};

/* A decimal comma counts only in a whole number such as 1,0, and what only rounds to 1 is not 1. */
static double plain_number_value(const char *text, size_t length) {
    numeral number;
    if (!numeral_read(text, length, &number) || number.formatted) return NAN;
    return number.whole || (number.mark != MARK_COMMA && number.value != floor(number.value)) ? number.value + 0.0
                                                                                              : NAN;
}

/* Texts that stand for the same number, such as 1, "TRUE" and "Yes", are one label. */
static double outcome_value(const char *text, size_t length) {
    outcome word = outcome_of_word(text, length);
    return word <= OUTCOME_ONE ? (double)word : plain_number_value(text, length);
}

outcome_reader *outcomes_new(table_column *column) {
    const table_spec *spec = column->source->spec;
    arena *memory = column->source->memory;
    outcome_reader *self = arena_zeroed(memory, 1, sizeof *self);
    if (!self) return NULL;
    bool rest_fail = spec_fails_all_others(spec);
    text_list failure = rest_fail ? (text_list){0} : spec->failure;
    self->column = column;
    self->labelled = spec->success.count + spec->failure.count > 0;
    self->value_of = self->labelled && column->exact ? plain_number_value : outcome_value;
    self->others.exact = self->listed.exact = column->exact;
    self->other_side = spec->success.count > 0 ? OUTCOME_ZERO : OUTCOME_ONE;
    self->most_others = spec->success.count > 0 && failure.count > 0 ? 0 : 1;
    if (rest_fail) self->most_others = SIZE_MAX;
    if (rest_fail && spec->success.count == 0) {
        problem_record(column->source->fault, PROBLEM_MISSING_FIELD, "/success",
                       "failure is *, for all the labels that success does not name; give success too");
        return NULL;
    }
    bool started = label_list_start(&self->lists[OUTCOME_ONE], memory, spec->success, column->exact, self->value_of) &&
                   label_list_start(&self->lists[OUTCOME_ZERO], memory, failure, column->exact, self->value_of);
    return started ? self : NULL;
}

static size_t listed_count(const outcome_reader *self) { return self->listed.keys.count; }

/* In the order of their first rows. OUTCOME_INVALID gives those of any side. */
static const char **texts_of(const outcome_reader *self, outcome side, size_t *count) {
    const char **texts = arena_alloc(self->column->source->memory, listed_count(self) * sizeof *texts);
    *count = 0;
    for (size_t i = 0; texts && i < listed_count(self); i++)
        if (side == OUTCOME_INVALID || self->labels[i].side == side) texts[(*count)++] = self->labels[i].text;
    return texts;
}

text_list outcomes_seen(const outcome_reader *self, outcome side) {
    size_t count;
    const char **texts = texts_of(self, side, &count);
    labels_sort(texts, count);
    return (text_list){.items = texts, .count = count};
}

const label_list *outcomes_success_labels(const outcome_reader *self) { return &self->lists[OUTCOME_ONE]; }

bool outcomes_have_stray(const outcome_reader *self) { return self->stray != NULL; }

static bool is_named(const outcome_reader *self, const char *text) {
    return label_list_find(&self->lists[OUTCOME_ONE], text, strlen(text)) != NO_NAME ||
           label_list_find(&self->lists[OUTCOME_ZERO], text, strlen(text)) != NO_NAME;
}

/* ---- Which side a label is on ---- */

/* A label as the sets have it: its text, or the number that it stands for. */
typedef struct {
    const char *text;
    size_t length;
    double value; /* NaN for a word */
    printed_number printed;
} label_identity;

static void identify(const outcome_reader *self, const char *text, size_t length, label_identity *label) {
    *label = (label_identity){text, length, .value = self->value_of(text, length)};
    if (isnan(label->value)) return;
    label->printed = number_text(label->value);
    label->text = label->printed.text;
    label->length = strlen(label->text);
}

/* Qualtrics heads a column with its name, its question, and then such a text. */
static bool is_import_id(const char *text, size_t length) {
    static const char start[] = "{\"ImportId\":";
    return length >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

/* OUTCOME_MISSING if neither list has the label, and OUTCOME_INVALID if both do. */
static outcome side_by_lists(outcome_reader *self, const cell_text *seen) {
    outcome found = OUTCOME_MISSING;
    for (outcome side = OUTCOME_ZERO; side <= OUTCOME_ONE; side++) {
        size_t label = label_list_find(&self->lists[side], seen->text, seen->length);
        if (label == NO_NAME) continue;
        self->lists[side].labels[label].matched = true;
        found = found == OUTCOME_MISSING ? side : OUTCOME_INVALID;
    }
    return found;
}

static outcome side_of_unnamed(outcome_reader *self, const label_identity *label) {
    if (!self->labelled) return label->value == 0 || label->value == 1 ? (outcome)label->value : OUTCOME_INVALID;
    if (is_import_id(label->text, label->length)) return OUTCOME_INVALID;
    size_t number = self->others.keys.count == 0
                        ? label_set_add(&self->others, self->column->source->memory, label->text, label->length)
                        : label_set_find(&self->others, label->text, label->length);
    return self->most_others > 1 || number < self->most_others ? self->other_side : OUTCOME_INVALID;
}

/* The label's place in the list, to which it is added if there is room; or MOST_LISTED. */
static size_t list_label(outcome_reader *self, const row_batch *batch, size_t row, const cell_text *seen,
                         const label_identity *label, outcome side) {
    arena *memory = self->column->source->memory;
    size_t known = listed_count(self), place = label_set_find(&self->listed, label->text, label->length);
    if (place != NO_NAME) {
        if (spelling_compare(seen->text, seen->length, self->labels[place].text) < 0)
            self->labels[place].text = phrase(memory, "%.*s", (int)seen->length, seen->text);
        return place;
    }
    if (known == MOST_LISTED && side != OUTCOME_INVALID) return MOST_LISTED;
    self->labels[known] =
        (seen_label){.text = phrase(memory, "%.*s", (int)seen->length, seen->text),
                     .shown = cell_shown(self->column, seen),
                     .side = side,
                     .is_number = !isnan(label->value) && !is_outcome_letter(seen->text, seen->length),
                     .row = batch->rows_before + row,
                     .position = row_position(batch->block, row)};
    if (known < MOST_LISTED) label_set_add(&self->listed, memory, label->text, label->length);
    return known;
}

static bool refuse_stray(const outcome_reader *self);

static bool spells_heading(const found_column *column, cell value) {
    cell text = cell_trimmed(value);
    if (text.length == 0) return column->unnamed;
    return text.length == strlen(column->name) && memcmp(text.text, column->name, text.length) == 0;
}

static int32_t judge_outcome(void *context, row_batch *batch, size_t row, const cell_text *seen) {
    outcome_reader *self = context;
    const table_source *source = self->column->source;
    outcome side = side_by_lists(self, seen);
    bool would_be_taken = self->labelled && self->most_others > 0;
    int marker =
        seen->marker == NOT_MISSING && would_be_taken ? usual_marker_of(seen->text, seen->length) : seen->marker;
    if (side == OUTCOME_MISSING && marker != NOT_MISSING)
        return source->spec->missing_is_failure
                   ? UNLISTED
                   : column_missing_meaning(self->column, marker, seen->text, seen->length);
    label_identity label;
    identify(self, seen->text, seen->length, &label);
    if (side == OUTCOME_MISSING) side = side_of_unnamed(self, &label);
    size_t place = list_label(self, batch, row, seen, &label, side);
    if (arena_exhausted(source->memory)) return MEANING_REFUSED;
    if (side == OUTCOME_INVALID && !self->stray) self->stray = &self->labels[place];
    if (self->stray && listed_count(self) == MOST_LISTED) {
        refuse_stray(self);
        return MEANING_REFUSED;
    }
    bool is_heading = spec_fails_all_others(source->spec) &&
                      spells_heading(self->column->found, column_cells(self->column, batch)[row]);
    self->has_heading |= is_heading;
    return (int32_t)(place << PLACE_SHIFT) | (is_heading ? IS_HEADING : 0) | (side == OUTCOME_ONE ? IS_SUCCESS : 0);
}

/* Files that were joined repeat their header, which failure=* would count. The outcome's own cell does not prove that:
 * a column "error" may well hold "error". */
static bool repeats_header(const table_source *source, const row_batch *batch, size_t row) {
    size_t alike = 0;
    for (size_t i = 0; source_is_text(source) && i < source->leading_count && i < HEADINGS_COMPARED; i++)
        alike += spells_heading(source->leading[i], found_cells(source->leading[i], batch->block)[row]);
    return alike == HEADINGS_COMPARED;
}

static bool read_typed_digits(const cell *cells, size_t count, double *successes) {
    bool are_all = true;
    for (size_t row = 0; row < count; row++) {
        if (cells[row].form != CELL_NUMBER) return false;
        successes[row] = cells[row].number == 1;
        are_all &= cells[row].number == successes[row];
    }
    return are_all;
}

/* The fast path, for a batch of nothing but the digits 0 and 1 once both are listed. */
static bool read_digits(const outcome_reader *self, const row_batch *batch, double *successes) {
    if (self->labelled || self->stray || listed_count(self) < 2 || self->column->source->markers.stated) return false;
    if (strcmp(self->labels[0].text, "1") > 0 || strcmp(self->labels[1].text, "1") > 0) return false;
    const cell *cells = column_cells(self->column, batch);
    if (cells[0].form == CELL_NUMBER) return read_typed_digits(cells, batch->count, successes);
    unsigned all_digits = 0;
    for (size_t row = 0; row < batch->count; row++) {
        if (cells[row].length != 1) return false;
        unsigned digit = (unsigned char)*cells[row].text - (unsigned)'0';
        all_digits |= digit;
        successes[row] = (int)digit;
    }
    return all_digits <= 1;
}

void outcomes_read(outcome_reader *self, row_batch *batch, double *successes) {
    int32_t meanings[BLOCK_ROWS];
    if (read_digits(self, batch, successes)) return;
    column_read_meanings(self->column, batch, judge_outcome, self, meanings);
    for (size_t row = 0; row < batch->count; row++) successes[row] = (meanings[row] > 0) & meanings[row] & IS_SUCCESS;
    for (size_t row = 0; (self->stray || self->has_heading) && row < batch->count; row++) {
        if (meanings[row] < 0) continue;
        if (self->stray && row_position(batch->block, row) > self->stray->position)
            self->labels[meanings[row] >> PLACE_SHIFT].follows_stray = true;
        if (meanings[row] & IS_HEADING && repeats_header(self->column->source, batch, row))
            column_refuse(self->column, batch, row, PROBLEM_INVALID_VALUE,
                          "repeats the header, as where files were joined");
    }
}

/* ---- Labels that do not fit ---- */

static const char *labels_shown(const outcome_reader *self) {
    enum { MOST_SHOWN = 8 };
    arena *memory = self->column->source->memory;
    const char *list = "";
    size_t count = listed_count(self);
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
        const char *joint = i + 1 == count ? " and " : ", ";
        list = phrase(memory, "%s%s%s", list, i == 0 ? "" : joint, self->labels[i].shown);
    }
    return count > MOST_SHOWN ? phrase(memory, "%s and more", list) : list;
}

static bool has_success(const outcome_reader *self) {
    for (size_t i = 0; i < self->lists[OUTCOME_ONE].count; i++)
        if (self->lists[OUTCOME_ONE].labels[i].matched) return true;
    return false;
}

/* A first row that has a gap above row labels is plainly a header. */
static bool header_is_a_guess(const table_column *column) {
    const table_layout *layout = &column->source->sink.layout;
    return layout->header_is_guessed && layout->has_header && !spec_has(column->source->spec, ROLE_OUTCOME) &&
           column->found->index == 0;
}

/* Suggests skipping the lines that may be further headers. A heading may have been taken as the one other label, which
 * makes the true one a stray. Files that were joined also repeat their header. */
static void suggest_headings(const outcome_reader *self) {
    const table_source *source = self->column->source;
    uint64_t lines[MOST_LISTED + 1] = {self->stray->position};
    size_t count = source_repeats_heading(source, column_name(self->column), self->stray->text);
    for (const seen_label *label = self->labels; label <= self->stray && count == (size_t)(label - self->labels);
         label++) {
        bool is_wanted = label->is_number || is_named(self, label->text);
        if (is_wanted || label->follows_stray || !source_may_be_heading(source, label->row, label->text)) break;
        if (count > 0 && label == self->stray && !is_import_id(label->text, strlen(label->text))) break;
        lines[count++] = label->position;
    }
    if (count > 0) source_suggest_skip(source, (count_list){lines, count});
}

static void refuse_stray_cell(const outcome_reader *self) {
    static const char *const all_others[] = {"*"};
    const table_source *source = self->column->source;
    const char *remedy = "an outcome is 0 or 1, true or false, or yes or no. For other labels give success, for "
                         "counts give trials_column, and for a missing value list it in na";
    if (self->labelled)
        remedy = phrase(source->memory,
                        "the column holds %s, and each must count one way: list it in success or failure (failure=* "
                        "takes all the rest), or in na to leave its rows out",
                        labels_shown(self));
    if (self->stray->row == 0 && header_is_a_guess(self->column))
        remedy = phrase(source->memory, "%s. If this line is the header, give its name as outcome", remedy);
    column_refuse_at(self->column, self->stray->position, PROBLEM_INVALID_VALUE,
                     phrase(source->memory, "is %s; %s", self->stray->shown, remedy));
    source->fault->value = self->stray->text;
    if (source->spec->success.count > 0 && !spec_fails_all_others(source->spec))
        problem_remedy(source->fault, SET_TEXTS("failure", ((text_list){.items = all_others, .count = 1})));
    else
        problem_settled_by(source->fault, self->labelled ? "failure" : "success");
    if (self->stray->is_number && !self->labelled)
        problem_settled_by(source->fault, "trials_column");
    else
        source_remedy_na(source, self->stray->text);
    suggest_headings(self);
}

static bool refuse_stray(const outcome_reader *self) {
    const table_source *source = self->column->source;
    const text_list *success = &source->spec->success;
    problem *fault = source->fault;
    size_t count = listed_count(self);
    bool two_words = count <= 2 && !self->labels[0].is_number && !self->labels[count - 1].is_number;
    bool lacks_success = self->labelled ? success->count > 0 && count < MOST_LISTED && !has_success(self) : two_words;
    if (!lacks_success)
        refuse_stray_cell(self);
    else if (self->labelled)
        problem_record(
            fault, PROBLEM_INVALID_VALUE, "/success", "success is %s, but column \"%s\" holds %s; name one of those",
            quoted_list(source->memory, success->items, success->count), column_name(self->column), labels_shown(self));
    else
        problem_record(fault, PROBLEM_MISSING_FIELD, "/success",
                       "column \"%s\" holds %s; say which label counts as 1, with success", column_name(self->column),
                       labels_shown(self));
    for (size_t i = 0; lacks_success && i < count; i++)
        problem_remedy(fault, SET_TEXTS("success", ((text_list){.items = &self->labels[i].text, .count = 1})));
    fault->file = source->file;
    fault->column = column_name(self->column);
    fault->labels.items = texts_of(self, OUTCOME_INVALID, &fault->labels.count);
    return false;
}

/* In a file with no header, the first label would have been taken for one. */
static bool header_may_be_a_label(const outcome_reader *self) {
    if (!self->labelled || !header_is_a_guess(self->column)) return false;
    label_identity name;
    identify(self, column_name(self->column), strlen(column_name(self->column)), &name);
    return is_named(self, column_name(self->column)) ||
           label_set_find(&self->listed, name.text, name.length) != NO_NAME ||
           (self->others.keys.count == 0 && self->most_others > 0 && !self->column->source->spec->missing_is_failure &&
            !self->column->source->file);
}

bool outcomes_check_file(const outcome_reader *self) {
    if (self->stray) return outcomes_check(self) && refuse_stray(self);
    if (!header_may_be_a_label(self)) return true;
    problem *fault = self->column->source->fault;
    problem_remedy(fault, SET_FLAG("header", true));
    problem_remedy(fault, SET_FLAG("header", false));
    fault->file = self->column->source->file;
    return refuse(fault, PROBLEM_MISSING_FIELD, "/header",
                  "the first row, \"%s\", could be a label or the column's name; add header=false or header=true to "
                  "the query string",
                  column_name(self->column));
}

bool outcomes_check(const outcome_reader *self) {
    problem *fault = self->column->source->fault;
    return label_list_check(&self->lists[OUTCOME_ONE], fault, "success", "success[]") &&
           label_list_check(&self->lists[OUTCOME_ZERO], fault, "failure", "failure[]");
}
