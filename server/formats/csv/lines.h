/* The refusal of a line of CSV, by its number. */
#ifndef FORMATS_CSV_LINES_H
#define FORMATS_CSV_LINES_H

#include <inttypes.h>

#include "base/problem.h"

typedef struct {
    problem_code code;
    const char *text;       /* to follow "line N" and a space */
    const char *settled_by; /* a field, or NULL */
    const char *pointer;
    const remedy_field *alternatives; /* as for problem_add_alternatives */
} line_complaint;

static inline bool refuse_line(problem *fault, uint64_t line, line_complaint complaint) {
    problem_at_line(fault, line);
    if (complaint.settled_by) problem_settled_by(fault, complaint.settled_by);
    problem_add_alternatives(fault, complaint.alternatives);
    return refuse(fault, complaint.code, complaint.pointer, "line %" PRIu64 " %s", line, complaint.text);
}

#endif
