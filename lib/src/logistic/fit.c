/* A fit from start to end, and what it costs. */
#include <math.h>

#include "logistic/model.h"
#include "numeric/distributions.h"

size_t bern_logistic_workspace(const bern_design *design) { return bern_model_bytes(design, true); }

/* Firth's method solves three problems a term, in about five passes each, and more as the rows a term grow few. Many
 * rows that are completely separated can take it ten times as long, which only its pace shows. */
double bern_logistic_seconds(const bern_design *design, bern_penalty penalty) {
    size_t terms = bern_design_terms(design);
    double p = (double)terms, passes = 12;
    if (penalty == BERN_PENALTY_NONE) return passes * bern_pass_seconds(terms, design->rows);
    const double ridge_search_seconds = 3e-3; /* a term, where the design is small enough for one */
    passes += p * (15 + 80 * fmin(p / (double)design->rows, 1));
    return passes * bern_pass_seconds(terms, design->rows) + p * ridge_search_seconds;
}

double bern_logistic_predict_seconds(size_t terms, size_t rows) {
    return bern_pass_seconds(terms, rows) + 3e-8 * (double)rows;
}

double bern_logistic_evaluate_seconds(const bern_design *design) {
    return 2 * bern_pass_seconds(bern_design_terms(design), design->rows);
}

static void drop_collinear_terms(bern_model *m) {
    bool dependent[BERN_MAX_STRIDE];
    size_t kept = 0;
    bern_find_dependent(m, NULL, dependent);
    for (size_t j = 0; j < m->space.size; j++) {
        m->coefficients[j].collinear = dependent[j];
        if (!dependent[j]) m->terms[kept++] = m->terms[j];
    }
    m->space.size = kept;
    bern_clear_matrix(m->space, m->whitener);
}

/* Measures the null model in a well-conditioned basis. For most designs the first pass shows that they have one. */
static bern_status start(bern_model *m) {
    const double limit = BERN_SAFE_INFLATION / 100;
    bern_move_to_null(m);
    bern_measure(m, BERN_PENALTY_NONE);
    if (m->inflation > limit) {
        drop_collinear_terms(m);
        bern_move_to_null(m);
        bern_measure(m, BERN_PENALTY_NONE);
    }
    return bern_rebase(m, BERN_PENALTY_NONE, limit);
}

/* The penalty in the caller's units: scaling a column by s scales det(X'WX) by s^2. */
static double firth_penalty(const bern_model *m) {
    double penalty = m->value + m->sums.half_deviance;
    for (size_t j = 0; j < m->space.size; j++) penalty -= log(m->terms[j].scale);
    return penalty;
}

static bern_status finish(bern_model *m, bern_penalty penalty, bern_logistic_result *out) {
    bern_summarize(m, out);
    bool firth = penalty == BERN_PENALTY_FIRTH;
    out->penalized_log_likelihood = firth ? out->log_likelihood + firth_penalty(m) : NAN;
    bern_status status = firth ? bern_profile_firth(m) : BERN_OK;
    for (bern_coefficient *c = m->coefficients; c < m->coefficients + out->terms; c++) {
        c->odds_ratio = exp(c->estimate);
        c->odds_ratio_interval = (bern_bounds){exp(c->interval.lower), exp(c->interval.upper)};
    }
    return status;
}

static double longest_reach(bern_model *m) {
    double longest = 0;
    for (size_t j = 0; j < m->space.size; j++) {
        m->coefficients[j].far_out = m->terms[j].reach > BERN_FAR_SPREADS;
        longest = fmax(longest, m->terms[j].reach);
    }
    return longest;
}

/* Past the longest reach a column's other values shrink to next to nothing. They can then pass for collinear or for
 * tied, so neither verdict is given; and past its square they underflow. */
static bern_status fit_model(bern_model *m, bern_penalty penalty, bern_logistic_result *out) {
    double reach = longest_reach(m);
    bool shrunk = reach > BERN_LONGEST_REACH;
    if (reach > BERN_LONGEST_REACH * BERN_LONGEST_REACH) return BERN_ENOCONVERGE;
    bern_status status = start(m);
    if (status != BERN_OK) return status;
    out->rank = m->space.size;
    if (shrunk && out->rank < out->terms) return BERN_ENOCONVERGE;
    bool null_is_exact = m->design.intercept && (m->successes == 0 || m->failures == 0);
    out->null_deviance = null_is_exact ? 0 : fmax(0, 2 * m->sums.half_deviance);
    status = penalty == BERN_PENALTY_FIRTH ? bern_maximize_firth(m) : bern_maximize(m);
    if (shrunk && status == BERN_ESEPARATION) return BERN_ENOCONVERGE;
    return status == BERN_OK ? finish(m, penalty, out) : status;
}

bern_status bern_fit_with(const bern_kernel *kernel, const bern_design *design, const bern_logistic_options *options,
                          void *workspace, bern_logistic_result *out) {
    if (!(options->level > 0 && options->level < 1) || options->penalty > BERN_PENALTY_FIRTH) return BERN_EDOMAIN;
    bern_model *m = bern_model_open(design, true, kernel, options->stop, workspace);
    if (!m) return BERN_EDOMAIN;
    m->critical_z = bern_critical_z(options->level, BERN_TWO_SIDED);
    *out = (bern_logistic_result){.terms = m->space.size, .coefficients = m->coefficients};
    for (size_t j = 0; j < out->terms; j++)
        m->coefficients[j] = (bern_coefficient){
            .estimate = NAN, .std_error = NAN, .z = NAN, .p_value = {NAN, NAN}, .interval = {NAN, NAN}};
    m->most_seconds = options->most_seconds;
    bern_status status = fit_model(m, options->penalty, out);
    out->forecast_seconds = m->forecast_seconds;
    return status;
}

bern_status bern_logistic_fit(const bern_design *design, const bern_logistic_options *options, void *workspace,
                              bern_logistic_result *out) {
    return bern_fit_with(bern_best_kernel(), design, options, workspace, out);
}
