/* The caller's design as it is: its domain, what each row counts for, and the values of each feature. */
#ifndef BERNOULLI_LOGISTIC_DESIGN_H
#define BERNOULLI_LOGISTIC_DESIGN_H

#include "bernoulli/logistic.h"

/* Stands for the term of a row that is in a reference level. */
enum { BERN_NO_TERM = BERN_MAX_TERMS };

/* A feature with factors and at least this many terms stays a column of codes. With fewer, the vector products of its
 * indicators cost less than adding each row to a table. */
enum { BERN_LEAST_CODED_TERMS = 4 };

/* In each row, a feature is the product of its columns of numbers in the one term that its factors pick, and 0 in its
 * other terms. */
typedef struct {
    bern_term_span terms;
    size_t number_count, numbers[BERN_MAX_INTERACTING];
    size_t factor_count, factors[BERN_MAX_INTERACTING];
} bern_recipe;

/* Rows to read the features from. Unless `fixed_values` and `fixed_codes` are NULL, a block of them stands in for each
 * block of column `fixed_column`. */
typedef struct {
    bern_new_rows data;
    bool has_empty_rows; /* only the design's own rows can count for nothing */
    size_t fixed_column;
    const double *fixed_values;
    const uint32_t *fixed_codes;
    const uint32_t *order; /* unless NULL, the rows to read, of which there are `data.rows` */
    bool is_in_order;      /* each of those follows the last */
} bern_source;

typedef struct {
    double successes, failures;                   /* with frequencies */
    double weighted_successes, weighted_failures; /* with weights too */
    size_t rows;                                  /* that count for something */
} bern_totals;

static inline bool bern_is_factor(const bern_design *design, size_t column) {
    return design->factors && design->factors[column].levels > 0;
}

static inline bool bern_is_coded(const bern_recipe *recipe) {
    return recipe->factor_count > 0 && recipe->terms.count >= BERN_LEAST_CODED_TERMS;
}

static inline double bern_trials_of(const bern_design *design, size_t row) {
    return design->trials ? design->trials[row] : 1;
}

static inline double bern_frequency_of(const bern_design *design, size_t row) {
    return design->frequencies ? design->frequencies[row] : 1;
}

/* What a row's successes and trials are multiplied by. */
static inline double bern_mass_of(const bern_design *design, size_t row) {
    return bern_frequency_of(design, row) * (design->weights ? design->weights[row] : 1);
}

static inline bool bern_row_counts(const bern_design *design, size_t row) {
    return bern_trials_of(design, row) > 0 && bern_mass_of(design, row) > 0;
}

bool bern_shape_is_valid(const bern_design *design);

/* Whether the rows have every factor of the design, with codes under its levels. */
bool bern_codes_are_valid(const bern_design *design, const bern_new_rows *data);

/* False if the outcomes, offsets, frequencies, weights or clusters are outside their domain. */
bool bern_add_up_rows(const bern_design *design, bern_totals *out);

bern_recipe bern_recipe_of(const bern_design *design, size_t feature, size_t first_term);

/* Whether `outer` multiplies every column that `inner` does, and some other. */
bool bern_feature_holds(const bern_design *design, size_t outer, size_t inner);

/* For `count` rows of one block, from `first`: the product of the recipe's numbers, which it may put in `room`; and
 * the term that its factors pick. */
const double *bern_recipe_values(const bern_recipe *recipe, const bern_source *source, size_t first, size_t count,
                                 double *room);
void bern_recipe_terms(const bern_design *design, const bern_recipe *recipe, const bern_source *source, size_t first,
                       size_t count, uint32_t *out);

/* The sum over rows of log P(successes), were each row's p its own share of successes. */
double bern_saturated_log_likelihood(const bern_design *design);

#endif
