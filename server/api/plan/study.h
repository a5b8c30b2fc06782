/* From the fields of a request to a study that the library can plan. */
#ifndef API_PLAN_STUDY_H
#define API_PLAN_STUDY_H

#include "api/frame/endpoint.h"
#include "bernoulli/plan.h"

typedef struct {
    bern_study study;
    unsigned unknown; /* the field to solve for: FIELD_TRIALS, FIELD_POWER, FIELD_P or FIELD_HALF_WIDTH */
    uint64_t trials;
    double power;
    bool seeks_power; /* whether `power` is to be reached */
} plan_question;

#define refuse_value(req, pointer, ...) refuse(&(req)->fault, PROBLEM_INVALID_VALUE, pointer, __VA_ARGS__)

/* Refuses whatever can be told to be wrong without a search. */
bool plan_question_of(request *req, bern_study_kind kind, plan_question *out);

/* `p0 (0.25)`, `p_baseline plus margin (0.18)` and so on. */
const char *null_rate_phrase(arena *memory, const bern_study *study);

#endif
