#include "logistic/units.h"

#include "logistic/work.h"

/* A counting sort. */
void bern_group_rows(bern_model *m) {
    const bern_design *design = &m->design;
    bern_sampling *units = m->units;
    size_t numbers = bern_unit_numbers(design);
    uint32_t *ends = units->starts;
    memset(ends, 0, (numbers + 1) * sizeof *ends);
    units->count = 0;
    for (size_t row = 0; row < design->rows; row++)
        if (bern_row_counts(design, row) && ends[bern_unit_of(design, row)]++ == 0)
            units->count += bern_copies_of(design, row);
    for (size_t unit = 0; unit < numbers; unit++) ends[unit + 1] += ends[unit];
    for (size_t row = design->rows; row-- > 0;)
        if (bern_row_counts(design, row)) units->order[--ends[bern_unit_of(design, row)]] = (uint32_t)row;
    units->is_in_order = true;
    for (size_t i = 0; i < m->totals.rows; i++) units->is_in_order &= units->order[i] == i;
}

static bern_source source_between(const bern_model *m, size_t start, size_t end) {
    bern_source source = {
        .data = m->source.data, .order = m->units->order + start, .is_in_order = m->units->is_in_order};
    source.data.rows = end - start;
    return source;
}

bern_source bern_unit_source(const bern_model *m, size_t unit) {
    return source_between(m, m->units->starts[unit], m->units->starts[unit + 1]);
}

bool bern_walk(bern_model *m, bern_unit_walk *walk) {
    const bern_sampling *units = m->units;
    if (walk->visited == m->totals.rows) return false;
    walk->first = walk->visited % BERN_BLOCK_ROWS;
    if (walk->first == 0) {
        if (bern_should_stop(m)) return false;
        bern_source source = source_between(m, 0, m->totals.rows);
        walk->block = bern_working_rows(m, &source, walk->visited);
    }
    while (units->starts[walk->unit + 1] <= walk->visited) walk->unit++;
    size_t in_unit = units->starts[walk->unit + 1] - walk->visited;
    size_t in_stretch = walk->stretch - (walk->first & (walk->stretch - 1));
    walk->ends_unit = in_unit <= in_stretch;
    walk->count = walk->ends_unit ? in_unit : in_stretch;
    walk->rows = units->order + walk->visited;
    walk->visited += walk->count;
    return true;
}

void bern_sum_row_squares(bern_model *m, double *gram) {
    const bern_design *design = &m->design;
    bern_begin_gram(m, gram);
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        double factors[BERN_BLOCK_ROWS] = {0};
        memcpy(factors, m->units->factors + rows.first, rows.count * sizeof *factors);
        for (size_t i = 0; design->frequencies && i < rows.count; i++)
            factors[i] *= sqrt(bern_copies_of(design, rows.first + i));
        bern_add_to_gram(m, &rows, factors, gram);
    }
    bern_end_gram(m, gram);
}

/* Adds the squares of the `count` totals that are the first rows of the spare block. */
static void add_squares(bern_model *m, size_t count, double *gram) {
    bern_space s = m->space;
    bern_block totals = {m->block.transformed, s.size, bern_round_up(count, BERN_ROW_MULTIPLE)};
    for (size_t j = 0; j < bern_round_up(s.size, BERN_TILE); j++) {
        size_t filled = j < s.size ? count : 0;
        s.kernel->fill(totals.elements + j * BERN_BLOCK_STRIDE + filled, totals.length - filled, 0);
    }
    s.kernel->add_gram(totals, gram, s.stride, NULL, 0);
    m->work += (double)totals.length * bern_matrix_work((double)s.size, 0);
}

void bern_sum_unit_squares(bern_model *m, double *gram) {
    if (!m->design.clusters) {
        bern_sum_row_squares(m, gram);
        return;
    }
    bern_space s = m->space;
    double total[BERN_MAX_STRIDE] = {0};
    size_t count = 0;
    bern_clear_matrix(s, gram);
    for (bern_unit_walk walk = {.stretch = BERN_BLOCK_ROWS}; bern_walk(m, &walk);) {
        for (size_t i = 0; i < walk.count; i++)
            bern_add_row(m, &walk.block, walk.first + i, m->units->factors[walk.rows[i]], total);
        if (!walk.ends_unit) continue;
        for (size_t j = 0; j < s.size; j++) {
            m->block.transformed[j * BERN_BLOCK_STRIDE + count] = total[j];
            total[j] = 0;
        }
        if (++count < BERN_BLOCK_ROWS) continue;
        add_squares(m, count, gram);
        count = 0;
    }
    add_squares(m, count, gram);
}
