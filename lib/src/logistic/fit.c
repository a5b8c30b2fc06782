#include "logistic/fit.h"

#include "logistic/auc.h"
#include "logistic/basis.h"
#include "logistic/diagnose.h"
#include "logistic/effects.h"
#include "logistic/firth.h"
#include "logistic/newton.h"
#include "logistic/one_column.h"
#include "logistic/pass.h"
#include "logistic/pooling.h"
#include "logistic/profile.h"
#include "logistic/sandwich.h"
#include "logistic/units.h"
#include "logistic/wald.h"
#include "logistic/workspace.h"
#include "numeric/distributions.h"

size_t bern_logistic_workspace(const bern_design *design) {
    return bern_pooling_bytes(design) + bern_model_bytes(design, true);
}

static const bern_objective *objective_of(const bern_logistic_options *options) {
    return options->penalty == BERN_PENALTY_FIRTH ? &bern_firth_likelihood : &bern_plain_likelihood;
}

/* ---- To the maximum ---- */

/* Marks the other features whose terms make up the collinear one at `place`. */
static void mark_replaceable_features(bern_model *m, size_t place) {
    double *combination = m->at.rotation + place * m->space.stride;
    bern_trim_combination(m, combination);
    for (size_t f = 0; f < bern_design_features(&m->design); f++) {
        bern_term_span places = m->features[f].places;
        if (places.first + places.count > place) break;
        for (size_t j = places.first; j < places.first + places.count; j++)
            if (combination[j] != 0) m->features[f].replaceable = true;
    }
}

static void drop_collinear_terms(bern_model *m) {
    bool dependent[BERN_MAX_STRIDE];
    size_t kept = 0;
    bern_find_dependent(m, NULL, dependent);
    for (size_t j = 0; j < m->space.size; j++) {
        m->coefficients[j].collinear = dependent[j];
        if (dependent[j])
            mark_replaceable_features(m, j);
        else
            m->terms[kept++] = m->terms[j];
    }
    bern_use_terms(m, kept);
    bern_clear_matrix(m->space, m->whitener);
}

/* Measures the null model in a well-conditioned basis. For most designs the first pass shows that they have one. */
static bern_status start(bern_model *m) {
    bern_move_to_null(m);
    bern_measure(m, &bern_plain_likelihood);
    if (m->inflation > m->start_inflation) {
        drop_collinear_terms(m);
        bern_move_to_null(m);
        bern_measure(m, &bern_plain_likelihood);
    }
    return bern_rebase(m, &bern_plain_likelihood, m->start_inflation);
}

static double longest_reach(const bern_model *m) {
    double longest = 0;
    for (size_t j = 0; j < m->space.size; j++) longest = fmax(longest, m->terms[j].scaling.reach);
    return longest;
}

/* In the caller's weights. */
static double measured_deviance(const bern_model *m) { return fmax(0, 2 * m->sums.half_deviance / m->weight_scale); }

/* Where a value lies further out than the longest reach (see model.h), scaling shrinks the column's other values to
 * next to nothing. They can then seem collinear or tied, so neither is reported. Past the square of that reach they
 * underflow. */
static bern_status find_maximum(bern_model *m, const bern_objective *objective, bern_logistic_result *out) {
    double reach = longest_reach(m);
    bool shrunk = reach > BERN_LONGEST_REACH;
    if (reach > BERN_LONGEST_REACH * BERN_LONGEST_REACH) return BERN_ENOCONVERGE;
    bern_status status = start(m);
    if (status != BERN_OK) return status;
    out->rank = m->space.size;
    if (shrunk && out->rank < out->terms) return BERN_ENOCONVERGE;
    if (bern_design_is_sampled(&m->design)) {
        bern_group_rows(m);
        out->units = m->units->count;
        if (out->units <= fmax((double)out->rank, 1)) return BERN_EDOMAIN;
    }
    bool null_is_exact = m->design.intercept && (m->totals.successes == 0 || m->totals.failures == 0);
    out->null_deviance = null_is_exact ? 0 : measured_deviance(m);
    status = objective->add_penalty ? bern_maximize_firth(m) : bern_maximize(m);
    if (status != BERN_ESEPARATION) return status;
    if (shrunk) return BERN_ENOCONVERGE;
    bern_mark_separating_columns(m);
    return BERN_ESEPARATION;
}

/* ---- From the maximum ---- */

/* In the caller's units: scaling a column by s scales det(X'WX) by s^2. */
static double measured_penalty(const bern_model *m) {
    double penalty = m->value + m->sums.half_deviance;
    for (size_t j = 0; j < m->space.size; j++) penalty -= log(m->terms[j].scaling.scale);
    return penalty;
}

static void describe_maximum(bern_model *m, const bern_objective *objective, bern_logistic_result *out) {
    double trials = m->totals.successes + m->totals.failures;
    out->deviance = measured_deviance(m);
    out->log_likelihood = bern_saturated_log_likelihood(&m->design) - out->deviance / 2;
    out->penalized_log_likelihood = objective->add_penalty ? out->log_likelihood + measured_penalty(m) : NAN;
    out->aic = m->design.weights ? NAN : 2 * ((double)out->rank - out->log_likelihood);
    out->cross_entropy = m->sums.loss / trials;
    out->brier = m->sums.squared_error / trials;
    out->iterations = m->iterations;
    out->auc = bern_auc(m);
    out->dispersion = bern_test_dispersion(m);
    bern_diagnose_conditioning(m, out);
}

static void find_errors(bern_model *m, double level) {
    m->level = level;
    m->critical = bern_critical_z(level, BERN_TWO_SIDED);
    if (m->units)
        bern_find_sandwich(m);
    else
        bern_copy_matrix(m->space, m->errors.factor, m->whitener);
    if (m->arrangement->coded_count > 0) bern_lower_square(m->space, m->errors.factor, m->errors.square);
}

/* Beside an interaction, a feature's own terms are its effect at one value of the other columns, which is arbitrary. */
static bool can_be_tested(const bern_model *m, size_t feature) {
    for (size_t other = m->design.column_count; other < bern_design_features(&m->design); other++)
        if (m->features[other].recipe.terms.count > 0 && bern_feature_holds(&m->design, other, feature)) return false;
    return !m->features[feature].replaceable;
}

static void infer_by_wald(bern_model *m, const bern_objective *objective, bern_logistic_result *out) {
    double test_df[BERN_MAX_TERMS];
    bern_fill_wald_table(m, test_df);
    out->covariance = m->covariance;
    for (size_t f = 0; f < bern_design_features(&m->design); f++)
        if (can_be_tested(m, f)) m->feature_results[f].test = bern_joint_wald_test(m, m->features[f].places, test_df);
    if (objective->add_penalty || bern_design_is_sampled(&m->design))
        out->test = bern_joint_wald_test(m, bern_slope_places(m), test_df);
    else
        out->test = bern_joint_ratio_test(fmax(out->null_deviance - out->deviance, 0), bern_slope_places(m).count);
}

static bern_status infer(bern_model *m, const bern_logistic_options *options, bern_logistic_result *out) {
    const bern_objective *objective = objective_of(options);
    describe_maximum(m, objective, out);
    find_errors(m, options->level);
    if (m->stopped) return BERN_ESTOPPED;
    infer_by_wald(m, objective, out);
    out->few_events = bern_has_few_events(m);
    if (options->effects) bern_find_effects(m);
    bern_status status = out->inference == BERN_INFERENCE_LIKELIHOOD ? bern_profile(m, objective, &out->test) : BERN_OK;
    for (bern_coefficient *c = m->coefficients; c < m->coefficients + out->terms; c++) {
        c->odds_ratio = exp(c->estimate);
        c->odds_ratio_interval = (bern_bounds){exp(c->interval.lower), exp(c->interval.upper)};
    }
    out->effects = options->effects ? m->effects : NULL;
    out->model = m;
    return status;
}

/* ---- The call ---- */

static bool options_are_valid(const bern_design *design, const bern_logistic_options *options) {
    if (!(options->level > 0 && options->level < 1) || options->penalty > BERN_PENALTY_FIRTH) return false;
    if (options->inference > BERN_INFERENCE_LIKELIHOOD) return false;
    if (!bern_design_is_sampled(design)) return true;
    return options->penalty == BERN_PENALTY_NONE && options->inference != BERN_INFERENCE_LIKELIHOOD;
}

static void clear_results(bern_model *m) {
    for (size_t j = 0; j < m->space.size; j++)
        m->coefficients[j] = (bern_coefficient){.estimate = NAN,
                                                .std_error = NAN,
                                                .z = NAN,
                                                .df = NAN,
                                                .p_value = {NAN, NAN},
                                                .interval = {NAN, NAN},
                                                .far_out = m->terms[j].scaling.reach > BERN_FAR_SPREADS};
    for (size_t f = 0; f < bern_design_features(&m->design); f++)
        m->feature_results[f] = (bern_feature){.terms = m->features[f].recipe.terms, .test = BERN_NO_TEST};
}

bern_status bern_fit_with(const bern_kernel *kernel, const bern_design *design, const bern_logistic_options *options,
                          void *workspace, bern_logistic_result *out) {
    if (!options_are_valid(design, options)) return BERN_EDOMAIN;
    char *model_memory = (char *)workspace + bern_pooling_bytes(design);
    bern_design pooled;
    if (!objective_of(options)->concave && bern_pool_rows(design, workspace, &pooled)) design = &pooled;
    bern_model *m = bern_model_open(design, true, kernel, options->stop, model_memory);
    if (!m) return BERN_EDOMAIN;
    m->most_work = options->most_work;
    clear_results(m);
    *out = (bern_logistic_result){.terms = m->space.size,
                                  .coefficients = m->coefficients,
                                  .features = m->feature_results,
                                  .inference = bern_inference_of(options)};
    bern_status status = find_maximum(m, objective_of(options), out);
    if (status == BERN_OK) status = infer(m, options, out);
    out->search_was_cut = m->search_was_cut;
    out->work = fmax(m->work, m->needed_work);
    return m->stopped ? BERN_ESTOPPED : status;
}

bern_status bern_logistic_fit(const bern_design *design, const bern_logistic_options *options, void *workspace,
                              bern_logistic_result *out) {
    return bern_fit_with(bern_best_kernel(), design, options, workspace, out);
}
