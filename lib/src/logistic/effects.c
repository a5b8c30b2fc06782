/* An effect is a function of the coefficients, and its variance is g'Cg for its gradient g: the delta method. The rows
 * are taken as given. */
#include "logistic/effects.h"

#include "logistic/basis.h"
#include "logistic/df.h"
#include "logistic/mover.h"
#include "logistic/one_column.h"
#include "logistic/pass.h"
#include "logistic/wald.h"
#include "logistic/work.h"

/* A sum over all trials, with its gradient in the working basis. */
typedef struct {
    double value, gradient[BERN_MAX_STRIDE];
} total;

/* The design with one column set to the same value in every row. */
typedef struct {
    bern_source source;
    double values[BERN_BLOCK_ROWS];
    uint32_t codes[BERN_BLOCK_ROWS];
} fixed_column;

static void fix_column(const bern_model *m, size_t column, double value, fixed_column *out) {
    bool is_factor = bern_is_factor(&m->design, column);
    for (size_t i = 0; i < BERN_BLOCK_ROWS; i++) {
        out->values[i] = value;
        out->codes[i] = is_factor ? (uint32_t)value : 0;
    }
    out->source = (bern_source){m->source.data, m->source.has_empty_rows, column, out->values, out->codes, NULL, false};
}

static void add_total(const bern_model *m, total *sum, double factor, const total *other) {
    sum->value += factor * other->value;
    bern_add(m->space, sum->gradient, factor, other->gradient);
}

/* What is known of each term's effect before its degrees of freedom, which are found for all terms at once. */
typedef struct {
    bern_model *m;
    double *gradients, *ratio_gradients;  /* matrices with a row a term */
    bern_two_risks risks[BERN_MAX_TERMS]; /* zeros for a slope */
} effect_list;

static double all_trials(const bern_model *m) { return m->totals.successes + m->totals.failures; }

/* F g, whose length is the standard error of the total's mean. */
static double find_error(const bern_model *m, const total *sum, double *error) {
    bern_lower_times(m->space, m->errors.factor, sum->gradient, error);
    bern_scale(m->space, error, 1 / all_trials(m));
    return sqrt(bern_dot(m->space, error, error));
}

/* The effect is the total's mean, in the caller's units if those are `scale` times its own. */
static void list_effect(effect_list *list, size_t term, const total *sum, double scale) {
    bern_model *m = list->m;
    double error[BERN_MAX_STRIDE];
    m->effects[term].estimate = sum->value / all_trials(m) * scale;
    m->effects[term].std_error = find_error(m, sum, error) * scale;
    bern_copy(m->space, list->gradients + term * m->space.stride, sum->gradient);
}

/* ---- Levels ---- */

/* The sum of p, whose gradient is that of p q z, were every row at one level. */
static void total_at_level(bern_model *m, size_t column, uint32_t level, total *out) {
    fixed_column fixed;
    double weights[BERN_BLOCK_ROWS];
    fix_column(m, column, level, &fixed);
    *out = (total){0};
    for (size_t first = 0; first < m->design.rows && !bern_should_stop(m); first += BERN_BLOCK_ROWS) {
        bern_rows rows = bern_working_rows(m, &fixed.source, first);
        const bern_link_rows *link = bern_residuals(m, &rows);
        for (size_t i = 0; i < rows.dense.length; i++) weights[i] = link->root_weight[i] * link->root_weight[i];
        out->value += m->space.kernel->dot(link->trials, link->p, rows.dense.length);
        bern_add_rows(m, &rows, weights, out->gradient);
    }
}

static void list_effect_of_level(effect_list *list, size_t term, const total *level, const total *base) {
    bern_model *m = list->m;
    double errors[2][BERN_MAX_STRIDE], trials = all_trials(m);
    bern_two_risks *risks = &list->risks[term];
    *risks = (bern_two_risks){.level = {level->value / trials, find_error(m, level, errors[0])},
                              .base = {base->value / trials, find_error(m, base, errors[1])}};
    double product = risks->level.std_error * risks->base.std_error;
    risks->correlation = product > 0 ? bern_dot(m->space, errors[0], errors[1]) / product : 0;
    total change = *level;
    add_total(m, &change, -1, base);
    list_effect(list, term, &change, 1);
    double *gradient = list->ratio_gradients + term * m->space.stride;
    bern_add(m->space, gradient, 1 / level->value, level->gradient);
    bern_add(m->space, gradient, -1 / base->value, base->gradient);
}

static void list_effects_of_levels(effect_list *list, size_t column, uint32_t levels, uint32_t reference) {
    bern_model *m = list->m;
    total base, other;
    size_t term = m->features[column].recipe.terms.first;
    total_at_level(m, column, reference, &base);
    for (uint32_t level = 0; level < levels; level++) {
        if (level == reference) continue;
        if (!m->coefficients[term].collinear) {
            total_at_level(m, column, level, &other);
            list_effect_of_level(list, term, &other, &base);
        }
        term++;
    }
}

/* ---- Slopes ---- */

/* The sum of p q, whose gradient is that of p q (1 - 2p) z. */
static void total_steepness(bern_model *m, total *out) {
    double bends[BERN_BLOCK_ROWS];
    *out = (total){0};
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        const bern_link_rows *link = bern_residuals(m, &rows);
        for (size_t i = 0; i < rows.dense.length; i++)
            bends[i] = link->root_weight[i] * link->root_weight[i] * (1 - 2 * link->p[i]);
        out->value += m->space.kernel->dot(link->root_weight, link->root_weight, rows.dense.length);
        bern_add_rows(m, &rows, bends, out->gradient);
    }
}

/* In no interaction, the slope of p in a column is its coefficient times p q. */
static void list_plain_slope(effect_list *list, size_t place, const total *steepness) {
    const bern_model *m = list->m;
    double contrast[BERN_MAX_STRIDE];
    total slope = {0};
    bern_contrast(m, place, contrast);
    add_total(m, &slope, bern_dot(m->space, contrast, m->at.beta), steepness);
    bern_add(m->space, slope.gradient, steepness->value, contrast);
    list_effect(list, m->terms[place].index, &slope, m->terms[place].scaling.scale);
}

/* Every term is linear in the column, so the slope d of z is its rise from 0 to any `run`, divided by that. The slope
 * of p is p q d'beta, with the gradient p q d + p q (1 - 2p) (d'beta) z. */
static void list_interacting_slope(effect_list *list, size_t column) {
    bern_model *m = list->m;
    bern_scaling scaling = m->features[column].scaling;
    double run = (1 + fabs(scaling.offset)) / scaling.scale; /* as large as the values, so that the rise is not lost */
    fixed_column ends[2];
    fix_column(m, column, 0, &ends[0]);
    fix_column(m, column, run, &ends[1]);
    total rise = {0}, at_end[2] = {0};
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        const bern_link_rows *link = bern_residuals(m, &rows);
        double weights[BERN_BLOCK_ROWS] = {0}, logits[2][BERN_BLOCK_ROWS];
        for (size_t i = 0; i < rows.count; i++) weights[i] = link->root_weight[i] * link->root_weight[i];
        for (size_t end = 0; end < 2; end++) {
            bern_rows moved = bern_working_rows(m, &ends[end].source, rows.first);
            bern_rows_times(m, &moved, m->at.beta, logits[end]);
            bern_add_rows(m, &moved, weights, at_end[end].gradient);
        }
        for (size_t i = 0; i < rows.count; i++) {
            weights[i] *= logits[1][i] - logits[0][i];
            rise.value += weights[i];
            weights[i] *= 1 - 2 * link->p[i];
        }
        rows = bern_working_rows(m, &m->source, rows.first);
        bern_add_rows(m, &rows, weights, rise.gradient);
    }
    add_total(m, &at_end[1], -1, &at_end[0]);
    add_total(m, &rise, 1, &at_end[1]);
    list_effect(list, m->features[column].recipe.terms.first, &rise, 1 / run);
}

/* ---- Every column ---- */

typedef enum { IN_NONE, IN_WHOLE_ONES, IN_A_COLLINEAR_ONE } interactions;

static interactions interactions_of(const bern_model *m, size_t column) {
    interactions found = IN_NONE;
    for (size_t f = m->design.column_count; f < bern_design_features(&m->design); f++) {
        if (!bern_feature_holds(&m->design, f, column)) continue;
        if (m->features[f].places.count < m->features[f].recipe.terms.count) return IN_A_COLLINEAR_ONE;
        found = IN_WHOLE_ONES;
    }
    return found;
}

static void list_effects(effect_list *list) {
    bern_model *m = list->m;
    const bern_design *design = &m->design;
    total steepness;
    total_steepness(m, &steepness);
    for (size_t column = 0; column < design->column_count; column++) {
        const bern_feature_state *feature = &m->features[column];
        interactions held = interactions_of(m, column);
        if (feature->places.count == 0 || held == IN_A_COLLINEAR_ONE) continue;
        if (bern_is_factor(design, column))
            list_effects_of_levels(list, column, design->factors[column].levels, design->factors[column].reference);
        else if (bern_is_binary(design, column))
            list_effects_of_levels(list, column, 2, 0);
        else if (held == IN_NONE)
            list_plain_slope(list, feature->places.first, &steepness);
        else
            list_interacting_slope(list, column);
    }
}

void bern_find_effects(bern_model *m) {
    size_t terms = bern_design_terms(&m->design);
    effect_list list = {.m = m, .gradients = m->scratch.summary.factor, .ratio_gradients = m->scratch.summary.product};
    double df[BERN_MAX_TERMS], ratio_df[BERN_MAX_TERMS];
    bern_clear_matrix(m->space, list.gradients);
    bern_clear_matrix(m->space, list.ratio_gradients);
    for (size_t j = 0; j < terms; j++) {
        m->effects[j] = bern_wald_figures(m, NAN, NAN, INFINITY);
        m->effects[j].df = NAN;
        df[j] = ratio_df[j] = INFINITY;
    }
    list_effects(&list);
    if (m->units) bern_find_df(m, list.gradients, terms, df, NULL);
    if (m->units) bern_find_df(m, list.ratio_gradients, terms, ratio_df, NULL);
    for (size_t j = 0; j < terms; j++) {
        bern_marginal_effect *effect = &m->effects[j];
        if (isnan(effect->estimate)) continue;
        *effect = bern_wald_figures(m, effect->estimate, effect->std_error, df[j]);
        if (list.risks[j].level.mean + list.risks[j].base.mean == 0) continue;
        bern_mover_difference(&list.risks[j], bern_critical_value(m, df[j]), effect);
        effect->ratio = bern_risk_ratio_of(&list.risks[j], bern_critical_value(m, ratio_df[j]), ratio_df[j]);
    }
}
