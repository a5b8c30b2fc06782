/* Why a request is refused, and its RFC 9457 document. */
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include "base/first_rows.h"
#include "base/phrase.h"
#include "base/remedy.h"

typedef enum {
    PROBLEM_NONE,
    PROBLEM_MALFORMED_BODY,
    PROBLEM_NOT_FOUND,
    PROBLEM_METHOD_NOT_ALLOWED,
    PROBLEM_TIMEOUT,
    PROBLEM_TOO_LARGE,
    PROBLEM_UNSUPPORTED_ENCODING,
    PROBLEM_MISSING_FIELD,
    PROBLEM_UNKNOWN_FIELD,
    PROBLEM_INVALID_VALUE,
    PROBLEM_NO_DATA,
    PROBLEM_TOO_MUCH_WORK,
    PROBLEM_SEPARATION,
    PROBLEM_NO_CONVERGENCE,
    PROBLEM_BUSY,
    PROBLEM_CODE_COUNT
} problem_code;

typedef struct {
    const char *code, *title;
    unsigned status;
} problem_type;
extern const problem_type problem_types[PROBLEM_CODE_COUNT];

/* Start from {.memory = ...}. */
typedef struct {
    arena *memory;
    problem_code code;
    const char *detail, *pointer;
    /* Members that only some problems have; set them beside the call to refuse. */
    const char *position_unit; /* NULL, "line" or "offset" */
    uint64_t position;
    uint64_t record; /* 0, or the number from 1 of the one at fault, by which to find its key */
    const char *const *terms;
    size_t term_count;
    text_list columns, labels;  /* those of the table, and those of the column at fault */
    const char *column, *value; /* of the cell at fault */
    const char *file;           /* the part of a multipart body */
    const char *fields[4];      /* that could settle it, best first */
    size_t field_count;
    remedy_list remedies;
    const first_rows *first_rows;
} problem;

/* Records a problem, unless there is one already. `pointer` is a JSON Pointer into the request, or NULL. The detail
 * names what is wrong and says what would be right, and must be UTF-8. */
void problem_record(problem *fault, problem_code code, const char *pointer, const char *format, ...)
    __attribute__((cold, format(printf, 4, 5)));
/* The same, for `return refuse(...)`. */
#define refuse(...) (problem_record(__VA_ARGS__), false)

/* Where in the body the problem lies. */
void problem_at_line(problem *fault, uint64_t line);
void problem_at_offset(problem *fault, uint64_t offset);

/* Adds a field that could settle it, where no value can be suggested. */
void problem_settled_by(problem *fault, const char *field);
/* Adds a remedy, after the better ones: one or more fields whose values settle it. The first also joins `fields`.
 *   problem_remedy(fault, SET_FLAG("header", true));
 *   problem_remedy(fault, SET_TEXT("cluster", "_row"), SET_TEXT("reduce", "any")); */
#define problem_remedy(fault, ...) problem_add_remedy(fault, (const remedy_field[]){__VA_ARGS__, {0}})
void problem_add_remedy(problem *fault, const remedy_field *fields) __attribute__((cold));
/* Adds a remedy for each of the fields, which end with a NULL name. They may be NULL. */
void problem_add_alternatives(problem *fault, const remedy_field *alternatives) __attribute__((cold));
/* Forgets the recorded problem, so that one which lies earlier in the body can take its place. */
void problem_withdraw(problem *fault);

void problem_write(const problem *fault, writer *out);

#endif
