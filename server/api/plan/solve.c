#include "api/plan/solve.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "api/frame/fields.h"

/* ---- The trials ---- */

static bool refuse_demonstration(request *req, const bern_study *study, uint64_t most) {
    uint64_t independent =
        study->cluster_size > 1 ? bern_study_clusters(study, most) : (uint64_t)((double)most / study->design_effect);
    if (study->successes >= independent)
        return refuse_value(req, "/successes", "successes is %" PRIu64 "; it must be under %" PRIu64, study->successes,
                            independent);
    bern_counts counts = {study->successes, independent};
    bern_bounds bounds;
    if (!request_check(req, bern_interval(study->method, counts, bern_study_level(study), study->alternative, &bounds)))
        return false;
    return refuse_value(req, "/p0", "p0 is %g, which no size up to %" PRIu64 " trials shows; it must be above %.6g",
                        study->p0, most, bounds.upper);
}

/* A rate is sought below the null only for one side, which at half the error rate is nearly the same test. */
static bern_study towards_its_rate(bern_study study) {
    if (study.alternative == BERN_TWO_SIDED && study.p < bern_study_null(&study)) {
        study.alternative = BERN_LESS;
        study.level = (1 + study.level) / 2;
    }
    return study;
}

static bool refuse_every_size(request *req, const plan_question *question) {
    const bern_study *study = &question->study;
    uint64_t most = bern_study_trials_range(study).most;
    if (study->kind == BERN_STUDY_DEMONSTRATION) return refuse_demonstration(req, study, most);
    bern_plan_point best;
    if (!request_check(req, bern_plan_at(study, most, &best))) return false;
    if (study->kind == BERN_STUDY_PRECISION)
        return refuse_value(req, "/half_width",
                            "half_width is %g, which no size up to %" PRIu64 " trials reaches; it must be above %.6g",
                            study->half_width, most, best.half_width);
    bern_study one_side = towards_its_rate(*study);
    double detectable = NAN;
    bern_plan_rate(&one_side, most, question->power, req->stop, &detectable); /* its status matters only to a hint */
    const char *hint = phrase(req->memory, "; p must lie over %.3g away from %s",
                              fabs(detectable - bern_study_null(study)), null_rate_phrase(req->memory, study));
    return refuse_value(req, "/power", "power is %.12g, but no size up to %" PRIu64 " trials has more than %.3g%s",
                        question->power, most, best.power, isnan(detectable) ? "" : hint);
}

static bool solve_trials(request *req, plan_question *question) {
    if (!request_check(req, bern_plan_trials(&question->study, question->power, req->stop, &question->trials)))
        return false;
    return question->trials > 0 || refuse_every_size(req, question);
}

/* ---- The rate ---- */

static bool refuse_no_room(request *req, const bern_study *study) {
    bool below = study->alternative == BERN_LESS;
    double null = bern_study_null(study);
    const char *side = below ? "below" : "above", *null_rate = null_rate_phrase(req->memory, study);
    if (below ? null <= 0 : null >= 1) {
        const char *other = below ? "greater" : "less";
        problem_remedy(&req->fault, SET_TEXT("alternative", other));
        return refuse_value(req, "/alternative", "no p lies %s %s; use alternative=%s", side, null_rate, other);
    }
    double most = below ? study->p0 + null : 2 - study->p0 - null;
    double least = fmax(0, below ? -study->margin : study->margin);
    return refuse_value(req, "/discordant",
                        "discordant is %.12g, which allows no p %s %s; it must lie between %.12g and %.12g",
                        study->discordant, side, null_rate, least, fmin(1, most));
}

static bool refuse_every_rate(request *req, const plan_question *question, double farthest) {
    bern_study best = question->study;
    best.p = farthest;
    bern_plan_point reached;
    uint64_t needed;
    if (!request_check(req, bern_plan_at(&best, question->trials, &reached)) ||
        !request_check(req, bern_plan_trials(&best, question->power, req->stop, &needed)))
        return false;
    if (needed) problem_remedy(&req->fault, SET_NUMBER("trials", (double)needed));
    return refuse_value(req, "/power", "power is %.12g, but with %" PRIu64 " trials even a p of %.12g has only %.3g%s",
                        question->power, question->trials, farthest, reached.power,
                        needed ? phrase(req->memory, "; trials must be at least %" PRIu64, needed) : "");
}

static bool solve_rate(request *req, plan_question *question) {
    bern_study *study = &question->study;
    bern_bounds rates = bern_study_rates(study);
    double null = bern_study_null(study), farthest = rates.lower < null ? rates.lower : rates.upper;
    if (rates.lower > rates.upper || farthest == null) return refuse_no_room(req, study);
    if (!request_check(req, bern_plan_rate(study, question->trials, question->power, req->stop, &study->p)))
        return false;
    if (isnan(study->p)) return refuse_every_rate(req, question, farthest);
    if (study->p != null || study->kind == BERN_STUDY_DEMONSTRATION) return true;
    if (study->method != BERN_EXACT) problem_remedy(&req->fault, SET_TEXT("method", "exact"));
    return refuse_value(req, "/method",
                        "with %" PRIu64 " trials this method has that power even where there is nothing to detect; "
                        "use exact, or more trials",
                        question->trials);
}

/* ---- The half-width ---- */

static bool solve_half_width(request *req, plan_question *question) {
    bern_plan_point point;
    question->study.half_width = 1;
    if (!request_check(req, bern_plan_at(&question->study, question->trials, &point))) return false;
    question->study.half_width = fmax(point.half_width, DBL_MIN);
    return true;
}

bool plan_solve(request *req, plan_question *question) {
    if (question->unknown == FIELD_HALF_WIDTH) return solve_half_width(req, question);
    if (question->unknown == FIELD_TRIALS && !solve_trials(req, question)) return false;
    bool lacks_rate = question->seeks_power && !is_given(req, FIELD(P));
    return !lacks_rate || solve_rate(req, question);
}
