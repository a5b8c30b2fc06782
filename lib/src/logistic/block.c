#include "logistic/block.h"

#include "logistic/work.h"

static bool keeps_codes(const bern_model *m) { return m->arrangement->coded_count > 0 && !m->at.rotated; }

static double *column_of(const bern_rows *rows, size_t column) {
    return rows->dense.elements + column * BERN_BLOCK_STRIDE;
}

static size_t place_of(const bern_model *m, const bern_rows *rows, size_t column) {
    return rows->coded_count > 0 ? m->arrangement->place_of_column[column] : column;
}

static void count_work(bern_model *m, const bern_rows *rows, double (*row_work)(double dense, double coded)) {
    m->work += (double)rows->dense.length * row_work((double)rows->dense.width, (double)rows->coded_count);
}

/* ---- Loading ---- */

static void load_values(const bern_model *m, const bern_feature_state *feature, const bern_source *source,
                        const bern_rows *rows, double *out) {
    const bern_kernel *kernel = m->space.kernel;
    if (feature->recipe.number_count == 0) {
        kernel->fill(out, rows->count, 1);
        return;
    }
    const double *x = bern_recipe_values(&feature->recipe, source, rows->first, rows->count, out);
    kernel->standardize(x, rows->count, feature->scaling.scale, feature->scaling.offset, out);
}

/* `map` takes terms to what is wanted as each row's place. */
static void load_codes(const bern_model *m, const bern_feature_state *feature, const bern_source *source,
                       const bern_rows *rows, const uint32_t *map, bern_coded_rows *out) {
    bern_recipe_terms(&m->design, &feature->recipe, source, rows->first, rows->count, out->places);
    for (size_t i = 0; i < rows->count; i++) out->places[i] = map[out->places[i]];
    load_values(m, feature, source, rows, out->values);
}

/* Adds a column for each term in use. Rows that are in none of them are written to the spare column. */
static void load_columns(const bern_model *m, const bern_feature_state *feature, const bern_source *source,
                         bern_rows *rows) {
    double *next = column_of(rows, rows->dense.width);
    rows->dense.width += feature->places.count;
    if (feature->recipe.factor_count == 0) {
        load_values(m, feature, source, rows, next);
        return;
    }
    bern_coded_rows coded;
    const uint32_t *columns = keeps_codes(m) ? m->arrangement->column_of_term : m->arrangement->place_of_term;
    load_codes(m, feature, source, rows, columns, &coded);
    for (size_t j = 0; j < feature->places.count; j++)
        m->space.kernel->fill(next + j * BERN_BLOCK_STRIDE, rows->count, 0);
    for (size_t i = 0; i < rows->count; i++) column_of(rows, coded.places[i])[i] = coded.values[i];
}

static void pad_columns(const bern_kernel *kernel, const bern_rows *rows) {
    for (size_t j = 0; j < bern_round_up(rows->dense.width, BERN_TILE); j++) {
        size_t filled = j < rows->dense.width ? rows->count : 0;
        if (filled < rows->dense.length) kernel->fill(column_of(rows, j) + filled, rows->dense.length - filled, 0);
    }
}

/* A row that counts for nothing may lie so far out that its products overflow, and 0 times those is NaN. */
static void clear_empty_rows(const bern_model *m, const bern_rows *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        if (bern_row_counts(&m->design, rows->first + i)) continue;
        for (size_t j = 0; j < rows->dense.width; j++) column_of(rows, j)[i] = 0;
        for (size_t f = 0; f < rows->coded_count; f++) m->block.coded[f].values[i] = 0;
    }
}

bern_rows bern_standardized_rows(bern_model *m, const bern_source *source, size_t first) {
    size_t count = bern_block_count(source->data.rows, first);
    bern_rows rows = {
        first, count, {m->block.elements, m->design.intercept, bern_round_up(count, BERN_ROW_MULTIPLE)}, 0};
    if (m->design.intercept) m->space.kernel->fill(column_of(&rows, 0), count, 1);
    for (size_t f = 0; f < bern_design_features(&m->design); f++) {
        const bern_feature_state *feature = &m->features[f];
        if (feature->places.count == 0) continue;
        if (keeps_codes(m) && bern_is_coded(&feature->recipe))
            load_codes(m, feature, source, &rows, m->arrangement->place_of_term, &m->block.coded[rows.coded_count++]);
        else
            load_columns(m, feature, source, &rows);
    }
    pad_columns(m->space.kernel, &rows);
    if (source->has_empty_rows) clear_empty_rows(m, &rows);
    count_work(m, &rows, bern_load_work);
    return rows;
}

void bern_rotate_rows(bern_model *m, const bern_rows *rows) {
    if (!m->at.rotated) return;
    m->space.kernel->transform(rows->dense, m->at.rotation, m->space.stride);
    count_work(m, rows, bern_matrix_work);
}

bern_rows bern_working_rows(bern_model *m, const bern_source *source, size_t first) {
    bern_rows rows = bern_standardized_rows(m, source, first);
    bern_rotate_rows(m, &rows);
    return rows;
}

bool bern_next_rows(bern_model *m, bern_rows *rows) {
    size_t first = rows->first + rows->count;
    if (first == m->design.rows || bern_should_stop(m)) return false;
    *rows = bern_working_rows(m, &m->source, first);
    return true;
}

/* ---- A value for each row ---- */

void bern_rows_times(bern_model *m, const bern_rows *rows, const double *vector, double *out) {
    double by_column[BERN_MAX_STRIDE];
    for (size_t j = 0; j < rows->dense.width; j++) by_column[j] = vector[place_of(m, rows, j)];
    m->space.kernel->combine(rows->dense, by_column, out);
    for (size_t f = 0; f < rows->coded_count; f++) {
        const bern_coded_rows *coded = &m->block.coded[f];
        for (size_t i = 0; i < rows->count; i++) out[i] += vector[coded->places[i]] * coded->values[i];
    }
    count_work(m, rows, bern_vector_work);
}

void bern_row_squares(bern_model *m, const bern_rows *rows, double *out) {
    m->space.kernel->squares(rows->dense, out);
    for (size_t f = 0; f < rows->coded_count; f++) {
        const bern_coded_rows *coded = &m->block.coded[f];
        for (size_t i = 0; i < rows->count; i++)
            if (coded->places[i] != bern_spare_place(m)) out[i] += coded->values[i] * coded->values[i];
    }
    count_work(m, rows, bern_vector_work);
}

/* z'Cz pair by pair. A pair of a dense column and a coded term is met only from the dense side, so it counts twice. */
static void coded_variances(bern_model *m, const bern_rows *rows, const double *square, double *out) {
    bern_space s = m->space;
    double vector[BERN_MAX_STRIDE], products[BERN_BLOCK_ROWS];
    s.kernel->fill(out, rows->dense.length, 0);
    for (size_t j = 0; j < rows->dense.width; j++) {
        s.kernel->standardize(square + place_of(m, rows, j) * s.stride, s.stride, 2, 0, vector);
        for (size_t k = 0; k < rows->dense.width; k++) vector[place_of(m, rows, k)] /= 2;
        bern_rows_times(m, rows, vector, products);
        for (size_t i = 0; i < rows->count; i++) out[i] += column_of(rows, j)[i] * products[i];
    }
    for (size_t f = 0; f < rows->coded_count; f++) {
        for (size_t g = 0; g <= f; g++) {
            const bern_coded_rows *a = &m->block.coded[f], *b = &m->block.coded[g];
            double times = g < f ? 2 : 1;
            for (size_t i = 0; i < rows->count; i++)
                out[i] += times * square[a->places[i] * s.stride + b->places[i]] * a->values[i] * b->values[i];
        }
    }
}

/* Dense rows give |F z|^2, a sum of squares, which cannot cancel. */
void bern_row_variances(bern_model *m, const bern_rows *rows, bern_covariance covariance, double *out) {
    count_work(m, rows, bern_matrix_work);
    if (rows->coded_count > 0) {
        coded_variances(m, rows, covariance.square, out);
        return;
    }
    bern_block copy = {m->block.transformed, rows->dense.width, rows->dense.length};
    for (size_t j = 0; j < bern_round_up(copy.width, BERN_TILE); j++)
        memcpy(copy.elements + j * BERN_BLOCK_STRIDE, column_of(rows, j), copy.length * sizeof(double));
    m->space.kernel->transform(copy, covariance.factor, m->space.stride);
    m->space.kernel->squares(copy, out);
}

void bern_rows_times_table(bern_model *m, const bern_rows *rows, size_t first, size_t count, const double *table,
                           size_t stride, double *out) {
    uint32_t places[BERN_MAX_STRIDE];
    for (size_t j = 0; j < rows->dense.width; j++) places[j] = (uint32_t)place_of(m, rows, j);
    bern_placed_rows placed = {rows->dense, places, m->block.coded, rows->coded_count, first, count};
    m->space.kernel->times_table(&placed, table, stride, out);
    m->work += (double)(count * (rows->dense.width + rows->coded_count)) * (0.5 + 0.02 * (double)stride);
}

/* ---- Sums over rows ---- */

void bern_add_row(bern_model *m, const bern_rows *rows, size_t i, double factor, double *sum) {
    for (size_t j = 0; j < rows->dense.width; j++) sum[place_of(m, rows, j)] += factor * column_of(rows, j)[i];
    for (size_t f = 0; f < rows->coded_count; f++) {
        const bern_coded_rows *coded = &m->block.coded[f];
        if (coded->places[i] != bern_spare_place(m)) sum[coded->places[i]] += factor * coded->values[i];
    }
    m->work += (double)(rows->dense.width + rows->coded_count);
}

void bern_add_rows(bern_model *m, const bern_rows *rows, const double *factors, double *sum) {
    count_work(m, rows, bern_vector_work);
    if (rows->coded_count == 0) {
        m->space.kernel->add_products(rows->dense, factors, sum);
        return;
    }
    double by_column[BERN_MAX_STRIDE];
    bern_clear(m->space, by_column);
    m->space.kernel->add_products(rows->dense, factors, by_column);
    for (size_t j = 0; j < rows->dense.width; j++) sum[place_of(m, rows, j)] += by_column[j];
    for (size_t f = 0; f < rows->coded_count; f++) {
        const bern_coded_rows *coded = &m->block.coded[f];
        for (size_t i = 0; i < rows->count; i++) sum[coded->places[i]] += factors[i] * coded->values[i];
    }
    sum[bern_spare_place(m)] = 0;
}

/* With codes, the products of two dense columns are summed in `dense_gram`, those of a coded term with the dense
 * columns in a row of `coded_by_dense`, and those of two coded terms in the Gram matrix itself. Both tables have rows
 * of this length. */
static size_t dense_stride(const bern_model *m) { return bern_round_up(m->arrangement->dense_count, BERN_MAX_LANES); }

void bern_begin_gram(bern_model *m, double *gram) {
    bern_clear_matrix(m->space, gram);
    if (!keeps_codes(m)) return;
    size_t stride = dense_stride(m);
    memset(m->block.dense_gram, 0, stride * stride * sizeof(double));
    memset(m->block.coded_by_dense, 0, m->space.stride * stride * sizeof(double));
    memset(m->block.by_row, 0, BERN_BLOCK_ROWS * stride * sizeof(double));
}

/* The dense columns have been multiplied by the roots of the weights. */
static void add_codes_to_gram(bern_model *m, const bern_rows *rows, const double *root_weights, double *gram) {
    size_t stride = dense_stride(m), gram_stride = m->space.stride;
    for (size_t j = 0; j < rows->dense.width; j++)
        for (size_t i = 0; i < rows->count; i++) m->block.by_row[i * stride + j] = column_of(rows, j)[i];
    for (size_t f = 0; f < rows->coded_count; f++) {
        bern_coded_rows *a = &m->block.coded[f];
        for (size_t i = 0; i < rows->count; i++) a->values[i] *= root_weights[i];
        m->space.kernel->add_to_places(m->block.by_row, rows->count, stride, a->places, a->values,
                                       m->block.coded_by_dense);
        for (const bern_coded_rows *b = m->block.coded; b <= a; b++)
            for (size_t i = 0; i < rows->count; i++)
                gram[a->places[i] * gram_stride + b->places[i]] += a->values[i] * b->values[i];
    }
}

/* Where the numbers of the next block lie in memory, if it is a whole one. */
static size_t list_upcoming(const bern_model *m, const bern_rows *rows, const double **out) {
    const bern_design *design = &m->design;
    size_t count = 0, first = rows->first + BERN_BLOCK_ROWS;
    if (first + BERN_BLOCK_ROWS > design->rows) return 0;
    out[count++] = design->successes + first;
    for (size_t j = 0; j < design->column_count; j++)
        if (!bern_is_factor(design, j)) out[count++] = design->columns[j] + first;
    return count;
}

void bern_add_to_gram(bern_model *m, const bern_rows *rows, const double *root_weights, double *gram) {
    const bern_kernel *kernel = m->space.kernel;
    const double *upcoming[BERN_MAX_STRIDE];
    size_t upcoming_count = list_upcoming(m, rows, upcoming);
    count_work(m, rows, bern_matrix_work);
    kernel->weigh(rows->dense, root_weights);
    if (rows->coded_count == 0) {
        kernel->add_gram(rows->dense, gram, m->space.stride, upcoming, upcoming_count);
        return;
    }
    kernel->add_gram(rows->dense, m->block.dense_gram, dense_stride(m), upcoming, upcoming_count);
    add_codes_to_gram(m, rows, root_weights, gram);
}

void bern_end_gram(bern_model *m, double *gram) {
    if (!keeps_codes(m)) return;
    bern_space s = m->space;
    const bern_arrangement *arranged = m->arrangement;
    size_t stride = dense_stride(m), spare = bern_spare_place(m);
    bern_clear(s, gram + spare * s.stride);
    for (size_t place = 0; place < s.size; place++) gram[place * s.stride + spare] = 0;
    for (size_t j = 0; j < arranged->dense_count; j++) {
        size_t own = arranged->place_of_column[j];
        for (size_t k = 0; k <= j; k++)
            gram[own * s.stride + arranged->place_of_column[k]] += m->block.dense_gram[j * stride + k];
        for (size_t other = 0; other < s.size; other++) {
            size_t element = other < own ? own * s.stride + other : other * s.stride + own;
            gram[element] += m->block.coded_by_dense[other * stride + j];
        }
    }
}
