#include "api/table/input.h"

#include "api/table/outcomes.h"
#include "wire/sample_builder.h"

static bool is_no_name(const void *names, const char *text) { return !names && !text; }

csv_options table_csv_options(request *req, body_format format) {
    const settings *given = &req->settings;
    text_list features = text_list_split(req->memory, given->features, is_no_name, NULL);
    bool all_are_features = given->model == MODEL_LOGISTIC && !(given->given & FIELD(FEATURES));
    csv_options options = {
        .tabs = format == BODY_TSV,
        .outcome = given->outcome,
        .trials = given->trials_column,
        .group_by = first_text(given->group_by),
        .features = features.items,
        .feature_count = features.count,
        .only_named = given->outcome && !all_are_features,
    };
    if (given->given & FIELD(HEADER)) options.header = given->header ? HEADER_PRESENT : HEADER_ABSENT;
    return options;
}

double table_seconds(const table *data) {
    const double per_row = 1e-8, per_name = 1e-7;
    return (double)data->rows * per_row + (double)data->names.count * per_name;
}

static void add_counts(sample *total, double successes, double trials) {
    if (isnan(successes)) {
        total->missing++;
        return;
    }
    total->tally.counts.successes += (uint64_t)successes;
    total->tally.counts.trials += (uint64_t)trials;
}

/* Adds each row to the sample that `groups` gives for it, or with no `groups` to the first. */
static bool add_rows(request *req, const row_outcomes *rows, const double *groups, sample *samples, size_t count) {
    uint64_t keepable = 0;
    sample_builder *builders = arena_alloc(req->memory, count * sizeof *builders);
    if (!builders) return false;
    for (size_t i = 0; i < count; i++) sample_begin(&builders[i], req->memory, &samples[i], &keepable);
    for (size_t i = 0, end = req->bulk.data->rows; i < end; i++) {
        if (groups && isnan(groups[i])) continue;
        int group = groups ? (int)groups[i] : 0;
        double successes = rows->successes[i];
        if (rows->trials)
            add_counts(&samples[group], successes, rows->trials[i]);
        else if (!sample_add(&builders[group], isnan(successes) ? OUTCOME_MISSING : (outcome)(successes > 0)))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!sample_end(&builders[i])) return false;
        samples[i].listed = !rows->trials;
        samples[i].ordered = !rows->trials && rows->ordered;
    }
    return true;
}

bool table_sample(request *req, sample *found) {
    row_outcomes rows;
    return row_outcomes_read(req, &rows) && add_rows(req, &rows, NULL, found, 1);
}

static bool refuse_group_count(request *req, const table_column *column) {
    return refuse(&req->fault, PROBLEM_TOO_LARGE, "/group_by",
                  "column \"%s\" has over %d different values, and a request may have %d groups; is it a column of "
                  "identifiers?",
                  column->name, MAX_GROUPS, MAX_GROUPS);
}

bool table_groups(request *req, group_list *found) {
    table *data = req->bulk.data;
    row_outcomes rows;
    *found = (group_list){0};
    if (!row_outcomes_read(req, &rows)) return false;
    size_t index = table_find(data, first_text(req->settings.group_by)), read;
    if (index < SEVERAL_NAMES && data->columns[index].flaw == FLAW_TOO_MANY_TEXTS)
        return refuse_group_count(req, &data->columns[index]);
    table_column *column = column_named(data, first_text(req->settings.group_by), "group_by", "/group_by");
    if (!column || !row_outcomes_check_apart(req, &rows, column, "/group_by") || !column_fill(data, column) ||
        !column_read_labels(data, column, &found->names, MAX_GROUPS, &read))
        return false;
    if (read < data->rows) return refuse_group_count(req, column);
    if (found->names.count == 0)
        return refuse(&req->fault, PROBLEM_NO_DATA, "/group_by",
                      "column \"%s\" holds only missing values; name a column that gives each row's group",
                      column->name);
    found->samples = arena_alloc(req->memory, found->names.count * sizeof *found->samples);
    if (!found->samples || !add_rows(req, &rows, column->cells, found->samples, found->names.count)) return false;
    for (size_t i = 0; i < data->rows; i++) found->ungrouped += isnan(column->cells[i]) != 0;
    return true;
}
