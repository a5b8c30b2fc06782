/* The fields of a request, other than its bulk data, with their defaults filled in. api/frame/fields.c describes each.
 */
#ifndef API_SETTINGS_H
#define API_SETTINGS_H

#include "bernoulli/compare.h"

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
    FIELD_BASELINE,
    FIELD_PAIRED,
    FIELD_PAIRS,
    FIELD_OUTCOME,
    FIELD_SUCCESS,
    FIELD_TRIALS_COLUMN,
    FIELD_GROUP_BY,
    FIELD_HEADER,
    FIELD_FEATURES,
    FIELD_INTERCEPT,
    FIELD_PENALTY,
    FIELD_COEFFICIENTS,
    FIELD_P,
    FIELD_GRID,
    FIELD_REPLICATES,
    FIELD_SEED,
    FIELD_INCLUDE,
    FIELD_PRETTY,
    FIELD_COUNT
};

typedef uint64_t field_set;
#define FIELD(name) (UINT64_C(1) << FIELD_##name)

enum { MODEL_BERNOULLI, MODEL_LOGISTIC };
enum { INCLUDE_ESTIMATES = 1 << 0, INCLUDE_SAMPLES = 1 << 1 };

typedef struct {
    const double *items;
    size_t count;
} number_list;

typedef struct {
    const char *const *items;
    size_t count;
} text_list;

typedef struct {
    double from, to;
    uint64_t points;
} grid_setting;

typedef struct {
    field_set given; /* bulk fields too */
    uint64_t successes, trials, replicates, seed;
    double level, p0;
    unsigned model, method, alternative, penalty; /* the index of the choice, which is its enum value */
    unsigned include;                             /* a bit for each choice */
    bool paired, header, intercept, pretty;
    const char *baseline, *outcome, *success, *trials_column, *group_by; /* NULL unless given */
    text_list features;
    number_list p, coefficients;
    bern_pairs pairs;
    grid_setting grid;
} settings;

#endif
