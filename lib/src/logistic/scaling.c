/* The centre is the median of a sample and the scale that of its distances from the centre. A mean and a standard
 * deviation would follow one far outlier, and round away the differences among all other rows. */
#include "logistic/scaling.h"

#include <float.h>
#include <math.h>

enum { SAMPLE_ROWS = 15 };

typedef struct {
    size_t count, rows[SAMPLE_ROWS];
} sample;

/* Rows spread evenly over those that count. */
static sample sample_rows(const bern_model *m) {
    sample chosen = {.count = m->totals.rows < SAMPLE_ROWS ? m->totals.rows : SAMPLE_ROWS};
    for (size_t i = 0; i < chosen.count; i++) chosen.rows[i] = m->totals.rows * i / chosen.count;
    if (!m->source.has_empty_rows) return chosen;
    for (size_t row = 0, rank = 0, i = 0; i < chosen.count; row++) {
        if (!bern_row_counts(&m->design, row)) continue;
        if (rank == chosen.rows[i]) chosen.rows[i++] = row;
        rank++;
    }
    return chosen;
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

/* Half the largest distance from the centre, or NaN unless every value is finite. */
static double half_reach(const bern_model *m, const bern_recipe *recipe, double centre) {
    double room[BERN_BLOCK_ROWS], reach = 0;
    for (size_t first = 0; first < m->design.rows; first += BERN_BLOCK_ROWS) {
        size_t count = bern_block_count(m->design.rows, first);
        const double *x = bern_recipe_values(recipe, &m->source, first, count, room);
        double found = m->space.kernel->half_reach(x, count, centre);
        if (isnan(found)) return NAN;
        if (!m->source.has_empty_rows) reach = fmax(reach, found);
        for (size_t i = 0; found > reach && i < count; i++)
            if (bern_row_counts(&m->design, first + i)) reach = fmax(reach, fabs(x[i] / 2 - centre / 2));
    }
    return reach;
}

static bool scale_numbers(const bern_model *m, const bern_recipe *recipe, const sample *chosen, bool centred,
                          bern_scaling *out) {
    double values[SAMPLE_ROWS], room;
    for (size_t i = 0; i < chosen->count; i++)
        values[i] = *bern_recipe_values(recipe, &m->source, chosen->rows[i], 1, &room);
    double centre = centred ? median(values, chosen->count) : 0, reach = half_reach(m, recipe, centre);
    if (isnan(reach)) return false;
    *out = (bern_scaling){0};
    if (reach <= DBL_EPSILON * fabs(centre)) return true; /* constant but for rounding: the scale stays 0 */

    size_t apart = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        double distance = fabs(values[i] / 2 - centre / 2);
        if (distance > 1e-14 * fabs(centre)) values[apart++] = distance;
    }
    double typical = apart ? median(values, apart) : reach;
    out->reach = reach / typical;
    typical = fmax(typical, fmax(reach / BERN_LONGEST_REACH, DBL_MIN));
    out->scale = ldexp(0.5, -ilogb(typical));
    out->offset = centre * out->scale;
    return true;
}

bool bern_scale_features(bern_model *m, bool centred) {
    sample chosen = sample_rows(m);
    for (size_t f = 0; f < bern_design_features(&m->design); f++) {
        bern_feature_state *feature = &m->features[f];
        const bern_recipe *recipe = &feature->recipe;
        bool keeps_zeros = recipe->factor_count > 0; /* not centred, so that it can be stored as codes */
        feature->scaling = (bern_scaling){.scale = 1};
        if (recipe->number_count > 0 && !scale_numbers(m, recipe, &chosen, centred && !keeps_zeros, &feature->scaling))
            return false;
    }
    return true;
}
