/* The state of one fit, shared by the files of this folder.
 *
 * Nothing is computed from the caller's columns as they are. Each is standardised, z = x scale - offset, and where
 * those are still close to collinear they are rotated, z = T z, with T lower triangular. This working basis is
 * applied to one block of rows at a time, so the design is never copied. */
#ifndef BERNOULLI_LOGISTIC_MODEL_H
#define BERNOULLI_LOGISTIC_MODEL_H

#include "bernoulli/logistic.h"
#include "numeric/matrix.h"

_Static_assert(BERN_MAX_TERMS <= BERN_MAX_STRIDE, "vectors on the stack hold every term");

/* Past this inflation (see matrix.h) the basis is rotated before the numbers are trusted. */
#define BERN_SAFE_INFLATION 1e6

/* A column is scaled by its spread, unless that would put a value further out than this: its square must not overflow.
 */
#define BERN_LONGEST_REACH 0x1p450

typedef struct {
    size_t index;         /* among the design's terms */
    double scale, offset; /* scale is a power of two, so it loses nothing, or 0 for a constant */
    double reach;         /* of its farthest value, in spreads */
} bern_term;

/* Coefficients, with the basis that they are in. */
typedef struct {
    double *beta, *rotation;
    bool rotated; /* if not, `rotation` is the identity and is skipped */
} bern_position;

typedef struct bern_logistic_model {
    bern_design design;
    double successes, failures; /* of all rows */
    bern_stop stop;
    double work; /* since `stop` was last asked */
    bool stopped;
    bool separated;                                /* whether the plain likelihood has no maximum; set only for Firth */
    double passes, most_seconds, forecast_seconds; /* see bern_keep_pace */

    bern_space space; /* its size is the number of terms in use */
    bern_term *terms;
    bern_position at, saved;
    double *step; /* that led to `at` */
    unsigned iterations;

    /* What bern_measure found at `at`. */
    bern_link_sums sums;
    double value; /* minus half the deviance, plus the penalty */
    double *score, *penalty_score, *gram, *whitener;
    double inflation;

    double critical_z;
    bern_coefficient *coefficients;
    double *covariance;

    double *cells; /* of a block */
    bern_link_rows *rows;
    double *spare[2];     /* matrices */
    double *row_values;   /* one a row: the logits of bern_measure, or the weights of the search for separation */
    uint64_t *sort_space; /* one a row, for bern_auc */
} bern_model;

static inline size_t bern_block_count(size_t rows, size_t first) {
    return rows - first < BERN_BLOCK_ROWS ? rows - first : BERN_BLOCK_ROWS;
}

static inline double bern_trials_of(const bern_design *design, size_t row) {
    return design->trials ? design->trials[row] : 1;
}

/* ---- model.c ---- */

/* Without `fitting` there is room for bern_measure only, and nothing that grows with the rows. */
size_t bern_model_bytes(const bern_design *design, bool fitting);

/* Lays a model out in the workspace and standardises its terms; centres them only when `fitting`. NULL if the design
 * is outside its domain. */
bern_model *bern_model_open(const bern_design *design, bool fitting, const bern_kernel *kernel, bern_stop stop,
                            void *workspace);

/* The sum over rows of log P(successes), were each row's p its own share of successes. */
double bern_saturated_log_likelihood(const bern_design *design);

/* ---- pass.c ---- */

/* Counts floating-point work, and now and then asks the caller whether to go on. */
bool bern_should_stop(bern_model *m, double work);

/* A rough forecast for one pass over the rows, and the whitener after it. */
double bern_pass_seconds(size_t terms, size_t rows);

/* Stops the fit if it needs so many `passes` in all that they would take over `most_seconds`. */
void bern_keep_pace(bern_model *m, double passes);

/* The block of `columns` that starts at row `first` of `rows`: standardised only, or in the working basis. */
bern_block bern_standardized_block(bern_model *m, const double *const *columns, size_t rows, size_t first);
bern_block bern_working_block(bern_model *m, const double *const *columns, size_t rows, size_t first);

/* One pass over the rows, for the sums, score and Gram matrix Z'WZ at `at`. */
void bern_accumulate(bern_model *m);

/* That pass, the whitener, and the value and score of the likelihood with its penalty. */
void bern_measure(bern_model *m, bern_penalty penalty);

/* ---- basis.c ---- */

void bern_copy_position(const bern_model *m, bern_position *to, const bern_position *from);

/* Rotates by the whitener until the inflation is at most `limit`, measuring anew each time. */
bern_status bern_rebase(bern_model *m, bern_penalty penalty, double limit);

/* Finds the terms that are combinations of earlier ones in the rows whose `keep` is not 0 (all, if NULL). Row j of the
 * rotation is then the vanishing combination for each such term, and the other rows are a well-conditioned basis.
 * Returns the factor by which that basis magnifies rounding errors. Leaves `at.beta` meaningless. */
double bern_find_dependent(bern_model *m, const double *keep, bool *dependent);

/* The coefficient of the caller's intercept in a combination of the standardised terms. */
double bern_uncentred(const bern_model *m, const double *combination);

/* The vector a for which a'beta is the caller's coefficient of term j, divided by that term's scale. */
void bern_contrast(const bern_model *m, size_t j, double *out);

/* ---- newton.c ---- */

/* Moves to the model with the intercept alone, in the standardised basis. */
void bern_move_to_null(bern_model *m);

/* Takes `step`, shortened until the value is at least `floor` up to rounding, and measures there. Returns the share of
 * the step that was taken, or 0 if none would do. */
double bern_advance(bern_model *m, bern_penalty penalty, double floor);

/* Maximises the plain likelihood from `at`, which has been measured, or shows that it has no maximum. */
bern_status bern_maximize(bern_model *m);

/* ---- separation.c ---- */

/* BERN_ESEPARATION, with the coefficients' `infinite` flags set, or BERN_OK if the outcomes overlap. Keeps `at`, but
 * not what was measured there. */
bern_status bern_check_separation(bern_model *m);

/* ---- firth.c ---- */

/* Maximises the penalised likelihood from `at`, which has been measured without the penalty. */
bern_status bern_maximize_firth(bern_model *m);

/* Replaces the Wald interval and p-value of each coefficient by those of its profile. */
bern_status bern_profile_firth(bern_model *m);

/* ---- summary.c ---- */

/* Fills the coefficients, the covariance, and what `out` says of the point that was last measured. */
void bern_summarize(bern_model *m, bern_logistic_result *out);

/* ---- auc.c ---- */

/* Of the logits that were last measured, which it overwrites. */
double bern_auc(bern_model *m);

/* ---- fit.c ---- */

/* bern_logistic_fit with a kernel of the caller's choice. */
bern_status bern_fit_with(const bern_kernel *kernel, const bern_design *design, const bern_logistic_options *options,
                          void *workspace, bern_logistic_result *out);

#endif
