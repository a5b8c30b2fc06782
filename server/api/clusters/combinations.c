#include "api/clusters/combinations.h"

#define AS_FEATURES "send model=logistic, with the group and the strata as features"

bool require_independent_trials(request *req, const char *pointer, const char *asked, const char *instead) {
    if (is_given(req, FIELD(WEIGHT)))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer,
                      "%s needs trials of equal weight; if the column counts repeated rows, name it as frequency and "
                      "not as weight, or %s",
                      asked, instead);
    return !is_given(req, FIELD(CLUSTER)) || is_given(req, FIELD(REDUCE)) ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer,
                  "%s needs independent trials, and those of a cluster are not; add reduce=any or reduce=all, to count "
                  "each unit as one trial, or %s",
                  asked, instead);
}

static bool check_units(request *req) {
    const count_list *ks = &req->settings.pass_at;
    if (is_given(req, FIELD(REDUCE) | FIELD(PASS_AT)) && !is_given(req, FIELD(CLUSTER)))
        return refuse(&req->fault, PROBLEM_MISSING_FIELD, "/cluster",
                      "%s needs cluster: the column that names each row's unit, such as a user or a question, or _row "
                      "where each row of counts is a unit",
                      is_given(req, FIELD(REDUCE)) ? "reduce" : "pass_at");
    if (is_given(req, FIELD(REDUCE)) && is_given(req, FIELD(PASS_AT)))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/pass_at",
                      "pass_at draws from each unit's trials, and reduce leaves only one; leave out one of the two");
    if (ks->count > MAX_PASS_AT)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/pass_at", "pass_at has %zu values, and the limit is %d",
                      ks->count, MAX_PASS_AT);
    for (size_t i = 0; i < ks->count; i++)
        if (ks->items[i] == 0)
            return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/pass_at",
                          "pass_at has 0; each k is a number of tries, from 1 up");
    return true;
}

static bool check_strata(request *req) {
    if (req->settings.method == BERN_ANYTIME)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/method",
                      "method is \"anytime\", but a comparison pooled over strata holds for one look only; leave out "
                      "method, or follow one stratum at a time with where");
    if (is_given(req, FIELD(PRIOR)))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/prior",
                      "prior gives no posterior that is pooled over strata; leave it out, or take one stratum at a "
                      "time with where");
    return require_independent_trials(req, "/strata", "strata", AS_FEATURES);
}

bool combinations_check(request *req) {
    if (!check_units(req) || (is_given(req, FIELD(STRATA)) && !check_strata(req))) return false;
    if (req->settings.method == BERN_ANYTIME &&
        !require_independent_trials(req, "/method", "method \"anytime\"", "leave out method, and look once"))
        return false;
    return !is_given(req, FIELD(PRIOR)) || require_independent_trials(req, "/prior", "prior", "leave out prior");
}
