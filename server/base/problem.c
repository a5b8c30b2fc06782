#include "base/problem.h"

#include <stdio.h>
#include <string.h>

#include "base/sizes.h"

const problem_type problem_types[PROBLEM_CODE_COUNT] = {
    [PROBLEM_NONE] = {NULL, NULL, 200},
    [PROBLEM_MALFORMED_BODY] = {"malformed_body", "Malformed body", 400},
    [PROBLEM_NOT_FOUND] = {"not_found", "Not found", 404},
    [PROBLEM_METHOD_NOT_ALLOWED] = {"method_not_allowed", "Method not allowed", 405},
    [PROBLEM_TIMEOUT] = {"timeout", "Request timeout", 408},
    [PROBLEM_TOO_LARGE] = {"too_large", "Too large", 413},
    [PROBLEM_UNSUPPORTED_ENCODING] = {"unsupported_encoding", "Unsupported encoding", 415},
    [PROBLEM_MISSING_FIELD] = {"missing_field", "Missing field", 422},
    [PROBLEM_UNKNOWN_FIELD] = {"unknown_field", "Unknown field", 422},
    [PROBLEM_INVALID_VALUE] = {"invalid_value", "Invalid value", 422},
    [PROBLEM_NO_DATA] = {"no_data", "No data", 422},
    [PROBLEM_TOO_MUCH_WORK] = {"too_much_work", "Too much work", 422},
    [PROBLEM_SEPARATION] = {"separation", "Separation", 422},
    [PROBLEM_NO_CONVERGENCE] = {"no_convergence", "No convergence", 422},
    [PROBLEM_BUSY] = {"busy", "Server busy", 503},
};

void problem_record(problem *fault, problem_code code, const char *pointer, const char *format, ...) {
    if (fault->code != PROBLEM_NONE) return;
    va_list arguments;
    va_start(arguments, format);
    fault->detail = phrase_from(fault->memory, format, arguments);
    va_end(arguments);
    fault->code = code;
    fault->pointer = pointer;
}

void problem_at_line(problem *fault, uint64_t line) {
    fault->position_unit = "line";
    fault->position = line;
}

void problem_at_offset(problem *fault, uint64_t offset) {
    fault->position_unit = "offset";
    fault->position = offset;
}

void problem_settled_by(problem *fault, const char *field) {
    for (size_t i = 0; i < fault->field_count; i++)
        if (strcmp(fault->fields[i], field) == 0) return;
    if (fault->field_count < COUNT_OF(fault->fields)) fault->fields[fault->field_count++] = field;
}

void problem_add_remedy(problem *fault, const remedy_field *fields) {
    problem_settled_by(fault, fields[0].name);
    remedies_add(&fault->remedies, fault->memory, fields);
}

void problem_add_alternatives(problem *fault, const remedy_field *alternatives) {
    for (const remedy_field *each = alternatives; each && each->name; each++) problem_remedy(fault, *each);
}

void problem_withdraw(problem *fault) { *fault = (problem){.memory = fault->memory}; }

void problem_write(const problem *fault, writer *out) {
    const problem_type *type = &problem_types[fault->code];
    char link[64];
    snprintf(link, sizeof link, "/docs#%s", type->code);
    write_object(out, NULL);
    write_text(out, "type", link);
    write_text(out, "title", type->title);
    write_count(out, "status", type->status);
    write_text(out, "code", type->code);
    write_text(out, "detail", fault->detail);
    if (fault->pointer) write_text(out, "pointer", fault->pointer);
    if (fault->file) write_text(out, "file", fault->file);
    if (fault->position_unit) write_count(out, fault->position_unit, fault->position);
    if (fault->term_count > 0) write_texts(out, "terms", fault->terms, fault->term_count);
    if (fault->column) write_text(out, "column", fault->column);
    if (fault->value) write_text(out, "value", fault->value);
    if (fault->labels.count > 0) write_texts(out, "labels", fault->labels.items, fault->labels.count);
    if (fault->field_count > 0) write_texts(out, "fields", fault->fields, fault->field_count);
    remedies_write(&fault->remedies, out);
    if (fault->columns.count > 0) write_texts(out, "columns", fault->columns.items, fault->columns.count);
    if (fault->first_rows) first_rows_write(fault->first_rows, out);
    write_object_end(out);
}
