#include "logistic/work.h"

#include <math.h>

#include "logistic/objective.h"
#include "logistic/ridges.h"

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

/* A term's two bounds and its test take about nine points of its profile, and more as the rows a term grow few. */
static double profile_work(shape s, const bern_objective *objective) {
    double crowding = fmin(s.terms / s.rows, 1), points = 9 + 30 * crowding;
    if (!objective->concave) {
        const double searches = 3, points_a_start = 8;
        bern_doubt doubt = bern_doubt_of(s.rows, s.terms, false);
        points += searches * points_a_start * (double)bern_ridge_starts(s.terms * pass_work(s), doubt);
    }
    return s.terms * points * objective->passes * pass_work(s);
}

static double sandwich_work(const bern_design *design, shape s) {
    double clusters = design->clusters ? (double)design->cluster_count : 0;
    double turns = 1 + clusters * s.terms / (2 * s.rows);
    return turns * pass_work(s) + clusters * bern_matrix_work(s.terms, 0) + 4 * bern_algebra_work(s.terms);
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
    return pass_work(shape_of(design, new_rows)) + three_exponentials * (double)new_rows;
}

double bern_logistic_evaluate_work(const bern_design *design) { return 2 * pass_work(shape_of(design, design->rows)); }
