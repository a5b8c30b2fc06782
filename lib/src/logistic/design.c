#include "logistic/design.h"

#include <math.h>

#include "numeric/distributions.h"
#include "numeric/kernel.h"

#define MOST_COUNTED_TERMS 0x1p40

/* ---- Features and terms ---- */

bern_interaction bern_feature_columns(const bern_design *design, size_t feature) {
    if (feature < design->column_count) return (bern_interaction){.count = 1, .columns = {feature}};
    return design->interactions[feature - design->column_count];
}

static bool names_columns(const bern_design *design, bern_interaction parts) {
    if (parts.count > BERN_MAX_INTERACTING) return false;
    for (size_t i = 0; i < parts.count; i++) {
        if (parts.columns[i] >= design->column_count) return false;
        for (size_t k = 0; k < i; k++)
            if (parts.columns[k] == parts.columns[i]) return false;
    }
    return true;
}

size_t bern_feature_terms(const bern_design *design, size_t feature) {
    bern_interaction parts = bern_feature_columns(design, feature);
    if (!names_columns(design, parts)) return 0;
    double terms = 1;
    for (size_t i = 0; i < parts.count; i++)
        if (bern_is_factor(design, parts.columns[i])) terms *= design->factors[parts.columns[i]].levels - 1;
    return (size_t)fmin(terms, MOST_COUNTED_TERMS);
}

size_t bern_design_terms(const bern_design *design) {
    double terms = design->intercept;
    for (size_t f = 0; f < bern_design_features(design); f++) terms += (double)bern_feature_terms(design, f);
    return (size_t)fmin(terms, MOST_COUNTED_TERMS);
}

bern_recipe bern_recipe_of(const bern_design *design, size_t feature, size_t first_term) {
    bern_interaction parts = bern_feature_columns(design, feature);
    bern_recipe recipe = {.terms = {first_term, bern_feature_terms(design, feature)}};
    for (size_t i = 0; i < parts.count; i++) {
        if (bern_is_factor(design, parts.columns[i]))
            recipe.factors[recipe.factor_count++] = parts.columns[i];
        else
            recipe.numbers[recipe.number_count++] = parts.columns[i];
    }
    return recipe;
}

bool bern_feature_holds(const bern_design *design, size_t outer, size_t inner) {
    bern_interaction all = bern_feature_columns(design, outer), some = bern_feature_columns(design, inner);
    size_t shared = 0;
    for (size_t i = 0; i < some.count; i++)
        for (size_t k = 0; k < all.count; k++) shared += some.columns[i] == all.columns[k];
    return shared == some.count && all.count > some.count;
}

/* ---- The domain ---- */

bool bern_shape_is_valid(const bern_design *design) {
    if (design->column_count > BERN_MAX_TERMS || bern_design_features(design) > BERN_MAX_TERMS) return false;
    for (size_t i = 0; i < design->interaction_count; i++)
        if (design->interactions[i].count < 2 || !names_columns(design, design->interactions[i])) return false;
    for (size_t j = 0; j < design->column_count; j++)
        if (bern_is_factor(design, j) && design->factors[j].reference >= design->factors[j].levels) return false;
    size_t terms = bern_design_terms(design);
    return terms >= 1 && terms <= BERN_MAX_TERMS && design->rows <= UINT32_MAX;
}

static bool are_all_under(const uint32_t *codes, size_t count, size_t limit) {
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++) largest = codes[i] > largest ? codes[i] : largest;
    return largest < limit;
}

bool bern_codes_are_valid(const bern_design *design, const bern_new_rows *data) {
    for (size_t j = 0; j < design->column_count; j++) {
        if (!bern_is_factor(design, j)) continue;
        if (!data->factors || !are_all_under(data->factors[j].codes, data->rows, design->factors[j].levels))
            return false;
    }
    return true;
}

static bool is_count(double x, double most) { return x >= 0 && x <= most && x == (double)(int64_t)x; }

static bool row_is_valid(const bern_design *design, size_t row) {
    double trials = bern_trials_of(design, row);
    if (!is_count(trials, BERN_MAX_TRIALS) || !is_count(design->successes[row], trials)) return false;
    if (design->frequencies && !is_count(design->frequencies[row], BERN_MAX_TRIALS)) return false;
    if (design->offsets && !isfinite(design->offsets[row])) return false;
    return !design->weights || design->weights[row] >= 0;
}

bool bern_add_up_rows(const bern_design *design, bern_totals *out) {
    bern_totals sum = {0};
    for (size_t i = 0; i < design->rows; i++) {
        if (!row_is_valid(design, i)) return false;
        if (!bern_row_counts(design, i)) continue;
        double successes = design->successes[i], failures = bern_trials_of(design, i) - successes;
        sum.successes += successes * bern_frequency_of(design, i);
        sum.failures += failures * bern_frequency_of(design, i);
        sum.weighted_successes += successes * bern_mass_of(design, i);
        sum.weighted_failures += failures * bern_mass_of(design, i);
        sum.rows++;
    }
    *out = sum;
    if (design->clusters && !are_all_under(design->clusters, design->rows, design->cluster_count)) return false;
    return isnormal(sum.weighted_successes + sum.weighted_failures);
}

/* ---- Values ---- */

static const double *numbers_at(const bern_source *source, size_t column, size_t first, size_t count, double *room) {
    if (source->fixed_values && column == source->fixed_column) return source->fixed_values;
    const double *numbers = source->data.columns[column];
    if (!source->order) return numbers + first;
    if (source->is_in_order) return numbers + source->order[first];
    for (size_t i = 0; i < count; i++) room[i] = numbers[source->order[first + i]];
    return room;
}

static const uint32_t *codes_at(const bern_source *source, size_t column, size_t first, size_t count, uint32_t *room) {
    if (source->fixed_codes && column == source->fixed_column) return source->fixed_codes;
    const uint32_t *codes = source->data.factors[column].codes;
    if (!source->order) return codes + first;
    if (source->is_in_order) return codes + source->order[first];
    for (size_t i = 0; i < count; i++) room[i] = codes[source->order[first + i]];
    return room;
}

const double *bern_recipe_values(const bern_recipe *recipe, const bern_source *source, size_t first, size_t count,
                                 double *room) {
    const double *product = numbers_at(source, recipe->numbers[0], first, count, room);
    for (size_t k = 1; k < recipe->number_count; k++) {
        double gathered[BERN_BLOCK_ROWS];
        const double *x = numbers_at(source, recipe->numbers[k], first, count, gathered);
        for (size_t i = 0; i < count; i++) room[i] = product[i] * x[i];
        product = room;
    }
    return product;
}

void bern_recipe_terms(const bern_design *design, const bern_recipe *recipe, const bern_source *source, size_t first,
                       size_t count, uint32_t *out) {
    uint32_t step = 1, gathered[BERN_BLOCK_ROWS];
    for (size_t i = 0; i < count; i++) out[i] = (uint32_t)recipe->terms.first;
    for (size_t k = 0; k < recipe->factor_count; k++) {
        bern_factor factor = design->factors[recipe->factors[k]];
        const uint32_t *codes = codes_at(source, recipe->factors[k], first, count, gathered);
        for (size_t i = 0; i < count; i++) {
            uint32_t term = out[i] + step * (codes[i] - (codes[i] > factor.reference));
            term = term < BERN_NO_TERM ? term : BERN_NO_TERM;
            out[i] = codes[i] == factor.reference ? BERN_NO_TERM : term;
        }
        step *= factor.levels - 1;
    }
}

double bern_saturated_log_likelihood(const bern_design *design) {
    double sum = 0;
    for (size_t i = 0; design->trials && i < design->rows; i++) {
        double trials = design->trials[i], rarer = fmin(design->successes[i], trials - design->successes[i]);
        if (rarer > 0) sum += bern_mass_of(design, i) * bern_binomial_log_pmf(rarer, trials, rarer / trials);
    }
    return sum;
}
