/* The one table of rules on which fields need or exclude which. A form says which fields it takes at all. */
#ifndef API_FRAME_RULES_H
#define API_FRAME_RULES_H

#include "api/frame/endpoint.h"

/* What any form that takes a table allows. */
#define TABLE_FIELDS                                                                                                   \
    (FIELD(DATA) | FIELD(OUTCOME) | FIELD(SUCCESS) | FIELD(FAILURE) | FIELD(NA) | FIELD(TRIALS_COLUMN) |               \
     FIELD(FREQUENCY) | FIELD(WHERE) | FIELD(HEADER) | FIELD(DELIMITER) | FIELD(DECIMAL) | FIELD(CHARSET) |            \
     FIELD(SKIP) | FIELD(TOTALS) | FIELD(MISSING) | FIELD(CASE) | FIELD(RECORDS))

#define UNIT_FIELDS (FIELD(CLUSTER) | FIELD(WEIGHT) | FIELD(REDUCE) | FIELD(PASS_AT))

/* A rule speaks of conditions: that a field is given, or one of these, which rules.c defines. They share a field_set.
 */
enum {
    WHEN_ANYTIME = FIELD_COUNT,
    WHEN_LIKELIHOOD,
    WHEN_OTHER_METHOD,
    WHEN_LOGISTIC,
    WHEN_COMPARE_ALL,
    WHEN_COMPARE_REST,
    WHEN_HIERARCHICAL,
    CONDITION_COUNT
};
#define WHEN(name) ((field_set)1 << WHEN_##name)
_Static_assert(CONDITION_COUNT <= 128, "a field_set has a bit for each condition");

typedef enum {
    RULE_EXCLUDES, /* refuses the subject where one of the others holds */
    RULE_NEEDS,    /* where none of the others holds, refuses the lack of the first */
    RULE_ONLY_WITH /* where none of the others holds, refuses the subject */
} rule_kind;

/* A set holds if any of its conditions does. */
typedef struct {
    field_set subject, others;
    field_set only_if, unless; /* each may be empty */
    rule_kind kind;
    const char *reason; /* follows "a cannot stand beside b: ", "a needs b: " or "a applies only with b: " */
    const char *path;   /* the one endpoint that it is for, or NULL */
    const remedy_field *alternatives; /* each a remedy of one field; ends with a NULL name. May be NULL */
    const char *settled_by;           /* a field that could settle it, with no value to suggest. May be NULL */
} field_rule;

extern const field_rule field_rules[]; /* ends with an empty subject */

/* "prior", or "method=anytime". */
const char *condition_name(size_t condition);

/* Refuses the request by the first rule that it breaks. */
bool rules_check(request *req);
/* The same before the body, for the rules that no field of `may_follow` could satisfy. */
bool rules_check_early(request *req, field_set may_follow);

#endif
