/* Whether the likelihood has a maximum, decided from the data.
 *
 * Write a = z for a row with successes and a = -z for one with failures; a row with both gives both. The likelihood
 * never falls along d exactly when every a'd >= 0, and has no maximum when some a'd > 0 as well. The sum c of all the a
 * has c'd > 0 for such a d, so one exists exactly when the projection of c on that cone is not zero, and the projection
 * is one. The rows that it separates are set aside and the search repeats, until those left overlap. A term runs off to
 * infinity if these rows do not determine it.
 *
 * `row_values` holds 1 / |z| for each row, negated if it has only failures, or 0 once it is set aside. */
#include <float.h>
#include <math.h>

#include "logistic/model.h"
#include "numeric/cone.h"

typedef struct {
    bern_model *m;
    double tie; /* a cosine between row and direction that is within this of 0 is rounding */
    double direction[BERN_MAX_STRIDE];
} search;

static bool is_mixed(const bern_design *design, size_t row) {
    return design->trials && design->successes[row] > 0 && design->successes[row] < design->trials[row];
}

static bern_block block_at(bern_model *m, size_t first) {
    return bern_working_block(m, m->design.columns, m->design.rows, first);
}

static void weigh_rows(bern_model *m) {
    const bern_design *design = &m->design;
    double squares[BERN_BLOCK_ROWS];
    for (size_t first = 0; first < design->rows && !bern_should_stop(m, 0); first += BERN_BLOCK_ROWS) {
        m->space.kernel->squares(block_at(m, first), squares);
        for (size_t i = 0, row = first; i < bern_block_count(design->rows, first); i++, row++) {
            bool counts = squares[i] > 0 && bern_trials_of(design, row) > 0;
            m->row_values[row] = counts ? copysign(1 / sqrt(squares[i]), design->successes[row] - 0.5) : 0;
        }
    }
}

static void sum_rows(bern_model *m, double *sum) {
    bern_clear(m->space, sum);
    for (size_t first = 0; first < m->design.rows && !bern_should_stop(m, 0); first += BERN_BLOCK_ROWS) {
        double weights[BERN_BLOCK_ROWS] = {0};
        for (size_t i = 0; i < bern_block_count(m->design.rows, first); i++)
            weights[i] = is_mixed(&m->design, first + i) ? 0 : m->row_values[first + i];
        m->space.kernel->weigh(block_at(m, first), weights, weights, sum);
    }
}

/* Writes the a of the block that is most against the direction. False if none is. */
static bool worst_row(const search *at, bern_block block, size_t first, double *out) {
    bern_model *m = at->m;
    double along[BERN_BLOCK_ROWS], worst = -at->tie, factor = 0;
    size_t found = 0;
    m->space.kernel->combine(block, at->direction, along);
    for (size_t i = 0; i < bern_block_count(m->design.rows, first); i++) {
        double weight = m->row_values[first + i];
        if (is_mixed(&m->design, first + i)) weight = copysign(weight, -along[i]);
        if (weight * along[i] < worst) worst = weight * along[i], factor = weight, found = i;
    }
    bern_clear(m->space, out);
    for (size_t j = 0; j < block.width; j++) out[j] = factor * block.cells[j * BERN_BLOCK_STRIDE + found];
    return factor != 0;
}

/* Goes round the blocks until no row is against the direction: BERN_ESEPARATION, or until it is zero: BERN_OK. */
static bern_status find_direction(search *at) {
    bern_model *m = at->m;
    bern_space s = m->space;
    bern_cone cone;
    double row[BERN_MAX_STRIDE];
    sum_rows(m, row);
    bern_cone_start(&cone, s, row, m->spare[0], m->spare[1]);
    if (bern_cone_direction(&cone, at->direction) <= at->tie) return BERN_OK;
    size_t blocks = (m->design.rows - 1) / BERN_BLOCK_ROWS + 1, additions_left = 10000 + 200 * s.size;
    for (size_t visit = 0, clean = 0; clean < blocks; visit++, clean++) {
        size_t first = visit % blocks * BERN_BLOCK_ROWS;
        bern_block block = block_at(m, first);
        /* A few rows a visit spread the cost of packing the block, without fitting d to this block alone. */
        for (size_t taken = 0; taken <= s.size / 16 && worst_row(at, block, first, row); taken++) {
            if (additions_left-- == 0) return BERN_ENOCONVERGE;
            bern_cone_add(&cone, row);
            if (bern_cone_direction(&cone, at->direction) <= at->tie) return BERN_OK;
            clean = SIZE_MAX; /* the count starts again after this block */
        }
        if (bern_should_stop(m, 0)) return BERN_ESTOPPED;
    }
    return BERN_ESEPARATION;
}

/* Returns how many rows the direction separates. */
static size_t set_aside(const search *at) {
    bern_model *m = at->m;
    double along[BERN_BLOCK_ROWS];
    size_t count = 0;
    for (size_t first = 0; first < m->design.rows && !bern_should_stop(m, 0); first += BERN_BLOCK_ROWS) {
        m->space.kernel->combine(block_at(m, first), at->direction, along);
        for (size_t i = 0; i < bern_block_count(m->design.rows, first); i++)
            if (m->row_values[first + i] * along[i] > 4 * at->tie) m->row_values[first + i] = 0, count++;
    }
    return count;
}

/* Flags the caller's terms that take part in a combination of the standardised ones. */
static void flag_terms(bern_model *m, double *combination) {
    double largest = 0, intercept_parts = 0;
    for (size_t k = 0; k < m->space.size; k++) largest = fmax(largest, fabs(combination[k]));
    for (size_t k = 0; k < m->space.size; k++) {
        if (fabs(combination[k]) <= 1e-9 * largest) combination[k] = 0;
        intercept_parts += fabs(combination[k] * m->terms[k].offset);
    }
    if (fabs(bern_uncentred(m, combination)) <= 1e-9 * intercept_parts)
        combination[0] = 0;
    else
        combination[0] = 1;
    for (size_t k = 0; k < m->space.size; k++) m->coefficients[m->terms[k].index].infinite |= combination[k] != 0;
}

static bern_status flag_undetermined_terms(bern_model *m) {
    bool dependent[BERN_MAX_STRIDE], any = false;
    bern_find_dependent(m, m->row_values, dependent);
    for (size_t j = 0; j < m->space.size; j++) {
        if (dependent[j]) flag_terms(m, m->at.rotation + j * m->space.stride);
        any |= dependent[j];
    }
    return any ? BERN_ESEPARATION : BERN_OK;
}

bern_status bern_check_separation(bern_model *m) {
    bool dependent[BERN_MAX_STRIDE], separated = false;
    bern_copy_position(m, &m->saved, &m->at);
    double magnification = bern_find_dependent(m, NULL, dependent);
    search at = {.m = m, .tie = fmax(1e-12, 16 * DBL_EPSILON * magnification)};
    weigh_rows(m);
    bern_status status = BERN_OK;
    while (!m->stopped && (status = find_direction(&at)) == BERN_ESEPARATION && set_aside(&at) > 0) separated = true;
    if (status != BERN_ENOCONVERGE) status = separated ? flag_undetermined_terms(m) : BERN_OK;
    bern_copy_position(m, &m->at, &m->saved);
    return m->stopped ? BERN_ESTOPPED : status;
}
