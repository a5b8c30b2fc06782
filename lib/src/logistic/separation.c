/* Write a = z for a row with successes and a = -z for one with failures; a row with both gives both. The likelihood
 * never falls along d exactly when every a'd >= 0, and has no maximum when some a'd > 0 as well. The sum c of all the a
 * has c'd > 0 for such a d, so one exists exactly when the projection of c on that cone is not zero, and the projection
 * is one. The rows that it separates are set aside and the search repeats, until those left overlap. A term runs off to
 * infinity if these rows do not determine it. */
#include "logistic/separation.h"

#include <float.h>
#include <math.h>

#include "logistic/basis.h"
#include "logistic/block.h"
#include "logistic/work.h"
#include "numeric/cone.h"

/* Standardised terms serve for the search while they magnify rounding by less than this, and then codes stay codes. */
#define BEARABLE_MAGNIFICATION 1e4

typedef struct {
    bern_model *m;
    double tie;      /* a cosine between row and direction that is within this of 0 is rounding */
    double *weights; /* 1 / |z| for each row, negated if it has only failures, or 0 once it is set aside */
    double direction[BERN_MAX_STRIDE];
} search;

static bool is_mixed(const bern_design *design, size_t row) {
    return design->trials && design->successes[row] > 0 && design->successes[row] < design->trials[row];
}

static void weigh_rows(const search *at) {
    const bern_design *design = &at->m->design;
    double squares[BERN_BLOCK_ROWS];
    for (bern_rows rows = {0}; bern_next_rows(at->m, &rows);) {
        bern_row_squares(at->m, &rows, squares);
        for (size_t i = 0, row = rows.first; i < rows.count; i++, row++) {
            bool counts = squares[i] > 0 && bern_row_counts(design, row);
            at->weights[row] = counts ? copysign(1 / sqrt(squares[i]), design->successes[row] - 0.5) : 0;
        }
    }
}

static void sum_rows(const search *at, double *sum) {
    bern_clear(at->m->space, sum);
    for (bern_rows rows = {0}; bern_next_rows(at->m, &rows);) {
        double weights[BERN_BLOCK_ROWS] = {0};
        for (size_t i = 0, row = rows.first; i < rows.count; i++, row++)
            weights[i] = is_mixed(&at->m->design, row) ? 0 : at->weights[row];
        bern_add_rows(at->m, &rows, weights, sum);
    }
}

/* Writes the a of the block that most violates a'd >= 0. False if none does. */
static bool worst_row(const search *at, const bern_rows *rows, double *out) {
    bern_model *m = at->m;
    double along[BERN_BLOCK_ROWS], worst = -at->tie, factor = 0;
    size_t found = 0;
    bern_rows_times(m, rows, at->direction, along);
    for (size_t i = 0; i < rows->count; i++) {
        double weight = at->weights[rows->first + i];
        if (is_mixed(&m->design, rows->first + i)) weight = copysign(weight, -along[i]);
        if (weight * along[i] < worst) {
            worst = weight * along[i];
            factor = weight;
            found = i;
        }
    }
    bern_clear(m->space, out);
    bern_add_row(m, rows, found, factor, out);
    return factor != 0;
}

/* Goes round the blocks until no row violates a'd >= 0, which gives BERN_ESEPARATION, or until d is zero, which gives
 * BERN_OK. */
static bern_status find_direction(search *at) {
    bern_model *m = at->m;
    bern_space s = m->space;
    bern_cone cone;
    double row[BERN_MAX_STRIDE];
    sum_rows(at, row);
    bern_cone_start(&cone, s, row, m->scratch.separation.axes, m->scratch.separation.lower);
    if (bern_cone_direction(&cone, at->direction) <= at->tie) return BERN_OK;
    size_t blocks = (m->design.rows - 1) / BERN_BLOCK_ROWS + 1, additions_left = 10000 + 200 * s.size;
    for (size_t visit = 0, clean_blocks = 0; clean_blocks < blocks; visit++) {
        bern_rows rows = bern_working_rows(m, &m->source, visit % blocks * BERN_BLOCK_ROWS);
        size_t taken = 0;
        /* Taking a few rows at each visit spreads the cost of loading the block, without fitting d to this block
         * alone. */
        for (; taken <= s.size / 16 && worst_row(at, &rows, row); taken++) {
            if (additions_left-- == 0) return BERN_ENOCONVERGE;
            bern_cone_add(&cone, row);
            m->work += (double)(s.size * s.size);
            if (bern_cone_direction(&cone, at->direction) <= at->tie) return BERN_OK;
        }
        clean_blocks = taken > 0 ? 0 : clean_blocks + 1;
        if (bern_should_stop(m)) return BERN_ESTOPPED;
    }
    return BERN_ESEPARATION;
}

/* Returns how many rows the direction separates. */
static size_t set_aside(const search *at) {
    double along[BERN_BLOCK_ROWS];
    size_t count = 0;
    for (bern_rows rows = {0}; bern_next_rows(at->m, &rows);) {
        bern_rows_times(at->m, &rows, at->direction, along);
        for (size_t i = 0; i < rows.count; i++) {
            if (at->weights[rows.first + i] * along[i] <= 4 * at->tie) continue;
            at->weights[rows.first + i] = 0;
            count++;
        }
    }
    return count;
}

/* Flags the caller's terms that take part in a combination of the standardised ones. */
static void flag_terms(bern_model *m, double *combination) {
    double intercept_parts = 0;
    bern_trim_combination(m, combination);
    for (size_t k = 0; k < m->space.size; k++) intercept_parts += fabs(combination[k] * m->terms[k].scaling.offset);
    if (fabs(bern_uncentred(m, combination)) > 1e-9 * intercept_parts) bern_coefficient_at(m, 0)->infinite = true;
    for (size_t k = 1; k < m->space.size; k++)
        if (combination[k] != 0) bern_coefficient_at(m, k)->infinite = true;
}

static bern_status flag_undetermined_terms(const search *at) {
    bern_model *m = at->m;
    bool dependent[BERN_MAX_STRIDE];
    bern_status status = BERN_OK;
    bern_find_dependent(m, at->weights, dependent);
    for (size_t j = 0; j < m->space.size; j++) {
        if (!dependent[j]) continue;
        flag_terms(m, m->at.rotation + j * m->space.stride);
        status = BERN_ESEPARATION;
    }
    return status;
}

bern_status bern_check_separation(bern_model *m) {
    bool dependent[BERN_MAX_STRIDE], separated = false;
    bern_copy_position(m, &m->scratch.separation.start, &m->at);
    double magnification = bern_find_dependent(m, NULL, dependent);
    if (m->arrangement->coded_count > 0 && magnification < BEARABLE_MAGNIFICATION) bern_clear_rotation(m);
    search at = {m, fmax(1e-12, 16 * DBL_EPSILON * magnification), m->scratch.separation.row_weights, {0}};
    weigh_rows(&at);
    bern_status status = BERN_OK;
    while (!m->stopped) {
        status = find_direction(&at);
        if (status != BERN_ESEPARATION || set_aside(&at) == 0) break;
        separated = true;
    }
    if (status != BERN_ENOCONVERGE) status = separated ? flag_undetermined_terms(&at) : BERN_OK;
    bern_copy_position(m, &m->at, &m->scratch.separation.start);
    return m->stopped ? BERN_ESTOPPED : status;
}
