/* The workspace, the domain of a design, and the centre and scale of its columns. */
#include "logistic/model.h"

#include <float.h>
#include <math.h>

#include "numeric/distributions.h"

enum { ALIGNMENT = 64, SAMPLE_ROWS = 15 };

typedef struct {
    char *base; /* NULL when only counting */
    size_t used;
} layout;

static void *take(layout *from, size_t count, size_t size) {
    void *start = from->base ? from->base + from->used : NULL;
    from->used += bern_round_up(count * size, ALIGNMENT);
    return start;
}

static void lay_out(bern_model *m, const bern_design *design, bool fitting, layout *from) {
    size_t terms = bern_design_terms(design), stride = bern_round_up(terms, BERN_MAX_LANES);
    m->space = (bern_space){.size = terms, .stride = stride};
    double **vectors[] = {&m->at.beta, &m->saved.beta, &m->step, &m->score, &m->penalty_score};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) *vectors[i] = take(from, stride, sizeof(double));
    m->terms = take(from, terms, sizeof *m->terms);
    m->rows = take(from, 1, sizeof *m->rows);
    m->gram = take(from, stride * stride, sizeof(double));
    m->covariance = take(from, terms * terms, sizeof(double));
    m->cells = take(from, stride * BERN_BLOCK_STRIDE, sizeof(double));
    if (!fitting) return;
    double **matrices[] = {&m->at.rotation, &m->saved.rotation, &m->whitener, &m->spare[0], &m->spare[1]};
    for (size_t i = 0; i < sizeof matrices / sizeof *matrices; i++)
        *matrices[i] = take(from, stride * stride, sizeof(double));
    m->coefficients = take(from, terms, sizeof *m->coefficients);
    m->row_values = take(from, design->rows, sizeof(double));
    m->sort_space = take(from, design->rows, sizeof(uint64_t));
}

size_t bern_model_bytes(const bern_design *design, bool fitting) {
    bern_model m;
    layout counted = {.used = ALIGNMENT};
    take(&counted, 1, sizeof m);
    lay_out(&m, design, fitting, &counted);
    return counted.used;
}

static bool is_count(double x, double most) { return x >= 0 && x <= most && x == (double)(int64_t)x; }

static bool count_outcomes(bern_model *m) {
    const bern_design *design = &m->design;
    double successes = 0, failures = 0;
    for (size_t i = 0; i < design->rows; i++) {
        double trials = bern_trials_of(design, i);
        if (!is_count(trials, BERN_MAX_TRIALS) || !is_count(design->successes[i], trials)) return false;
        successes += design->successes[i];
        failures += trials - design->successes[i];
    }
    m->successes = successes, m->failures = failures;
    return successes + failures > 0;
}

/* Up to SAMPLE_ROWS rows that have trials, spread over the design. */
static size_t sample_rows(const bern_design *design, size_t *rows) {
    size_t count = 0, row = 0;
    for (size_t part = 1; part <= SAMPLE_ROWS; part++) {
        size_t end = design->rows * part / SAMPLE_ROWS;
        while (row < end && bern_trials_of(design, row) == 0) row++;
        if (row < end) rows[count++] = row;
        row = end;
    }
    return count;
}

/* The lower median of a few values: the largest that has under half of them below it. */
static double median(const double *values, size_t count) {
    double found = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        size_t below = 0;
        for (size_t k = 0; k < count; k++) below += values[k] < values[i];
        if (2 * below < count && values[i] > found) found = values[i];
    }
    return found;
}

/* The centre is the median of a sample and the scale that of its distances from the centre. A mean and a standard
 * deviation would follow one far outlier, and round away the differences among all other rows. */
static bool standardize_term(const bern_model *m, const double *x, const size_t *sample, size_t count, bool centred,
                             bern_term *term) {
    double values[SAMPLE_ROWS];
    for (size_t i = 0; i < count; i++) values[i] = x[sample[i]];
    double centre = centred ? median(values, count) : 0;
    double reach = m->space.kernel->half_reach(x, m->design.rows, centre);
    if (isnan(reach)) return false;
    if (reach <= DBL_EPSILON * fabs(centre)) return true; /* constant but for rounding: the scale stays 0 */

    size_t apart = 0;
    for (size_t i = 0; i < count; i++) {
        double distance = fabs(values[i] / 2 - centre / 2);
        if (distance > 1e-14 * fabs(centre)) values[apart++] = distance;
    }
    double typical = apart ? median(values, apart) : reach;
    term->reach = reach / typical;
    typical = fmax(typical, fmax(reach / BERN_LONGEST_REACH, DBL_MIN));
    term->scale = ldexp(0.5, -ilogb(typical));
    term->offset = centre * term->scale;
    return true;
}

bern_model *bern_model_open(const bern_design *design, bool fitting, const bern_kernel *kernel, bern_stop stop,
                            void *workspace) {
    size_t terms = bern_design_terms(design);
    if (terms < 1 || terms > BERN_MAX_TERMS || design->rows > UINT32_MAX) return NULL;
    layout from = {.base = (char *)workspace + -(uintptr_t)workspace % ALIGNMENT};
    bern_model *m = take(&from, 1, sizeof *m);
    *m = (bern_model){.design = *design, .stop = stop};
    lay_out(m, design, fitting, &from);
    m->space.kernel = kernel;
    if (!count_outcomes(m)) return NULL;

    size_t sample[SAMPLE_ROWS], count = sample_rows(design, sample);
    if (design->intercept) m->terms[0] = (bern_term){.scale = 1};
    for (size_t j = design->intercept; j < terms; j++) {
        m->terms[j] = (bern_term){.index = j};
        const double *x = design->columns[j - design->intercept];
        if (!standardize_term(m, x, sample, count, fitting && design->intercept, &m->terms[j])) return NULL;
    }
    bern_clear(m->space, m->at.beta);
    bern_clear(m->space, m->step);
    if (fitting) bern_clear_matrix(m->space, m->whitener);
    return m;
}

double bern_saturated_log_likelihood(const bern_design *design) {
    double sum = 0;
    for (size_t i = 0; design->trials && i < design->rows; i++) {
        double trials = design->trials[i], rarer = fmin(design->successes[i], trials - design->successes[i]);
        if (rarer > 0) sum += bern_binomial_log_pmf(rarer, trials, rarer / trials);
    }
    return sum;
}
