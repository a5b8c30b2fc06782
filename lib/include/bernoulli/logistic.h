/* Logistic regression: the Bernoulli likelihood with p = 1 / (1 + exp(-theta'x)). docs/regression.md has the method. */
#ifndef BERNOULLI_LOGISTIC_H
#define BERNOULLI_LOGISTIC_H

#include "bernoulli/scoring.h"
#include "bernoulli/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BERN_MAX_TERMS 500

/* Columns of `rows` values each, which belong to the caller and are only read. The terms of the model are the
 * intercept, if there is one, and then the columns in order.
 * Domain: 1 <= terms <= BERN_MAX_TERMS; 1 <= rows < 2^32; every value finite; whole numbers with
 * 0 <= successes <= trials <= BERN_MAX_TRIALS, and some trial. A row with no trials counts for nothing. */
typedef struct {
    size_t rows, column_count;
    const double *const *columns;
    bool intercept;
    const double *successes;
    const double *trials; /* NULL for one trial a row */
} bern_design;

static inline size_t bern_design_terms(const bern_design *design) { return design->column_count + design->intercept; }

typedef enum { BERN_PENALTY_NONE, BERN_PENALTY_FIRTH } bern_penalty;

typedef struct {
    bern_penalty penalty;
    double level; /* of the two-sided intervals, strictly between 0 and 1 */
    bern_stop stop;
    double most_seconds; /* unless 0, Firth's method gives up once its pace shows that it would take longer */
} bern_logistic_options;

/* A value this far from the rest of its column, in units of their spread, may put a fit beyond double precision. */
#define BERN_FAR_SPREADS 1e15

/* With Firth's penalty, `interval` is from the profile of the penalised likelihood and `p_value` from its ratio test.
 * Otherwise both are Wald's. */
typedef struct {
    double estimate, std_error, z;
    bern_p_value p_value;
    bern_bounds interval;
    double odds_ratio;
    bern_bounds odds_ratio_interval;
    bool collinear; /* a combination of earlier terms: left out, and every number above is NaN */
    bool infinite;  /* with BERN_ESEPARATION: this term has no finite estimate */
    bool far_out;   /* with BERN_ENOCONVERGE: its column has a value over BERN_FAR_SPREADS spreads from the others */
} bern_coefficient;

/* The pointers lead into the workspace, and last as long as it does. */
typedef struct {
    size_t terms, rank; /* rank = terms that are not collinear */
    const bern_coefficient *coefficients;
    const double *covariance; /* terms x terms; NaN in the row and column of a collinear term */
    /* As R's glm: with counts, log_likelihood and aic include the binomial coefficients, and the null model has only
     * the intercept, or p = 1/2 without one. None includes Firth's penalty. */
    double log_likelihood, deviance, null_deviance, aic;
    double penalized_log_likelihood; /* log_likelihood + log det(X'WX) / 2 with Firth's penalty, otherwise NaN */
    /* Over single trials, so the same for counts as for their expanded rows. Ties count half in `auc`. */
    double cross_entropy, brier, auc;
    unsigned iterations;
    double max_abs_score;    /* of what was maximised, for columns centred and scaled to unit information */
    double condition_number; /* of W^(1/2) X with those columns: 1 where they are orthogonal */
    double forecast_seconds; /* with BERN_ESTOPPED: the forecast that passed `most_seconds`, or 0 if `stop` asked */
    const struct bern_logistic_model *model; /* for bern_logistic_predict */
} bern_logistic_result;

/* Bytes of workspace, at any alignment, for bern_logistic_fit. Reads only the shape of the design: `rows`,
 * `column_count`, `intercept`, and whether `trials` is NULL. So do the other _workspace and _seconds functions. */
size_t bern_logistic_workspace(const bern_design *design);

/* A rough forecast of the seconds of one core that bern_logistic_fit takes. */
double bern_logistic_seconds(const bern_design *design, bern_penalty penalty);

/* Maximises the likelihood. Returns BERN_ESEPARATION, never with Firth's penalty, where no maximum exists (a constant
 * outcome is such a case); then only `terms`, `rank` and the flags of each coefficient are set. */
bern_status bern_logistic_fit(const bern_design *design, const bern_logistic_options *options, void *workspace,
                              bern_logistic_result *out);

typedef struct {
    double p_hat;
    bern_bounds interval; /* Wald's at the level of the fit, made on the logit scale */
} bern_prediction;

/* Fills out[0 .. rows) for new rows, whose columns are those of the design. A row that holds a NaN gets NaN. Uses the
 * fit's workspace as scratch, so one fit serves one thread at a time. */
bern_status bern_logistic_predict(const bern_logistic_result *fit, const double *const *columns, size_t rows,
                                  bern_stop stop, bern_prediction *out);
double bern_logistic_predict_seconds(size_t terms, size_t rows);

/* The likelihood at given coefficients. `log_likelihood`, `score` and `hessian` add up over shards of the rows. */
typedef struct {
    bern_scores scores;    /* with counts, log_likelihood includes the binomial coefficients, as that of a fit does */
    const double *score;   /* first derivatives, one a term; in the workspace */
    const double *hessian; /* second derivatives, -X'WX, terms x terms; in the workspace */
} bern_logistic_point;

size_t bern_logistic_evaluate_workspace(const bern_design *design);
double bern_logistic_evaluate_seconds(const bern_design *design);

/* Domain: one finite coefficient a term, and no row in which theta'x is undefined by overflow. */
bern_status bern_logistic_evaluate(const bern_design *design, const double *coefficients, bern_stop stop,
                                   void *workspace, bern_logistic_point *out);

#ifdef __cplusplus
}
#endif

#endif
