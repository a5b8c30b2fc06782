#include "api/table/outcomes.h"

#include <inttypes.h>

#include "api/frame/fields.h"
#include "api/sample/sample_input.h"
#include "wire/outcome.h"

/* ---- `samples` ---- */

bool samples_check_beside(request *req, const table *rows) {
    const sample *listed = req->bulk.samples;
    const char *name = rows->pointer + 1;
    uint64_t length = sample_length(listed);
    if (length != rows->rows)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, rows->shape == SHAPE_LONE_COLUMN ? rows->pointer : "/samples",
                      "samples has length %" PRIu64 " and %s has length %zu; they must match one to one, with null for "
                      "a missing value",
                      length, name, rows->rows);
    if (!row_numbers_agree(&listed->rows, &rows->keys))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/samples",
                      "samples and %s differ in their row numbers; list the same rows in the same order", name);
    return request_needs_bits(req, listed, "/samples");
}

static bool read_samples(request *req, row_outcomes *found) {
    const sample *listed = req->bulk.samples;
    size_t rows = req->bulk.data->rows;
    const field_set column_fields = FIELD(OUTCOME) | FIELD(SUCCESS) | FIELD(TRIALS_COLUMN);
    if (is_given(req, column_fields))
        return refuse_given(req, column_fields,
                            "cannot stand beside samples, which are the outcomes already; give one of them");
    if (!samples_check_beside(req, req->bulk.data)) return false;
    found->ordered &= listed->ordered;
    found->successes = arena_alloc(req->memory, rows * sizeof *found->successes);
    if (!found->successes) return false;
    for (size_t i = 0; i < rows; i++)
        found->successes[i] = listed->gaps[i / 64] >> i % 64 & 1 ? NAN : (double)(listed->ones[i / 64] >> i % 64 & 1);
    return true;
}

/* ---- A column of 0 and 1 ---- */

/* Cells that stand for the same number, such as 1, "TRUE" and "Yes", are one label. */
static uint64_t identity_of(const table *data, double entry) {
    double number = table_number(data, entry);
    return cell_bits(isnan(number) ? entry : number + 0.0); /* -0 + 0 is 0 */
}

/* Finds where the first three labels first appear, and returns how many there are of those. */
static size_t find_labels(const table *data, const table_column *column, size_t first_rows[3]) {
    uint64_t labels[3] = {cell_bits(NAN), cell_bits(NAN)};
    size_t count = 0;
    for (size_t i = 0; i < column->count && count < 3; i++) {
        uint64_t label = identity_of(data, column->cells[i]);
        if ((label == labels[0]) | (label == labels[1]) | (label == cell_bits(NAN))) continue;
        labels[count] = label;
        first_rows[count++] = i;
    }
    return count;
}

static const char *label_list(const table *data, const table_column *column, const size_t *rows, size_t count) {
    const char *first = table_describe(data, column->cells[rows[0]]);
    return count == 1 ? first
                      : phrase(data->fault->memory, "%s and %s", first, table_describe(data, column->cells[rows[1]]));
}

static bool refuse_outcome(const request *req, const table_column *column, size_t row) {
    const table *data = req->bulk.data;
    size_t rows[3] = {0}, count = find_labels(data, column, rows);
    bool all_words = count <= 2;
    for (size_t i = 0; i < count; i++) all_words &= isnan(table_number(data, column->cells[rows[i]]));
    if (all_words)
        return refuse(data->fault, PROBLEM_MISSING_FIELD, "/success",
                      "column \"%s\" holds %s; say which label counts as 1, with success", column->name,
                      label_list(data, column, rows, count));
    const char *remedy =
        "an outcome is 0 or 1, true or false, or yes or no. For two other labels give success, and for "
        "counts give trials_column";
    if (row == 0 && data->header_assumed && !req->settings.outcome)
        remedy = phrase(data->fault->memory, "%s. If this line is the header, give its name as outcome", remedy);
    return column_refuse(data, column, row, remedy);
}

static bool read_outcomes(const request *req, table_column *column) {
    const table *data = req->bulk.data;
    double *cells = column->cells;
    for (size_t i = 0; i < column->count; i++) {
        double number = table_number(data, cells[i]);
        if (!((number == 0) | (number == 1)) && !cell_is_missing(cells[i])) {
            const char *text = cell_is_text(cells[i]) ? data->texts.names[cell_text_number(cells[i])] : NULL;
            if (!text || outcome_of_word(text, strlen(text)) != OUTCOME_MISSING) return refuse_outcome(req, column, i);
        }
        cells[i] = number;
    }
    return true;
}

/* ---- A column of two labels ---- */

/* 2 for the label itself, 1 for it in another letter case, and otherwise 0. */
static int likeness(const table *data, double entry, const char *label) {
    if (table_number(data, entry) == text_meaning_of(label, strlen(label)).number) return 2;
    if (!cell_is_text(entry)) return 0;
    const char *text = data->texts.names[cell_text_number(entry)];
    return strcmp(text, label) == 0 ? 2 : same_but_for_case(text, label);
}

/* In a file with no header, the first label would have been taken for one. */
static bool check_header_is_no_label(request *req, const table_column *column, const size_t *rows, size_t count) {
    const table *data = req->bulk.data;
    bool is_label = strcmp(column->name, first_text(req->settings.success)) == 0;
    for (size_t i = 0; i < count; i++) is_label |= likeness(data, column->cells[rows[i]], column->name) == 2;
    return !is_label || !data->header_assumed || req->settings.outcome ||
           refuse(&req->fault, PROBLEM_MISSING_FIELD, "/header",
                  "the first row, \"%s\", could be a label or the column's name; add header=false or header=true to "
                  "the query string",
                  column->name);
}

static bool read_labelled_outcomes(request *req, table_column *column) {
    const table *data = req->bulk.data;
    const char *success = first_text(req->settings.success);
    size_t rows[3] = {0}, count = find_labels(data, column, rows);
    if (count == 3)
        return column_refuse(data, column, rows[2],
                             phrase(req->memory, "with success, a column holds two labels, and this has %s already",
                                    label_list(data, column, rows, 2)));
    if (!check_header_is_no_label(req, column, rows, count)) return false;
    int likenesses[2] = {0, 0};
    for (size_t i = 0; i < count; i++) likenesses[i] = likeness(data, column->cells[rows[i]], success);
    if (count == 2 && likenesses[0] == likenesses[1])
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/success",
                      "success is \"%s\", but column \"%s\" holds %s; name one of those", success, column->name,
                      label_list(data, column, rows, count));
    size_t best = likenesses[1] > likenesses[0];
    uint64_t wanted = likenesses[best] > 0 ? identity_of(data, column->cells[rows[best]]) : cell_bits(NAN);
    for (size_t i = 0; i < column->count; i++)
        if (!cell_is_missing(column->cells[i])) column->cells[i] = identity_of(data, column->cells[i]) == wanted;
    return true;
}

/* ---- Counts ---- */

static bool read_counts(const table *data, table_column *column, bool flags) {
    static const char remedy[] = "with trials_column, this column holds counts: whole numbers from 0 to 2^53 - 1";
    if (!column_read_numbers(data, column, flags, remedy)) return false;
    for (size_t i = 0; i < column->count; i++) {
        double count = column->cells[i];
        if (count < 0 || count > (double)BERN_MAX_TRIALS || (!isnan(count) && count != (double)(int64_t)count))
            return column_refuse(data, column, i, remedy);
    }
    return true;
}

static bool read_trials(request *req, table_column *successes, row_outcomes *found) {
    table *data = req->bulk.data;
    if (first_text(req->settings.success))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/success",
                      "success cannot stand beside trials_column, which makes the outcome a count; give one of them");
    table_column *trials = column_named(data, req->settings.trials_column, "trials_column", "/trials_column");
    if (!trials || !row_outcomes_check_apart(req, found, trials, "/trials_column") || !column_fill(data, trials) ||
        !read_counts(data, successes, true) || !read_counts(data, trials, false))
        return false;
    found->trials_column = trials;
    found->trials = trials->cells;
    double total = 0;
    for (size_t i = 0; i < data->rows; i++) {
        if (isnan(trials->cells[i])) successes->cells[i] = NAN;
        if (isnan(successes->cells[i])) continue;
        if (successes->cells[i] > trials->cells[i])
            return column_refuse(data, successes, i,
                                 phrase(req->memory,
                                        "that is more than its %s trials, which count successes and failures "
                                        "together",
                                        table_describe(data, trials->cells[i])));
        total += trials->cells[i];
        if (total > (double)BERN_MAX_TRIALS)
            return column_refuse(data, trials, i, "all trials together may come to 2^53 - 1, and this row passes that");
    }
    return true;
}

/* ---- Choosing among them ---- */

static table_column *find_outcome(request *req) {
    table *data = req->bulk.data;
    if (req->settings.outcome) {
        table_column *named = column_named(data, req->settings.outcome, "outcome", "/outcome");
        if (!named || *named->name) return named;
    }
    const char **choices = arena_alloc(req->memory, data->names.count * sizeof *choices);
    if (!choices) return NULL;
    table_column *only = NULL;
    size_t count = 0;
    for (size_t i = 0; i < data->names.count; i++) {
        if (data->columns[i].ignored) continue;
        only = &data->columns[i];
        choices[count++] = only->name;
    }
    if (count == 1 && !req->settings.outcome) return column_check(data, only) ? only : NULL;
    if (count == 0)
        problem_record(&req->fault, PROBLEM_NO_DATA, "/data", "data has no values; a column of outcomes is needed");
    problem_record(&req->fault, PROBLEM_MISSING_FIELD, "/outcome",
                   "outcome must name the column of outcomes: one of %s%s", quoted_list(req->memory, choices, count),
                   data->advice);
    req->fault.columns = choices;
    req->fault.column_count = count;
    return NULL;
}

bool row_outcomes_check_apart(request *req, const row_outcomes *found, const table_column *column,
                              const char *pointer) {
    return (column != found->outcome_column && column != found->trials_column) ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer, "column \"%s\" is the %s already; name another column",
                  column->name, column == found->outcome_column ? "outcome" : "trials_column");
}

bool row_outcomes_read(request *req, row_outcomes *found) {
    table *data = req->bulk.data;
    *found = (row_outcomes){.ordered = !data->keys.unordered};
    if (!table_check_rows(data)) return false;
    if (req->bulk.samples) return read_samples(req, found);
    table_column *column = find_outcome(req);
    if (!column || !column_fill(data, column)) return false;
    found->outcome_column = column;
    found->successes = column->cells;
    if (req->settings.trials_column) return read_trials(req, column, found);
    return first_text(req->settings.success) ? read_labelled_outcomes(req, column) : read_outcomes(req, column);
}
