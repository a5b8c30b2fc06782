#include "logistic/work.h"

#include <math.h>

#include "logistic/objective.h"

#define WORK_BETWEEN_ASKS 1e6

bool bern_should_stop(bern_model *m) {
    if (m->work - m->work_when_asked > WORK_BETWEEN_ASKS && !m->stopped) {
        m->work_when_asked = m->work;
        m->stopped = bern_stop_asked(m->stop);
    }
    return m->stopped;
}

void bern_keep_pace(bern_model *m, double needed) {
    if (m->most_work <= 0 || needed <= m->most_work) return;
    m->needed_work = needed;
    m->stopped = true;
}

bern_doubt bern_doubt_of(double rows, double terms, bool separated) {
    const double crowded_rows = 20; /* with fewer a term, any one row can make a local maximum */
    if (separated) return BERN_SEPARATED;
    return rows < crowded_rows * terms ? BERN_DOUBTFUL : BERN_SMOOTH;
}

size_t bern_ridge_starts(double size, bern_doubt doubt) {
    static const size_t starts[] = {[BERN_SMOOTH] = BERN_PLAIN_STARTS, [BERN_DOUBTFUL] = 16, [BERN_SEPARATED] = 48};
    const double largest_with_random_starts = 3e4;
    if (size <= largest_with_random_starts) return starts[doubt];
    return doubt != BERN_SMOOTH && size <= BERN_LARGEST_SEARCHED ? BERN_PLAIN_STARTS : 0;
}

/* ---- Forecasts ---- */

typedef struct {
    double rows, terms, dense, coded;
} shape;

static shape shape_of(const bern_design *design, size_t rows) {
    shape found = {.rows = (double)rows, .terms = (double)bern_design_terms(design), .dense = design->intercept};
    if (!bern_shape_is_valid(design)) return found;
    for (size_t f = 0; f < bern_design_features(design); f++) {
        bern_recipe recipe = bern_recipe_of(design, f, 0);
        if (bern_is_coded(&recipe))
            found.coded++;
        else
            found.dense += (double)recipe.terms.count;
    }
    return found;
}

/* A pass that finds each row's probability, and adds up one vector. */
static double light_pass_work(shape s) {
    double rows = ceil(s.rows / BERN_ROW_MULTIPLE) * BERN_ROW_MULTIPLE;
    return rows * (bern_load_work(s.dense, s.coded) + BERN_LINK_WORK + 3 * bern_vector_work(s.dense, s.coded));
}

static double pass_work(shape s) {
    return light_pass_work(s) + s.rows * bern_matrix_work(s.dense, s.coded) + bern_algebra_work(s.terms);
}

double bern_pass_work(const bern_model *m) {
    const bern_arrangement *arranged = m->arrangement;
    return pass_work((shape){(double)m->totals.rows, (double)m->space.size, (double)arranged->dense_count,
                             (double)arranged->coded_count});
}

/* A term's two bounds and its test take about twelve shared passes. Where the rows a term grow few, or under a penalty,
 * they take points of their own. */
static double profile_work(shape s, const bern_objective *objective) {
    const double shared_passes = 12, searches = 3, points_a_start = 8;
    double crowding = fmin(s.terms / s.rows, 1);
    if (objective->concave) {
        double shared = s.rows * (BERN_LINK_WORK + 2 * bern_vector_work(s.dense, s.coded));
        return s.terms * (shared_passes * shared + 40 * crowding * pass_work(s));
    }
    double starts = (double)bern_ridge_starts(s.terms * pass_work(s), bern_doubt_of(s.rows, s.terms, false));
    double points = 9 + 30 * crowding + searches * points_a_start * starts;
    return s.terms * points * objective->passes * pass_work(s);
}

/* About how many leverages will be kept. */
static double kept_leverages(const bern_design *design, shape s) {
    double units = design->clusters ? (double)design->cluster_count : s.rows;
    double floor = bern_leverage_floor(units, (size_t)s.terms);
    if (units * floor < 1) return fmin(s.rows, units * s.terms);
    return units * floor < s.terms ? units : 0;
}

/* For the degrees of freedom of one contrast, apart from its pass over the rows. With many terms, few units matter
 * enough to a contrast to be taken in pairs. */
static double contrast_work(const bern_design *design, shape s) {
    double leverages = kept_leverages(design, s), product = bern_product_work(s.terms);
    double units = fmin(leverages, design->clusters ? (double)design->cluster_count : s.rows);
    return 2000 + 3 * product + leverages * (15 + 0.15 * s.terms) + fmin(units * (100 + product), 1e6);
}

static double sandwich_work(const bern_design *design, shape s) {
    double clusters = design->clusters ? (double)design->cluster_count : 0, leverages = kept_leverages(design, s);
    double rows = s.rows * (s.dense + s.coded + 10) * (5 + 0.04 * s.terms) + 2 * pass_work(s);
    double units = 2 * clusters * bern_matrix_work(s.terms, 0) +
                   (leverages + fmin(clusters, 100 * s.terms)) * 4 * bern_product_work(s.terms);
    return rows + units + 2 * s.terms * contrast_work(design, s) + 12 * bern_algebra_work(s.terms);
}

double bern_logistic_work(const bern_design *design, const bern_logistic_options *options) {
    const bern_objective *objective = bern_objective_of(options->penalty);
    if (!objective || design->rows == 0) return 0;
    shape s = shape_of(design, design->rows);
    double work = (objective->concave ? 8 : 30) * pass_work(s) + 6 * bern_algebra_work(s.terms);
    if (bern_inference_of(options) == BERN_INFERENCE_LIKELIHOOD) work += profile_work(s, objective);
    if (bern_design_is_sampled(design)) work += sandwich_work(design, s);
    if (options->effects) work += s.terms * light_pass_work(s);
    return work;
}

double bern_logistic_predict_work(const bern_design *design, size_t new_rows) {
    const double three_exponentials = 30;
    shape s = shape_of(design, design->rows);
    double df = bern_design_is_sampled(design) ? fmin(contrast_work(design, s), 5000 + 10 * s.terms * s.terms) : 0;
    return pass_work(shape_of(design, new_rows)) + (three_exponentials + df) * (double)new_rows;
}

double bern_logistic_evaluate_work(const bern_design *design) { return 2 * pass_work(shape_of(design, design->rows)); }
