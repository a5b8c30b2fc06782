#include "table/outcomes.h"

#include <inttypes.h>
#include <math.h>

#include "table/label_list.h"

enum { MOST_LISTED = 50 };

typedef struct {
    const char *text, *shown; /* as it was first spelled */
    outcome side;             /* OUTCOME_INVALID for a stray one */
    bool is_number, follows_stray;
    uint64_t row, position; /* of its first cell */
} seen_label;

struct outcome_reader {
    table_column *column;
    label_list lists[2]; /* by side: failure, success */
    bool labelled;       /* whether either is given */
    /* The side of the labels that neither list names, and how many of those there may be. */
    outcome other_side;
    size_t others, most_others;
    name_set other_labels;
    size_t loose_successes;
    bool has_exact_success, took_back;
    size_t took_back_row;

    name_set identities; /* of the first labels */
    seen_label labels[MOST_LISTED];
    const seen_label *stray;
};

bool all_others_fail(const settings *asked) {
    return asked->failure.count == 1 && strcmp(asked->failure.items[0], "*") == 0;
}

outcome_reader *outcomes_new(table_column *column) {
    const settings *asked = column->source->asked;
    arena *memory = column->source->memory;
    outcome_reader *self = arena_zeroed(memory, 1, sizeof *self);
    if (!self) return NULL;
    bool rest_fail = all_others_fail(asked);
    text_list failure = rest_fail ? (text_list){0} : asked->failure;
    self->column = column;
    self->labelled = asked->success.count + asked->failure.count > 0;
    self->other_side = asked->success.count > 0 ? OUTCOME_ZERO : OUTCOME_ONE;
    self->most_others = asked->success.count > 0 && failure.count > 0 ? 0 : 1;
    if (rest_fail) self->most_others = SIZE_MAX;
    if (rest_fail && asked->success.count == 0) {
        problem_record(column->source->fault, PROBLEM_MISSING_FIELD, "/success",
                       "failure is *, for all the labels that success does not name; give success too");
        return NULL;
    }
    bool started = label_list_start(&self->lists[OUTCOME_ONE], memory, asked->success) &&
                   label_list_start(&self->lists[OUTCOME_ZERO], memory, failure);
    return started ? self : NULL;
}

static size_t listed_count(const outcome_reader *self) { return self->identities.count; }

bool outcomes_had_success(const outcome_reader *self) { return self->has_exact_success || self->loose_successes > 0; }

text_list outcomes_seen(const outcome_reader *self, outcome side) {
    const char **texts = arena_alloc(self->column->source->memory, listed_count(self) * sizeof *texts);
    size_t count = 0;
    for (size_t i = 0; texts && i < listed_count(self); i++)
        if (side == OUTCOME_INVALID || self->labels[i].side == side) texts[count++] = self->labels[i].text;
    return (text_list){.items = texts, .count = count};
}

/* ---- Which side a label is on ---- */

/* Qualtrics heads a column with its name, its question, and then such a text. */
static bool is_import_id(const label_identity *label) {
    static const char start[] = "{\"ImportId\":";
    return label->key_length >= strlen(start) && memcmp(label->key, start, strlen(start)) == 0;
}

static outcome side_of_other(outcome_reader *self, const label_identity *label) {
    if (is_import_id(label)) return OUTCOME_INVALID;
    size_t known = self->other_labels.count;
    arena *memory = self->column->source->memory;
    if (known < MOST_LISTED && names_add(&self->other_labels, memory, label->key, label->key_length) == known)
        self->others++;
    return self->others <= self->most_others ? self->other_side : OUTCOME_INVALID;
}

/* The labels that stood in for the success are failures, if there is room for them as such. */
static bool take_back_loose_successes(outcome_reader *self) {
    if (self->has_exact_success || self->column->source->asked->success.count > 1 ||
        self->others + self->loose_successes > self->most_others)
        return false;
    self->others += self->loose_successes;
    for (size_t i = 0; i < listed_count(self); i++)
        if (self->labels[i].side == OUTCOME_ONE) self->labels[i].side = OUTCOME_ZERO;
    spellings_forget(&self->column->spellings, self->column->source->memory);
    self->took_back = true;
    return true;
}

static outcome side_by_lists(outcome_reader *self, const label_identity *label, size_t row) {
    label_match success = label_list_match(&self->lists[OUTCOME_ONE], label);
    label_match failure = label_list_match(&self->lists[OUTCOME_ZERO], label);
    if (success == failure) return success == LABEL_UNLISTED ? side_of_other(self, label) : OUTCOME_INVALID;
    if (failure > success) return failure == LABEL_EXACT_AFTER_LOOSE ? OUTCOME_INVALID : OUTCOME_ZERO;
    if (success == LABEL_EXACT_AFTER_LOOSE) {
        if (!take_back_loose_successes(self)) return OUTCOME_INVALID;
        self->took_back_row = row;
    }
    self->loose_successes += success == LABEL_LOOSE;
    self->has_exact_success |= success != LABEL_LOOSE;
    return OUTCOME_ONE;
}

static outcome side_by_value(const label_identity *label) {
    if (label->value == 1) return OUTCOME_ONE;
    return label->value == 0 ? OUTCOME_ZERO : OUTCOME_INVALID;
}

/* Finds the label among those listed, or lists it if there is room. NULL when it is not listed. */
static seen_label *listed(outcome_reader *self, const row_batch *batch, size_t row, const label_identity *label,
                          const cell_text *seen, bool *is_new) {
    arena *memory = self->column->source->memory;
    size_t known = listed_count(self), number = names_find(&self->identities, label->key, label->key_length);
    *is_new = number == NO_NAME;
    if (!*is_new) return &self->labels[number];
    if (known == MOST_LISTED || names_add(&self->identities, memory, label->key, label->key_length) == NO_NAME)
        return NULL;
    self->labels[known] = (seen_label){.text = phrase(memory, "%.*s", (int)seen->length, seen->text),
                                       .shown = cell_shown(self->column, seen),
                                       .side = OUTCOME_INVALID,
                                       .is_number = !isnan(label->value),
                                       .row = batch->rows_before + row,
                                       .position = row_position(batch->block, row)};
    return &self->labels[known];
}

static bool is_named(const outcome_reader *self, const label_identity *label) {
    return label_list_names(&self->lists[OUTCOME_ONE], label) || label_list_names(&self->lists[OUTCOME_ZERO], label);
}

static bool spells_heading(const found_column *column, const row_batch *batch, size_t row) {
    cell text = cell_trimmed(batch->block->columns[column->slot][row]);
    if (text.length == 0) return column->unnamed;
    return text.length == strlen(column->name) && memcmp(text.text, column->name, text.length) == 0;
}

/* Files that were joined repeat their header, which failure=* would count. The outcome's own cell does not prove that:
 * a column "error" may well hold "error". */
static bool repeats_header(const outcome_reader *self, const row_batch *batch, size_t row) {
    const table_source *source = self->column->source;
    if (!all_others_fail(source->asked) || source->leading_count < HEADINGS_COMPARED) return false;
    for (size_t i = 0; i < HEADINGS_COMPARED; i++)
        if (!spells_heading(&source->leading[i], batch, row)) return false;
    return spells_heading(self->column->found, batch, row);
}

static int32_t refuse_header(const outcome_reader *self, row_batch *batch, size_t row) {
    column_refuse(self->column, batch, row, PROBLEM_INVALID_VALUE, "repeats the header, as where files were joined");
    return MEANING_REFUSED;
}

static int32_t judge_outcome(void *context, row_batch *batch, size_t row, const cell_text *seen) {
    outcome_reader *self = context;
    label_identity label;
    label_identify(seen->text, seen->length, &label);
    if (seen->marker != NOT_MISSING && !is_named(self, &label))
        return column_missing_meaning(self->column, seen->marker, seen->text, seen->length);
    if (repeats_header(self, batch, row)) return refuse_header(self, batch, row);
    bool is_new;
    seen_label *entry = listed(self, batch, row, &label, seen, &is_new);
    if (!is_new) return (int32_t)entry->side;
    outcome side = self->labelled ? side_by_lists(self, &label, row) : side_by_value(&label);
    if (entry) entry->side = side;
    if (side != OUTCOME_INVALID) return (int32_t)side;
    if (!entry) {
        column_refuse(self->column, batch, row, PROBLEM_INVALID_VALUE,
                      phrase(self->column->source->memory, "is %s, which is neither a success nor a failure",
                             cell_shown(self->column, seen)));
        return MEANING_REFUSED;
    }
    self->stray = entry;
    spellings_forget(&self->column->spellings, self->column->source->memory); /* the survey has its own meanings */
    return MEANING_REFUSED;
}

/* The fast path, for a batch of nothing but the digits 0 and 1 once both are listed. */
static bool read_digits(const outcome_reader *self, const row_batch *batch, double *successes) {
    if (self->labelled || listed_count(self) < 2 || self->column->source->markers.stated) return false;
    const cell *cells = column_cells(self->column, batch);
    unsigned all_digits = 0;
    for (size_t row = 0; row < batch->count; row++) {
        if (cells[row].length != 1) return false;
        unsigned digit = (unsigned char)*cells[row].text - (unsigned)'0';
        all_digits |= digit;
        successes[row] = (int)digit;
    }
    return all_digits <= 1;
}

bool outcomes_read(outcome_reader *self, row_batch *batch, double *successes) {
    int32_t sides[BLOCK_ROWS];
    if (read_digits(self, batch, successes)) return false;
    self->took_back = false;
    column_read_meanings(self->column, batch, judge_outcome, self, sides);
    for (size_t row = 0; row < batch->count; row++) successes[row] = sides[row] > 0;
    if (self->took_back) memset(successes, 0, self->took_back_row * sizeof *successes);
    return self->took_back;
}

/* ---- Labels that do not fit ---- */

bool outcomes_have_stray(const outcome_reader *self) { return self->stray != NULL; }

/* The label's place in the list, or MOST_LISTED for a missing value. */
static int32_t judge_in_survey(void *context, row_batch *batch, size_t row, const cell_text *seen) {
    outcome_reader *self = context;
    if (seen->marker != NOT_MISSING) return MOST_LISTED;
    label_identity label;
    bool is_new;
    label_identify(seen->text, seen->length, &label);
    const seen_label *entry = listed(self, batch, row, &label, seen, &is_new);
    return entry ? (int32_t)(entry - self->labels) : MEANING_REFUSED;
}

bool outcomes_survey(outcome_reader *self, const row_block *block) {
    row_batch batch;
    int32_t places[BLOCK_ROWS];
    batch_start(&batch, block, 0);
    column_read_meanings(self->column, &batch, judge_in_survey, self, places);
    for (size_t row = 0; row < batch.count; row++)
        if (places[row] < MOST_LISTED && row_position(block, row) > self->stray->position)
            self->labels[places[row]].follows_stray = true;
    return !batch.refused || outcomes_check(self);
}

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

static bool lists_success(const outcome_reader *self) {
    for (size_t i = 0; i < listed_count(self); i++) {
        label_identity label;
        label_identify(self->labels[i].text, strlen(self->labels[i].text), &label);
        if (label_list_resembles(&self->lists[OUTCOME_ONE], &label)) return true;
    }
    return false;
}

/* A first row that has a gap above row labels is plainly a header. */
static bool header_is_a_guess(const table_column *column) {
    const table_source *source = column->source;
    return source_is_csv(source) && source->sink.layout.has_header && !source->header_is_stated &&
           !source->asked->outcome && column->found->index == 0;
}

/* The lines that may be further headers, as "2,3", or "". A heading that took the place of the one other label has
 * made a stray of the true one; and files that were joined repeat their header. */
static const char *lines_of_headings(const outcome_reader *self) {
    const table_source *source = self->column->source;
    const char *lines = "";
    for (const seen_label *label = self->labels; label <= self->stray; label++) {
        label_identity identity;
        label_identify(label->text, strlen(label->text), &identity);
        bool is_wanted = !isnan(identity.value) || label_list_resembles(&self->lists[OUTCOME_ONE], &identity) ||
                         label_list_resembles(&self->lists[OUTCOME_ZERO], &identity);
        if (is_wanted || label->follows_stray || !source_may_be_heading(source, label->row, label->text)) break;
        if (*lines && label == self->stray && !is_import_id(&identity)) break;
        lines = phrase(source->memory, "%s%s%" PRIu64, lines, *lines ? "," : "", label->position);
    }
    bool is_own_name = source_repeats_heading(source, column_name(self->column), self->stray->text);
    return is_own_name ? phrase(source->memory, "%" PRIu64, self->stray->position) : lines;
}

static void refuse_stray_cell(const outcome_reader *self) {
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
    problem_settled_by(source->fault, self->labelled ? "failure" : "success");
    problem_settled_by(source->fault, self->stray->is_number && !self->labelled ? "trials_column" : "na");
}

bool outcomes_refuse_stray(const outcome_reader *self, bool may_be_heading) {
    const table_source *source = self->column->source;
    const text_list *success = &source->asked->success;
    bool two_words =
        listed_count(self) <= 2 && !self->labels[0].is_number && !self->labels[listed_count(self) - 1].is_number;
    problem_withdraw(source->fault);
    if (!self->labelled && two_words)
        problem_record(source->fault, PROBLEM_MISSING_FIELD, "/success",
                       "column \"%s\" holds %s; say which label counts as 1, with success", column_name(self->column),
                       labels_shown(self));
    else if (success->count > 0 && listed_count(self) < MOST_LISTED && !lists_success(self))
        problem_record(source->fault, PROBLEM_INVALID_VALUE, "/success",
                       "success is %s, but column \"%s\" holds %s; name one of those",
                       quoted_list(source->memory, success->items, success->count), column_name(self->column),
                       labels_shown(self));
    else
        refuse_stray_cell(self);
    if (source->fault->field_count == 0) problem_settled_by(source->fault, "success");
    const char *headings = may_be_heading && source->fault->position_unit ? lines_of_headings(self) : "";
    if (*headings) source_suggest_skip(source, headings);
    source->fault->column = column_name(self->column);
    source->fault->labels = outcomes_seen(self, OUTCOME_INVALID);
    return false;
}

/* In a file with no header, the first label would have been taken for one. */
static bool header_may_be_a_label(const outcome_reader *self) {
    if (!self->labelled || !header_is_a_guess(self->column)) return false;
    label_identity name;
    label_identify(column_name(self->column), strlen(column_name(self->column)), &name);
    return is_named(self, &name) || names_find(&self->identities, name.key, name.key_length) != NO_NAME ||
           (self->others == 0 && self->most_others > 0);
}

bool outcomes_check(outcome_reader *self) {
    if (self->stray) return outcomes_refuse_stray(self, true);
    if (!header_may_be_a_label(self)) return true;
    problem *fault = self->column->source->fault;
    problem_settled_by(fault, "header");
    return refuse(fault, PROBLEM_MISSING_FIELD, "/header",
                  "the first row, \"%s\", could be a label or the column's name; add header=false or header=true to "
                  "the query string",
                  column_name(self->column));
}
