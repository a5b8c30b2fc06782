/* The fields of a request, other than its bulk data, with their defaults filled in. fields.c describes each. */
#ifndef API_FRAME_SETTINGS_H
#define API_FRAME_SETTINGS_H

#include "base/lists.h"
#include "bernoulli/compare.h"
#include "bernoulli/posterior.h"

/* The rows of the table of fields. */
enum {
    FIELD_SAMPLES,
    FIELD_GROUPS,
    FIELD_DATA,
    FIELD_PROBABILITIES,
    FIELD_PREDICT,
    FIELD_SUCCESSES,
    FIELD_TRIALS,
    FIELD_MODEL,
    FIELD_LEVEL,
    FIELD_METHOD,
    FIELD_ALTERNATIVE,
    FIELD_P0,
    FIELD_PRIOR,
    /* Comparisons */
    FIELD_BASELINE,
    FIELD_PAIRED,
    FIELD_PAIRS,
    FIELD_MARGIN,
    FIELD_COMPARE,
    FIELD_ALLOCATION,
    FIELD_BRIEF,
    /* Tables */
    FIELD_OUTCOME,
    FIELD_SUCCESS,
    FIELD_FAILURE,
    FIELD_NA,
    FIELD_MISSING,
    FIELD_CASE,
    FIELD_TRIALS_COLUMN,
    FIELD_FREQUENCY,
    FIELD_GROUP_BY,
    FIELD_WHERE,
    FIELD_HEADER,
    FIELD_DELIMITER,
    FIELD_DECIMAL,
    FIELD_CHARSET,
    FIELD_SKIP,
    FIELD_TOTALS,
    FIELD_RECORDS,
    /* Time */
    FIELD_TIME,
    FIELD_PERIOD,
    FIELD_TIME_FORMAT,
    FIELD_UTC_OFFSET,
    /* Clusters */
    FIELD_CLUSTER,
    FIELD_REDUCE,
    FIELD_PASS_AT,
    FIELD_WEIGHT,
    FIELD_STRATA,
    /* Regression */
    FIELD_FEATURES,
    FIELD_EXCLUDE,
    FIELD_FACTORS,
    FIELD_REFERENCE,
    FIELD_INTERACTIONS,
    FIELD_OFFSET,
    FIELD_INTERCEPT,
    FIELD_PENALTY,
    FIELD_COEFFICIENTS,
    /* /loglik and /simulate */
    FIELD_P,
    FIELD_GRID,
    FIELD_REPLICATES,
    FIELD_SEED,
    FIELD_INCLUDE,
    /* /plan */
    FIELD_HALF_WIDTH,
    FIELD_POWER,
    FIELD_P_BASELINE,
    FIELD_TRIALS_RATIO,
    FIELD_DISCORDANT,
    FIELD_DESIGN_EFFECT,
    FIELD_CLUSTER_SIZE,
    FIELD_COMPARISONS,
    FIELD_PRETTY,
    FIELD_COUNT
};

__extension__ typedef unsigned __int128 field_set;
#define FIELD(name) ((field_set)1 << FIELD_##name)
_Static_assert(FIELD_COUNT <= 128, "a field_set has a bit for each field");

enum { MODEL_BERNOULLI, MODEL_LOGISTIC };
enum { COMPARE_BASELINE, COMPARE_ALL, COMPARE_REST };
enum { MISSING_DROP, MISSING_FAILURE };
enum { CASE_FOLD, CASE_EXACT };
enum { REDUCE_ANY, REDUCE_ALL };
enum { PART_ESTIMATES, PART_SAMPLES, PART_EFFECTS, PART_COUNT }; /* of a reply, that `include` can ask for */
enum {
    INCLUDE_ESTIMATES = 1 << PART_ESTIMATES,
    INCLUDE_SAMPLES = 1 << PART_SAMPLES,
    INCLUDE_EFFECTS = 1 << PART_EFFECTS
};
_Static_assert(PART_COUNT <= 32, "`include` has a bit for each part");

typedef struct {
    double from, to;
    uint64_t points;
} grid_setting;

typedef struct {
    bool hierarchical; /* in place of the shapes */
    double alpha, beta;
} prior_setting;

/* A choice holds its index, which is its enum value, and a list of choices a bit for each. A text is NULL unless given.
 */
typedef struct {
    /* `given` has the bulk fields too, and leaves out a field that only states its default. */
    field_set stated, given;
    uint64_t successes, trials;
    unsigned model, method, alternative, compare, missing, letter_case, delimiter, decimal, reduce, penalty, include;
    bool paired, header, totals, intercept, brief, pretty;
    double level, p0;
    prior_setting prior;

    const char *baseline;
    bern_pairs pairs;
    double margin;
    text_map allocation;

    const char *outcome, *trials_column, *frequency, *charset, *records;
    text_list success, failure, na, group_by;
    text_map where;
    count_list skip;

    const char *time, *time_format, *utc_offset;
    unsigned period;

    const char *weight;
    count_list pass_at;
    text_list cluster, strata;

    text_list features, exclude, factors, interactions;
    text_map reference;
    const char *offset;
    number_list coefficients;

    number_list p;
    grid_setting grid;
    uint64_t replicates, seed;

    double half_width, power, p_baseline, trials_ratio, discordant, design_effect, cluster_size;
    uint64_t comparisons;
} settings;

static inline bern_prior given_prior(const settings *asked) {
    return (bern_prior){asked->prior.alpha, asked->prior.beta};
}

#endif
