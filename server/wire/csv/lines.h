/* Lines by their numbers: those that the field `skip` names, and those that are refused. */
#ifndef WIRE_CSV_LINES_H
#define WIRE_CSV_LINES_H

#include <inttypes.h>

#include "wire/lists.h"
#include "wire/problem.h"

/* The first of the sorted `lines` from `line` on, or UINT64_MAX. Those before it are dropped from the list. */
static inline uint64_t next_skipped(count_list *lines, uint64_t line) {
    while (lines->count > 0 && lines->items[0] < line) *lines = (count_list){lines->items + 1, lines->count - 1};
    return lines->count > 0 ? lines->items[0] : UINT64_MAX;
}

typedef struct {
    problem_code code;
    const char *text;       /* to follow "line N" and a space */
    const char *settled_by; /* a field, or NULL */
    const char *pointer;
} line_complaint;

static inline bool refuse_line(problem *fault, uint64_t line, line_complaint complaint) {
    fault->position_unit = "line";
    fault->position = line;
    if (complaint.settled_by) problem_settled_by(fault, complaint.settled_by);
    return refuse(fault, complaint.code, complaint.pointer, "line %" PRIu64 " %s", line, complaint.text);
}

#endif
