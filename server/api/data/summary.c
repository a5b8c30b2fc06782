#include "api/data/summary.h"

#include <inttypes.h>

#include "api/frame/fields.h"
#include "table/numbers.h"

static void write_dialect(const table_source *source, writer *out) {
    const table_layout *layout = &source->sink.layout;
    write_text(out, "delimiter", fields[FIELD_DELIMITER].choice(layout->delimiter));
    write_text(out, "decimal", fields[FIELD_DECIMAL].choice(source_decimal_mark(source)));
    write_bool(out, "header", layout->has_header);
}

static void write_outcome_labels(const table_reading *reading, writer *out, warnings *raised) {
    if (!reading->outcomes) {
        write_null(out, "success");
        write_null(out, "failure");
        return;
    }
    arena *memory = reading->source.memory;
    text_list asked = reading->source.asked->success;
    text_list success = outcomes_seen(reading->outcomes, OUTCOME_ONE),
              failure = outcomes_seen(reading->outcomes, OUTCOME_ZERO);
    write_texts(out, "success", success.items, success.count);
    write_texts(out, "failure", failure.items, failure.count);
    if (asked.count > 0 && !outcomes_had_success(reading->outcomes))
        warn_about(raised, WARNING_LABEL_NOT_FOUND,
                   phrase(memory, "success is %s, but column \"%s\" holds only %s",
                          quoted_list(memory, asked.items, asked.count),
                          column_name(role_column(&reading->roles, ROLE_OUTCOME)),
                          quoted_list(memory, failure.items, failure.count)));
}

static void write_left_out(const table_source *source, writer *out, warnings *raised) {
    write_array(out, "left_out");
    for (const table_column *column = source->first_in_use; column; column = column->next_in_use) {
        for (size_t marker = 0; column->missing && marker <= marker_count(&source->markers); marker++) {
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

void table_summary_write(const table_reading *reading, writer *out, warnings *raised) {
    static const char *const formats[] = {[SHAPE_CSV] = "csv",
                                          [SHAPE_JSON_LINES] = "jsonl",
                                          [SHAPE_RECORDS] = "records",
                                          [SHAPE_COLUMNS] = "columns",
                                          [SHAPE_MATRIX] = "matrix"};
    const table_source *source = &reading->source;
    const table_column *outcomes = role_column(&reading->roles, ROLE_OUTCOME);
    write_object(out, "table");
    write_text(out, "format", formats[source->sink.layout.shape]);
    if (source_is_csv(source)) write_dialect(source, out);
    write_count(out, "rows", reading->rows);
    write_count(out, "filtered", reading->filter ? filter_passed_over(reading->filter) : 0);
    write_count(out, "rows_used", reading->sink->rows_used);
    if (outcomes)
        write_text(out, "outcome", column_name(outcomes));
    else
        write_null(out, "outcome");
    write_outcome_labels(reading, out, raised);
    write_left_out(source, out, raised);
    write_object_end(out);
}
