#include "logistic/workspace.h"

#include "logistic/scaling.h"

enum { ALIGNMENT = 64 };

typedef struct {
    char *base;          /* NULL when only counting */
    size_t used, extent; /* the next free byte, and the furthest that this has been */
    size_t stride;
} layout;

static void *take(layout *from, size_t count, size_t size) {
    void *start = from->base ? from->base + from->used : NULL;
    from->used += bern_round_up(count * size, ALIGNMENT);
    if (from->used > from->extent) from->extent = from->used;
    return start;
}

static double *take_vector(layout *from) { return take(from, from->stride, sizeof(double)); }
static double *take_matrix(layout *from) { return take(from, from->stride * from->stride, sizeof(double)); }
static double *take_block(layout *from) { return take(from, from->stride * BERN_BLOCK_STRIDE, sizeof(double)); }

static bern_position take_position(layout *from) {
    double *beta = take_vector(from);
    return (bern_position){.beta = beta, .rotation = take_matrix(from)};
}

static size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

/* All leverages add up to the number of terms, and so do their products with the units' relative design effects. That
 * bounds how many can pass their floor in a large design. */
static size_t leverage_capacity(const bern_design *design, size_t terms) {
    size_t large = (size_t)(1.5 * (double)terms / bern_inexact_floor(terms));
    size_t small = lesser(BERN_MOST_EXACT_UNITS * terms, BERN_MOST_EXACT_ELEMENTS / terms);
    size_t all = design->clusters ? lesser(design->rows, design->cluster_count * terms) : design->rows;
    return lesser(all, large > small ? large : small);
}

static void lay_out_units(bern_sampling *units, const bern_design *design, size_t terms, layout *from) {
    enum { LEAST_BATCH = 64, MOST_BATCH = 256, MOST_PAIR_ELEMENTS = 1 << 20 };
    size_t numbers = design->clusters ? design->cluster_count : design->rows, stride = from->stride;
    size_t capacity = units->capacity = bern_round_up(leverage_capacity(design, terms), BERN_TILE);
    units->order = take(from, design->rows, sizeof(uint32_t));
    units->starts = take(from, numbers + 1, sizeof(uint32_t));
    units->factors = take(from, design->rows, sizeof(double));
    units->bounds = take(from, numbers, sizeof(double));
    units->kept = take(from, lesser(capacity, numbers), sizeof *units->kept);
    units->leverages = take(from, capacity, sizeof(double));
    units->correlated_parts = take(from, capacity, sizeof(double));
    units->directions = take(from, capacity * stride, sizeof(double));
    units->part_stride = design->clusters ? terms : 1;
    units->weighted_parts = design->weights ? take(from, capacity * units->part_stride, sizeof(double)) : NULL;
    units->total = take_matrix(from);
    units->independent_total = take_matrix(from);
    units->bound_total = take_matrix(from);

    size_t joint = lesser(terms, BERN_MOST_JOINT), length = joint * bern_round_up(2 * terms, BERN_MAX_LANES);
    units->contrast_capacity = stride < LEAST_BATCH ? LEAST_BATCH : lesser(stride, MOST_BATCH);
    units->contrasts = take(from, units->contrast_capacity * stride, sizeof(double));
    units->table = take(from, units->contrast_capacity * stride, sizeof(double));
    units->projections = take(from, joint * capacity, sizeof(double));
    units->coordinates = take(from, joint * stride, sizeof(double));
    units->images = take(from, joint * stride, sizeof(double));
    units->rows = take(from, length, sizeof(double));
    units->swapped_rows = take(from, length, sizeof(double));
    units->pair_capacity = lesser(length * (length + lesser(capacity, numbers)), MOST_PAIR_ELEMENTS);
    units->pairs = take(from, units->pair_capacity, sizeof(double));
}

static void lay_out_phases(bern_phases *phases, const bern_design *design, layout *from) {
    size_t start = from->used;
    phases->stretch.changes = take(from, design->rows, sizeof(double));

    from->used = start;
    phases->separation.axes = take_matrix(from);
    phases->separation.lower = take_matrix(from);
    phases->separation.row_weights = take(from, design->rows, sizeof(double));
    phases->separation.start = take_position(from);

    from->used = start;
    phases->ascent.inverse = take_matrix(from);
    phases->ascent.contrasts = take_matrix(from);
    phases->ascent.paths = take_matrix(from);
    phases->ascent.maximum_inverse = take_matrix(from);
    phases->ascent.maximum = take_position(from);
    phases->ascent.highest = take_position(from);
    phases->ascent.inside = take_position(from);

    from->used = start;
    phases->sandwich.meat = take_matrix(from);
    phases->sandwich.product = take_matrix(from);

    from->used = start;
    phases->summary.factor = take_matrix(from);
    phases->summary.product = take_matrix(from);

    from->used = start;
    phases->prediction.contrasts = bern_design_is_sampled(design) ? take_block(from) : NULL;

    from->used = start;
    phases->sort.spare = take(from, design->rows, sizeof(uint64_t));
}

static size_t count_coded_features(const bern_design *design) {
    size_t count = 0;
    for (size_t f = 0; f < bern_design_features(design); f++) {
        bern_recipe recipe = bern_recipe_of(design, f, 0);
        count += bern_is_coded(&recipe);
    }
    return count;
}

static void lay_out(bern_model *m, const bern_design *design, bool fitting, layout *from) {
    size_t terms = bern_design_terms(design), features = bern_design_features(design);
    size_t coded = count_coded_features(design);
    from->stride = bern_round_up(design->factors ? terms + 1 : terms, BERN_MAX_LANES);
    m->space = (bern_space){.size = terms, .stride = from->stride};
    m->features = take(from, features, sizeof *m->features);
    m->terms = take(from, terms, sizeof *m->terms);
    m->arrangement = take(from, 1, sizeof *m->arrangement);
    m->at.beta = take_vector(from);
    m->step = take_vector(from);
    m->score = take_vector(from);
    m->penalty_score = take_vector(from);
    m->gram = take_matrix(from);
    m->covariance = take(from, terms * terms, sizeof(double));
    m->block.link = take(from, 1, sizeof *m->block.link);
    m->block.elements = take_block(from);
    if (coded > 0) {
        m->block.coded = take(from, coded, sizeof *m->block.coded);
        m->block.by_row = take_block(from);
        m->block.dense_gram = take_matrix(from);
        m->block.coded_by_dense = take_matrix(from);
    }
    if (!fitting) return;
    if (coded > 0) m->inverse_information = take_matrix(from);
    m->block.transformed = take_block(from);
    m->at.rotation = take_matrix(from);
    m->next_rotation = take_matrix(from);
    m->whitener = take_matrix(from);
    m->errors.factor = take_matrix(from);
    m->errors.square = take_matrix(from);
    m->coefficients = take(from, terms, sizeof *m->coefficients);
    m->effects = take(from, terms, sizeof *m->effects);
    m->feature_results = take(from, features, sizeof *m->feature_results);
    m->logits = take(from, design->rows, sizeof(double));
    if (bern_design_is_sampled(design)) {
        /* Reuses the logits, which are not needed once the AUC is known. */
        bern_sampling units = {.information = m->logits};
        m->units = take(from, 1, sizeof units);
        lay_out_units(&units, design, terms, from);
        if (m->units) *m->units = units;
    }
    lay_out_phases(&m->scratch, design, from);
}

size_t bern_model_bytes(const bern_design *design, bool fitting) {
    bern_model m;
    layout counted = {.used = ALIGNMENT};
    take(&counted, 1, sizeof m);
    if (bern_shape_is_valid(design)) lay_out(&m, design, fitting, &counted);
    return counted.extent;
}

static bool make_terms(bern_model *m, bool centred) {
    const bern_design *design = &m->design;
    size_t count = design->intercept;
    for (size_t f = 0; f < bern_design_features(design); f++) {
        m->features[f] = (bern_feature_state){.recipe = bern_recipe_of(design, f, count)};
        count += m->features[f].recipe.terms.count;
    }
    if (!bern_scale_features(m, centred)) return false;
    if (design->intercept) m->terms[0] = (bern_term){.scaling.scale = 1};
    for (size_t f = 0; f < bern_design_features(design); f++) {
        bern_term_span span = m->features[f].recipe.terms;
        for (size_t j = span.first; j < span.first + span.count; j++)
            m->terms[j] = (bern_term){j, m->features[f].scaling};
    }
    bern_use_terms(m, count);
    return true;
}

/* A rotation turns codes into dense columns, at many times the cost, and a rare reference level alone inflates a
 * Gram matrix by the inverse of its share. So where there are codes, an error of 1e-8 is borne in place of 1e-10. */
static void choose_inflations(bern_model *m) {
    bool coded = m->arrangement->coded_count > 0;
    m->start_inflation = coded ? 1e6 : 1e4;
    m->safe_inflation = coded ? 1e7 : 1e6;
}

bern_model *bern_model_open(const bern_design *design, bool fitting, const bern_kernel *kernel, bern_stop stop,
                            void *workspace) {
    if (!bern_shape_is_valid(design)) return NULL;
    uintptr_t address = (uintptr_t)workspace;
    layout from = {.base = (char *)workspace + (bern_round_up(address, ALIGNMENT) - address)};
    bern_model *m = take(&from, 1, sizeof *m);
    *m = (bern_model){.design = *design, .weight_scale = 1, .stop = stop};
    m->source.data = (bern_new_rows){design->rows, design->columns, design->factors, design->offsets};
    lay_out(m, design, fitting, &from);
    m->space.kernel = kernel;
    if (!bern_add_up_rows(design, &m->totals) || !bern_codes_are_valid(design, &m->source.data)) return NULL;
    m->source.has_empty_rows = m->totals.rows < design->rows;
    if (!make_terms(m, fitting && design->intercept)) return NULL;
    choose_inflations(m);
    bern_clear(m->space, m->at.beta);
    bern_clear(m->space, m->step);
    bern_clear(m->space, m->penalty_score);
    if (fitting) {
        const bern_totals *sum = &m->totals;
        m->weight_scale = (sum->successes + sum->failures) / (sum->weighted_successes + sum->weighted_failures);
        bern_clear_matrix(m->space, m->whitener);
    }
    return m;
}
