#include "api/data/summary.h"

#include <inttypes.h>

#include "api/frame/fields.h"
#include "table/numbers.h"

static void write_format(const table_layout *layout, writer *out) {
    static const char *const formats[] = {[SHAPE_CSV] = "csv",
                                          [SHAPE_JSON_LINES] = "jsonl",
                                          [SHAPE_RECORDS] = "records",
                                          [SHAPE_COLUMNS] = "columns",
                                          [SHAPE_MATRIX] = "matrix"};
    write_text(out, "format", formats[layout->shape]);
    if (!layout->is_text) return;
    write_text(out, "delimiter", fields[FIELD_DELIMITER].choice(layout->delimiter));
    write_bool(out, "header", layout->has_header);
}

void table_layout_write(const table_layout *layout, const file_list *files, writer *out) {
    if (files->count == 0) {
        write_format(layout, out);
        return;
    }
    write_text(out, "format", "files");
    write_array(out, "files");
    for (size_t i = 0; i < files->count; i++) {
        write_object(out, NULL);
        write_text(out, "name", files->items[i].name);
        if (files->items[i].is_empty)
            write_text(out, "format", "empty");
        else
            write_format(&files->items[i].layout, out);
        write_object_end(out);
    }
    write_array_end(out);
}

static void write_outcome_labels(const table_reading *reading, writer *out) {
    if (!reading->outcomes) {
        write_null(out, "success");
        write_null(out, "failure");
        return;
    }
    text_list success = outcomes_seen(reading->outcomes, OUTCOME_ONE),
              failure = outcomes_seen(reading->outcomes, OUTCOME_ZERO);
    write_texts(out, "success", success.items, success.count);
    write_texts(out, "failure", failure.items, failure.count);
}

/* A member that lists what a warning is about, and is there only with it. */
typedef struct {
    writer *out;
    const char *name, *subject;
    size_t count;
} findings;

/* Opens the object of one more. */
static void add_finding(findings *self, const table_column *column, const char *label, const char *subject) {
    enum { MOST_IN_MESSAGE = 10 };
    if (self->count++ == 0) write_array(self->out, self->name);
    if (self->count <= MOST_IN_MESSAGE + 1)
        self->subject = phrase(column->source->memory, "%s%s%s", self->count > 1 ? self->subject : "",
                               self->count > 1 ? "; " : "", self->count > MOST_IN_MESSAGE ? "and more" : subject);
    write_object(self->out, NULL);
    write_text(self->out, "column", column_name(column));
    write_text(self->out, "label", label);
}

static void end_findings(const findings *self, warnings *raised, warning_code code) {
    if (self->count == 0) return;
    write_array_end(self->out);
    warn_about(raised, code, self->subject);
}

static void add_not_found(findings *self, const table_column *column, const label_list *labels,
                          const char *field_name) {
    arena *memory = column->source->memory;
    text_list unmatched = label_list_meant(labels, memory, true);
    for (size_t i = 0; i < unmatched.count; i++) {
        add_finding(self, column, unmatched.items[i],
                    phrase(memory, "%s has \"%s\", but column \"%s\" has not", field_name, unmatched.items[i],
                           column_name(column)));
        write_object_end(self->out);
    }
}

static void write_not_found(const table_reading *reading, writer *out, warnings *raised) {
    findings found = {out, .name = "not_found"};
    const column_list *filtered = &reading->roles.of[ROLE_FILTER];
    if (reading->outcomes)
        add_not_found(&found, role_column(&reading->roles, ROLE_OUTCOME), outcomes_success_labels(reading->outcomes),
                      "success");
    for (size_t i = 0; i < filtered->count; i++)
        add_not_found(&found, filtered->items[i], filter_labels(reading->filter, i), "where");
    end_findings(&found, raised, WARNING_LABEL_NOT_FOUND);
}

static void add_merged(findings *self, const table_column *column) {
    arena *memory = column->source->memory;
    const label_set *labels = column->labels;
    size_t count = labels->variants.count;
    const char **all = arena_alloc(memory, count * sizeof *all), **own = arena_alloc(memory, count * sizeof *own);
    size_t *numbers = arena_alloc(memory, count * sizeof *numbers);
    if (!all || !own || !numbers) return;
    memcpy(all, labels->variants.names, count * sizeof *all);
    labels_sort(all, count);
    for (size_t i = 0; i < count; i++) numbers[i] = label_set_find(labels, all[i], strlen(all[i]));
    for (size_t first = 0; first < count; first++) {
        size_t number = numbers[first], spellings = 0;
        if (number == NO_NAME) continue;
        for (size_t i = first; i < count; i++) {
            if (numbers[i] != number) continue;
            own[spellings++] = all[i];
            numbers[i] = NO_NAME;
        }
        add_finding(self, column, labels->spellings[number],
                    phrase(memory, "%s in column \"%s\"", quoted_list(memory, own, spellings), column_name(column)));
        write_texts(self->out, "spellings", own, spellings);
        write_object_end(self->out);
    }
}

static void write_merged(const table_source *source, writer *out, warnings *raised) {
    findings found = {out, .name = "merged"};
    for (const table_column *column = source->first_in_use; column; column = column->next_in_use)
        if (column->labels && column->labels->variants.count > 0) add_merged(&found, column);
    end_findings(&found, raised, WARNING_MERGED_LABELS);
}

static void write_left_out(const table_source *source, writer *out, warnings *raised) {
    write_array(out, "left_out");
    for (const table_column *column = source->first_in_use; column; column = column->next_in_use) {
        for (size_t marker = 0; column->missing && marker < marker_count(&source->markers); marker++) {
            if (column->missing[marker].rows == 0) continue;
            write_object(out, NULL);
            write_text(out, "column", column_name(column));
            write_text(out, "value", column->missing[marker].value);
            write_count(out, "rows", column->missing[marker].rows);
            write_object_end(out);
        }
    }
    write_array_end(out);
    const table_column *worst = source_most_missing(source);
    if (!worst) return;
    uint64_t rows = column_missing_rows(worst);
    warn_about(raised, WARNING_MISSING_VALUES,
               phrase(source->memory, "column \"%s\" is missing in %" PRIu64 " row%s", column_name(worst), rows,
                      rows == 1 ? "" : "s"));
}

void table_summary_write(const table_reading *reading, const file_list *files, writer *out, warnings *raised) {
    const table_source *source = &reading->source;
    const table_column *outcomes = role_column(&reading->roles, ROLE_OUTCOME);
    write_object(out, "table");
    table_layout_write(&reading->layout, files, out);
    if (reading->layout.is_text || source->has_text_file)
        write_text(out, "decimal", fields[FIELD_DECIMAL].choice(source_decimal_mark(source)));
    write_count(out, "rows", reading->rows);
    write_count(out, "filtered", reading->filter ? filter_passed_over(reading->filter) : 0);
    write_count(out, "rows_used", reading->sink->rows_used);
    if (outcomes)
        write_text(out, "outcome", column_name(outcomes));
    else
        write_null(out, "outcome");
    write_outcome_labels(reading, out);
    write_left_out(source, out, raised);
    write_merged(source, out, raised);
    write_not_found(reading, out, raised);
    write_object_end(out);
}
