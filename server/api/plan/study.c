#include "api/plan/study.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "api/frame/fields.h"

#define DEFAULT_POWER 0.8
#define MAX_DESIGN_EFFECT 1e9
#define LEAST_ERROR_RATE 1e-13 /* of one of several comparisons: a level keeps three digits of it */
#define WIDEST_RATE 0.5        /* the default `p` for a precision */

const char *null_rate_phrase(arena *memory, const bern_study *study) {
    const char *name = study->margin == 0 ? "p_baseline" : "p_baseline plus margin";
    return phrase(memory, "%s (%.12g)", bern_study_compares(study->kind) ? name : "p0", bern_study_null(study));
}

/* ---- Each field alone ---- */

static bool check_ranges(request *req) {
    const settings *asked = &req->settings;
    if (is_given(req, FIELD(P)) && asked->p.count != 1)
        return refuse_value(req, "/p", "p holds %zu numbers; a plan takes one, so send a request for each",
                            asked->p.count);
    if (!(fabs(asked->margin) < 1))
        return refuse_value(req, "/margin", "margin is %g; it must lie between -1 and 1, so 2 points are 0.02",
                            asked->margin);
    if (!(asked->trials_ratio >= 1 / BERN_MAX_TRIALS_RATIO && asked->trials_ratio <= BERN_MAX_TRIALS_RATIO))
        return refuse_value(req, "/trials_ratio", "trials_ratio is %g; it must be from %g to %g", asked->trials_ratio,
                            1 / BERN_MAX_TRIALS_RATIO, BERN_MAX_TRIALS_RATIO);
    if (!(asked->design_effect >= 1 && asked->design_effect <= MAX_DESIGN_EFFECT))
        return refuse_value(req, "/design_effect",
                            "design_effect is %g; it must be from 1, for independent trials, to %g",
                            asked->design_effect, MAX_DESIGN_EFFECT);
    if (is_given(req, FIELD(CLUSTER_SIZE)) &&
        !(asked->cluster_size >= 1 && asked->cluster_size <= BERN_MAX_CLUSTER_SIZE))
        return refuse_value(req, "/cluster_size", "cluster_size is %g; it is the mean trials of a unit, from 1 to %g",
                            asked->cluster_size, BERN_MAX_CLUSTER_SIZE);
    return true;
}

static bool check_comparisons(request *req, const bern_study *study) {
    double most = fmax(1, floor((1 - study->level) / LEAST_ERROR_RATE));
    if (study->comparisons == 0 || (double)study->comparisons > most)
        return refuse_value(req, "/comparisons", "comparisons is %" PRIu64 "; at this level it must be from 1 to %.0f",
                            study->comparisons, most);
    return true;
}

/* ---- What to solve for ---- */

static bool choose_for_precision(request *req, plan_question *question) {
    if (!is_given(req, FIELD(HALF_WIDTH) | FIELD(TRIALS)) || is_given(req, FIELD(POWER)))
        return refuse(&req->fault, PROBLEM_MISSING_FIELD, is_given(req, FIELD(POWER)) ? "/p0" : "/half_width",
                      "say what to plan for: half_width for a precision, p0 for a test against a target, or "
                      "p_baseline for a comparison");
    question->unknown = FIELD_POWER;
    if (!is_given(req, FIELD(TRIALS))) question->unknown = FIELD_TRIALS;
    if (!is_given(req, FIELD(HALF_WIDTH))) question->unknown = FIELD_HALF_WIDTH;
    return true;
}

static bool choose_for_demonstration(request *req, plan_question *question) {
    const bern_study *study = &question->study;
    question->unknown = FIELD_TRIALS;
    question->seeks_power = !is_given(req, FIELD(P));
    if (study->alternative == BERN_GREATER)
        return refuse_value(req, "/alternative",
                            "alternative is greater, but successes plans an upper bound; to show a rate of at least "
                            "%.12g, count the failures as successes, with p0=%.12g and alternative=less",
                            study->p0, 1 - study->p0);
    if (study->p0 == 0 || study->p0 == 1)
        return refuse_value(req, "/p0", "p0 is %g; for a demonstration it must lie strictly between 0 and 1",
                            study->p0);
    if (is_given(req, FIELD(P)) && is_given(req, FIELD(POWER)))
        return refuse_value(req, "/power",
                            "successes settles the trials, so give only one of p and power; to solve for the trials "
                            "from both, leave successes out");
    return true;
}

static bool choose_for_test(request *req, plan_question *question) {
    bool has_p = is_given(req, FIELD(P)), has_trials = is_given(req, FIELD(TRIALS));
    if (!has_p && !has_trials)
        return refuse(&req->fault, PROBLEM_MISSING_FIELD, "/p",
                      "give p, the rate to detect, to solve for the trials; or trials, to solve for p");
    if (has_p && has_trials && is_given(req, FIELD(POWER)))
        return refuse_value(req, "/power", "trials, power and p are all given; leave out the one to solve for");
    question->unknown = FIELD_POWER;
    if (!has_trials) question->unknown = FIELD_TRIALS;
    if (!has_p) question->unknown = FIELD_P;
    question->seeks_power = question->unknown != FIELD_POWER;
    return true;
}

/* ---- Fields together ---- */

static bool check_trials(request *req, const plan_question *question) {
    bern_trials_range range = bern_study_trials_range(&question->study);
    if (!is_given(req, FIELD(TRIALS)) || (question->trials >= range.least && question->trials <= range.most))
        return true;
    return refuse_value(req, "/trials", "trials is %" PRIu64 "; here it must be from %" PRIu64 " to %" PRIu64 "%s",
                        question->trials, range.least, range.most,
                        question->study.cluster_size > 1 ? ", so that each group has two units or more" : "");
}

static bool check_power(request *req, const plan_question *question) {
    double error_rate = 1 - bern_study_level(&question->study);
    if (!question->seeks_power || question->power > error_rate) return true;
    return refuse_value(req, "/power",
                        "power is %g; it must lie between %.12g, which the test may have with no effect, and 1",
                        question->power, error_rate);
}

/* Rates that are typed as equal, such as 0.3 and 0.2 plus 0.1, may differ by their rounding. */
static bool check_effect(request *req, const bern_study *study) {
    double effect = study->p - bern_study_null(study);
    double rounding = study->margin == 0 ? 0 : 2 * DBL_EPSILON * (study->p0 + fabs(study->margin));
    const char *null = null_rate_phrase(req->memory, study);
    static const char *const sides[] = {
        [BERN_TWO_SIDED] = "above or below", [BERN_LESS] = "below", [BERN_GREATER] = "above"};
    bool could_use_margin = bern_study_compares(study->kind) && study->margin == 0;
    const char *hint = ", or to show \"no worse than\", give a margin such as -0.02 and alternative=greater";
    if (fabs(effect) <= rounding)
        return refuse_value(req, "/p", "p equals %s, so there is nothing to detect; it must lie %s that%s", null,
                            sides[study->alternative], could_use_margin ? hint : "");
    bern_alternative fitting = effect > 0 ? BERN_GREATER : BERN_LESS;
    if (study->alternative == BERN_TWO_SIDED || study->alternative == fitting) return true;
    const field *alternative = &fields[FIELD_ALTERNATIVE];
    problem_remedy(&req->fault, SET_TEXT("alternative", alternative->choice(fitting)));
    problem_remedy(&req->fault, SET_TEXT("alternative", alternative->choice(BERN_TWO_SIDED)));
    return refuse_value(req, "/alternative",
                        "alternative is %s, which needs a p %s %s, but p is %.12g; use %s or two-sided",
                        alternative->choice(study->alternative), sides[study->alternative], null, study->p,
                        alternative->choice(fitting));
}

static bool check_discordant(request *req, const bern_study *study) {
    bern_bounds range = bern_discordant_range(study->p, study->p0);
    if (study->discordant >= range.lower && study->discordant <= range.upper) return true;
    return refuse_value(req, "/discordant",
                        "discordant is %.12g; at rates of %.12g and %.12g it must be from %.12g to %.12g",
                        study->discordant, study->p0, study->p, range.lower, range.upper);
}

static bool check_rate(request *req, const bern_study *study) {
    if (!is_given(req, FIELD(P)) || study->kind == BERN_STUDY_PRECISION || study->kind == BERN_STUDY_DEMONSTRATION)
        return true;
    return check_effect(req, study) && (study->kind != BERN_STUDY_PAIRS || check_discordant(req, study));
}

static bool choose_unknown(request *req, plan_question *question) {
    switch (question->study.kind) {
    case BERN_STUDY_PRECISION:
        return choose_for_precision(req, question);
    case BERN_STUDY_DEMONSTRATION:
        return choose_for_demonstration(req, question);
    default:
        return choose_for_test(req, question);
    }
}

bool plan_question_of(request *req, bern_study_kind kind, plan_question *out) {
    const settings *asked = &req->settings;
    if (!request_check_level(req) || !check_ranges(req)) return false;
    *out = (plan_question){
        .study = {.kind = kind,
                  .method = asked->method,
                  .level = asked->level,
                  .alternative = asked->alternative,
                  .p = is_given(req, FIELD(P)) ? asked->p.items[0] : WIDEST_RATE,
                  .p0 = is_given(req, FIELD(P_BASELINE)) ? asked->p_baseline : asked->p0,
                  .half_width = asked->half_width,
                  .successes = asked->successes,
                  .margin = asked->margin,
                  .discordant = asked->discordant,
                  .trials_ratio = asked->trials_ratio,
                  .design_effect = asked->design_effect,
                  .comparisons = asked->comparisons,
                  .cluster_size = asked->cluster_size},
        .trials = asked->trials,
        .power = is_given(req, FIELD(POWER)) ? asked->power : DEFAULT_POWER,
    };
    return check_comparisons(req, &out->study) && choose_unknown(req, out) && check_trials(req, out) &&
           check_power(req, out) && check_rate(req, &out->study);
}
