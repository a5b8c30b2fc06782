/* /plan: its forms, one for each kind of study, and its reply. */
#include "api/plan/plan.h"

#include <math.h>

#include "api/frame/fields.h"
#include "api/frame/work.h"
#include "api/plan/solve.h"
#include "bernoulli/compare.h"
#include "bernoulli/estimate.h"

/* ---- What each kind adds to the reply ---- */

static void write_precision(writer *out, const bern_study *study, const bern_plan_point *point) {
    (void)study;
    write_number(out, "half_width", point->half_width);
}

static void write_target(writer *out, const bern_study *study, const bern_plan_point *point) {
    (void)point;
    write_number(out, "p0", study->p0);
}

static void write_demonstration(writer *out, const bern_study *study, const bern_plan_point *point) {
    write_target(out, study, point);
    write_count(out, "successes", study->successes);
}

static void write_comparison(writer *out, const bern_study *study) {
    write_number(out, "p_baseline", study->p0);
    write_number(out, "margin", study->margin);
    write_text(out, "test", bern_comparison_name(study->method, study->kind == BERN_STUDY_PAIRS));
}

static void write_groups(writer *out, const bern_study *study, const bern_plan_point *point) {
    uint64_t group_trials = bern_study_group_trials(study, point->trials);
    write_count(out, "group_trials", group_trials);
    write_count(out, "total_trials", point->trials + group_trials);
    write_number(out, "trials_ratio", study->trials_ratio);
    write_comparison(out, study);
}

static void write_pairs(writer *out, const bern_study *study, const bern_plan_point *point) {
    (void)point;
    write_number(out, "discordant", study->discordant);
    write_comparison(out, study);
}

static const struct {
    const char *name;
    void (*write)(writer *out, const bern_study *study, const bern_plan_point *point);
} kinds[BERN_STUDY_KIND_COUNT] = {
    [BERN_STUDY_PRECISION] = {"precision", write_precision},
    [BERN_STUDY_DEMONSTRATION] = {"demonstration", write_demonstration},
    [BERN_STUDY_TARGET] = {"target", write_target},
    [BERN_STUDY_GROUPS] = {"groups", write_groups},
    [BERN_STUDY_PAIRS] = {"pairs", write_pairs},
};

/* ---- The reply ---- */

static void write_settings(writer *out, const bern_study *study) {
    write_text(out, "method", bern_method_name(study->method));
    write_number(out, "level", study->level);
    write_text(out, "alternative", fields[FIELD_ALTERNATIVE].choice(study->alternative));
    write_number(out, "design_effect", study->design_effect);
    if (study->cluster_size > 0) write_number(out, "cluster_size", study->cluster_size);
    write_count(out, "comparisons", study->comparisons);
}

static void write_curve(writer *out, const bern_plan_curve *curve) {
    write_array(out, "curve");
    for (const bern_plan_point *point = curve->points; point < curve->points + curve->count; point++) {
        write_object(out, NULL);
        write_count(out, "trials", point->trials);
        write_number(out, "power", point->power);
        if (!isnan(point->half_width)) write_number(out, "half_width", point->half_width);
        write_object_end(out);
    }
    write_array_end(out);
}

/* Wald's interval has no width when no event is seen, so it can plan a study of one trial. */
static void warn_of_wald(request *req, const bern_study *study, uint64_t trials) {
    if (study->method != BERN_WALD || bern_study_compares(study->kind)) return;
    double n = floor((double)trials / study->design_effect);
    bern_counts expected = {(uint64_t)round(n * (study->kind == BERN_STUDY_PRECISION ? study->p : study->p0)),
                            (uint64_t)n};
    bern_wald wald;
    if (bern_wald_of(expected, bern_study_level(study), study->alternative, &wald) != BERN_OK) return;
    if (wald.unreliable || isnan(wald.coverage)) warn(&req->warnings, WARNING_WALD_UNRELIABLE);
}

static bool answer(request *req, bern_study_kind kind) {
    plan_question question;
    const bern_study *study = &question.study;
    bern_plan_curve curve;
    if (!plan_question_of(req, kind, &question) || !plan_solve(req, &question) ||
        !request_check(req, bern_plan_curve_of(study, question.trials, req->stop, &curve)))
        return false;
    const bern_plan_point *point = curve.points;
    while (point->trials != question.trials) point++;

    writer *out = &req->out;
    write_text(out, "kind", kinds[study->kind].name);
    write_text(out, "solved", fields[question.unknown].name);
    write_count(out, "trials", question.trials);
    if (study->cluster_size > 0) write_count(out, "clusters", bern_study_clusters(study, question.trials));
    write_number(out, "power", point->power);
    write_number(out, "p", study->p);
    kinds[study->kind].write(out, study, point);
    write_settings(out, study);
    write_curve(out, &curve);
    warn_of_wald(req, study, question.trials);
    return true;
}

/* ---- The forms ---- */

static bool answer_precision(request *req) { return answer(req, BERN_STUDY_PRECISION); }
static bool answer_demonstration(request *req) { return answer(req, BERN_STUDY_DEMONSTRATION); }
static bool answer_target(request *req) { return answer(req, BERN_STUDY_TARGET); }
static bool answer_groups(request *req) { return answer(req, BERN_STUDY_GROUPS); }
static bool answer_pairs(request *req) { return answer(req, BERN_STUDY_PAIRS); }

static double one_sample_seconds(const request *req) {
    return work_seconds(WORK_STEP, bern_plan_work(BERN_STUDY_TARGET, req->settings.method));
}

static double comparison_seconds(const request *req) {
    return work_seconds(WORK_STEP, bern_plan_work(BERN_STUDY_GROUPS, req->settings.method));
}

/* Every form takes `trials` and `p0`, so that study.c can refuse them with a reason where a kind has no use for
 * them. */
#define COMMON_FIELDS                                                                                                  \
    (FIELD(TRIALS) | FIELD(POWER) | FIELD(P) | FIELD(P0) | FIELD(LEVEL) | FIELD(METHOD) | FIELD(ALTERNATIVE) |         \
     FIELD(DESIGN_EFFECT) | FIELD(CLUSTER_SIZE) | FIELD(COMPARISONS))

static const form pairs_form = {
    .description = "a plan for pairs",
    .chosen_by = FIELD(DISCORDANT),
    .required = FIELD(P_BASELINE),
    .allowed = COMMON_FIELDS | FIELD(MARGIN),
    .estimate_seconds = comparison_seconds,
    .answer = answer_pairs,
};

static const form groups_form = {
    .description = "a plan that compares groups",
    .chosen_by = FIELD(P_BASELINE) | FIELD(MARGIN) | FIELD(TRIALS_RATIO),
    .required = FIELD(P_BASELINE),
    .allowed = COMMON_FIELDS,
    .estimate_seconds = comparison_seconds,
    .answer = answer_groups,
};

static const form demonstration_form = {
    .description = "a plan that allows some successes",
    .chosen_by = FIELD(SUCCESSES),
    .required = FIELD(P0),
    .allowed = COMMON_FIELDS,
    .estimate_seconds = one_sample_seconds,
    .answer = answer_demonstration,
};

static const form target_form = {
    .description = "a plan against the target p0",
    .chosen_by = FIELD(P0),
    .allowed = COMMON_FIELDS,
    .estimate_seconds = one_sample_seconds,
    .answer = answer_target,
};

static const form precision_form = {
    .description = "a plan for a precision",
    .allowed = COMMON_FIELDS | FIELD(HALF_WIDTH),
    .estimate_seconds = one_sample_seconds,
    .answer = answer_precision,
};

const endpoint plan_endpoint = {"/plan", .forms = (const form *const[]){&pairs_form, &groups_form, &demonstration_form,
                                                                        &target_form, &precision_form, NULL}};
