/* The work that a call will take, from the shape of its design alone. */
#include "logistic/objective.h"
#include "logistic/work.h"

static bern_shape shape_of(const bern_design *design, size_t rows) {
    bern_shape found = {.rows = (double)rows, .terms = (double)bern_design_terms(design), .dense = design->intercept};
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

/* A term's two bounds and its test take about twelve shared passes. Where the rows a term grow few, or under a penalty,
 * they take points of their own. */
static double profile_work(bern_shape s, bool penalised) {
    const double shared_passes = 12, searches = 3, points_a_start = 8, passes_a_point = 2;
    double crowding = fmin(s.terms / s.rows, 1);
    if (!penalised) {
        double shared = s.rows * (BERN_LINK_WORK + 2 * bern_vector_work(s.dense, s.coded));
        return s.terms * (shared_passes * shared + 40 * crowding * bern_full_pass_work(s));
    }
    double starts =
        (double)bern_restart_count(s.terms * bern_full_pass_work(s), bern_multimodality_of(s.rows, s.terms, false));
    double points = 9 + 30 * crowding + searches * points_a_start * starts;
    return s.terms * points * passes_a_point * bern_full_pass_work(s);
}

/* About how many leverages will be kept. */
static double kept_leverages(const bern_design *design, bern_shape s) {
    double units = design->clusters ? (double)design->cluster_count : s.rows;
    double floor = bern_leverage_floor(units, (size_t)s.terms);
    if (units * floor < 1) return fmin(s.rows, units * s.terms);
    return units * floor < s.terms ? units : 0;
}

/* For the degrees of freedom of one contrast, apart from its pass over the rows. With many levels or terms, few units
 * matter enough to a contrast to be taken in pairs. */
static double contrast_work(const bern_design *design, bern_shape s) {
    double leverages = kept_leverages(design, s), product = bern_product_work(s.terms);
    double units = fmin(leverages, design->clusters ? (double)design->cluster_count : s.rows);
    double paired = s.coded > 0 ? fmin(units, 50) : units;
    return 2000 + 3 * product + leverages * (15 + 0.15 * s.terms) + fmin(paired * (100 + product), 5e5);
}

static double sandwich_work(const bern_design *design, bern_shape s) {
    double clusters = design->clusters ? (double)design->cluster_count : 0, leverages = kept_leverages(design, s);
    double rows = s.rows * (s.dense + s.coded + 10) * (5 + 0.04 * s.terms) + 2 * bern_full_pass_work(s);
    double units = 2 * clusters * bern_matrix_work(s.terms, 0) +
                   (leverages + fmin(clusters, 100 * s.terms)) * 4 * bern_product_work(s.terms);
    return rows + units + 2 * s.terms * contrast_work(design, s) + 12 * bern_algebra_work(s.terms);
}

double bern_logistic_work(const bern_design *design, const bern_logistic_options *options) {
    bool penalised = options->penalty == BERN_PENALTY_FIRTH;
    if (options->penalty > BERN_PENALTY_FIRTH || design->rows == 0) return 0;
    bern_shape s = shape_of(design, design->rows);
    double work = (penalised ? 30 : 8) * bern_full_pass_work(s) + 6 * bern_algebra_work(s.terms);
    if (bern_inference_of(options) == BERN_INFERENCE_LIKELIHOOD) work += profile_work(s, penalised);
    if (bern_design_is_sampled(design)) work += sandwich_work(design, s);
    if (options->effects) work += s.terms * bern_light_pass_work(s);
    return work;
}

double bern_logistic_predict_work(const bern_design *design, size_t new_rows) {
    const double three_exponentials = 30;
    bern_shape s = shape_of(design, design->rows);
    double df = bern_design_is_sampled(design) ? fmin(contrast_work(design, s), 5000 + 10 * s.terms * s.terms) : 0;
    return bern_full_pass_work(shape_of(design, new_rows)) + (three_exponentials + df) * (double)new_rows;
}

double bern_logistic_evaluate_work(const bern_design *design) {
    return 2 * bern_full_pass_work(shape_of(design, design->rows));
}
