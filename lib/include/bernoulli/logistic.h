/* Logistic regression: the Bernoulli likelihood with p = 1 / (1 + exp(-theta'x)).
 * docs/mathematics.md has the method. */
#ifndef BERNOULLI_LOGISTIC_H
#define BERNOULLI_LOGISTIC_H

#include "bernoulli/scoring.h"
#include "bernoulli/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BERN_MAX_TERMS 500
#define BERN_MAX_INTERACTING 4

/* ---- The design ---- */

/* A column of categories. Each level but the reference makes one term, in the order of their codes. */
typedef struct {
    const uint32_t *codes; /* one a row, each under `levels` */
    uint32_t levels, reference;
} bern_factor;

/* The product of 2 to BERN_MAX_INTERACTING different columns. It has a term for each choice of one term from each of
 * them, with the first column's changing fastest. */
typedef struct {
    size_t count, columns[BERN_MAX_INTERACTING];
} bern_interaction;

/* Columns of `rows` values each, which belong to the caller and are only read. The features of the model are the
 * columns and then the interactions. Its terms are the intercept, if there is one, and then those of each feature.
 * Domain: 1 <= terms <= BERN_MAX_TERMS, and no more features than that; 1 <= rows < 2^32; every value finite, and every
 * product that an interaction makes; whole numbers with 0 <= successes <= trials <= BERN_MAX_TRIALS, and some trial.
 * A row with no trials, no frequency or no weight counts for nothing. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): callers may initialise the first six in order */
    size_t rows, column_count;
    const double *const *columns;
    bool intercept;
    const double *successes;
    const double *trials; /* NULL for one trial a row */

    /* Each of the rest may be left zero. */
    const bern_factor *factors; /* one a column; where `levels` is not 0, it stands in for that column's numbers */
    const bern_interaction *interactions;
    size_t interaction_count;
    const double *offsets;     /* added to the log odds */
    const double *frequencies; /* how often each row occurred: whole numbers up to BERN_MAX_TRIALS */

    /* With weights or clusters, errors are the CR2 sandwich's, each on its own degrees of freedom. The units are the
     * clusters or, without them, the rows as often as each occurred. The errors of a level that lies in one unit are
     * too small; the caller must see to that. */
    const double *weights;    /* of sampling, not negative */
    const uint32_t *clusters; /* each under `cluster_count` */
    size_t cluster_count;
    bool rows_are_clusters; /* asks for the sandwich without either */
} bern_design;

/* `count` terms in a row, from term `first` on. */
typedef struct {
    size_t first, count;
} bern_term_span;

static inline size_t bern_design_features(const bern_design *design) {
    return design->column_count + design->interaction_count;
}

static inline bool bern_design_is_sampled(const bern_design *design) {
    return design->weights || design->clusters || design->rows_are_clusters;
}

/* These read only the shape of a design, as do the _workspace and _work functions: its counts, its interactions, the
 * `levels` of its factors, and which of its pointers are NULL. A count of terms stops growing at 2^40. */
size_t bern_design_terms(const bern_design *design);
size_t bern_feature_terms(const bern_design *design, size_t feature);

/* The columns that a feature multiplies: one, unless it is an interaction. */
bern_interaction bern_feature_columns(const bern_design *design, size_t feature);

/* ---- The fit ---- */

typedef enum { BERN_PENALTY_NONE, BERN_PENALTY_FIRTH } bern_penalty;

typedef enum {
    BERN_INFERENCE_DEFAULT, /* Wald's, or the likelihood's with Firth's penalty */
    BERN_INFERENCE_WALD,
    BERN_INFERENCE_LIKELIHOOD /* intervals from the profile of what is maximised, and its ratio tests */
} bern_inference;

/* Domain: a design with weights or clusters takes neither a penalty nor BERN_INFERENCE_LIKELIHOOD. */
typedef struct {
    bern_penalty penalty;
    double level; /* of the two-sided intervals, strictly between 0 and 1 */
    bern_stop stop;
    bern_inference inference;
    bool effects;
    double most_work; /* unless 0, a fit gives up with BERN_ESTOPPED once its pace shows that it would need more */
} bern_logistic_options;

/* A value this far from the rest of its column, in units of their spread, may put a fit beyond double precision. */
#define BERN_FAR_SPREADS 1e15

typedef struct {
    double estimate, std_error, z;
    bern_p_value p_value;
    bern_bounds interval;
    double odds_ratio;
    bern_bounds odds_ratio_interval;
    bool collinear; /* a combination of earlier terms: left out, and every number above is NaN */
    bool infinite;  /* with BERN_ESEPARATION: this term has no finite estimate */
    bool far_out;   /* with BERN_ENOCONVERGE: its column has a value over BERN_FAR_SPREADS spreads from the others */
    double df;      /* of Wald's interval: infinite without the sandwich, and 0 where it has no finite one */
} bern_coefficient;

/* That `df` coefficients are all 0. Where there is no such test, `df` is 0 and the numbers are NaN. The statistic is
 * referred to chi-squared or, with the sandwich, to Hotelling's T^2 as the HTZ test does. */
typedef struct {
    bern_inference inference;
    double statistic;
    size_t df;
    bern_p_value p_value;
    double denominator_df; /* of the F distribution that this amounts to; infinite for chi-squared */
} bern_joint_test;

/* The outcomes that one column predicts perfectly, with no help from the others. */
typedef enum { BERN_SEPARATES_NONE, BERN_SEPARATES_SOME, BERN_SEPARATES_ALL } bern_separates;

typedef struct {
    bern_term_span terms;
    bern_joint_test test;     /* none where an interaction holds the feature, or a collinear term can stand in for it */
    bern_separates separates; /* with BERN_ESEPARATION, in a model with an intercept */
} bern_feature;

/* Of two mean risks, with the delta method's interval on its logarithm. */
typedef struct {
    double estimate;
    bern_bounds interval;
    double df;
} bern_risk_ratio;

/* The mean over all trials of a change in probability, with its error by the delta method: the slope in a column of
 * numbers, or a level against the reference. A column of only 0 and 1 counts as two levels. The numbers are NaN for a
 * collinear term, and for each column of an interaction that has one. */
typedef struct {
    double estimate, std_error;
    bern_bounds interval;
    bern_p_value p_value; /* under 1 - level exactly when the interval leaves out 0 */
    double df;
    bern_risk_ratio ratio; /* of a level, whose `interval` joins those of its two risks by MOVER; NaN for a slope */
} bern_marginal_effect;

/* The pointers lead into the workspace, and last as long as it does. */
typedef struct {
    size_t terms, rank; /* rank = terms that are not collinear */
    const bern_coefficient *coefficients;
    const double *covariance; /* terms x terms; NaN in the row and column of a collinear term */
    /* As R's glm: with counts, log_likelihood and aic include the binomial coefficients, and the null model has only
     * the intercept, if there is one, and the offsets. None includes Firth's penalty. With weights, each row's part is
     * multiplied by its weight, and aic is NaN. */
    double log_likelihood, deviance, null_deviance, aic;
    double penalized_log_likelihood; /* log_likelihood + log det(X'WX) / 2 with Firth's penalty, otherwise NaN */
    /* Over single trials, so the same for counts as for their expanded rows. Ties count half in `auc`. */
    double cross_entropy, brier, auc;
    unsigned iterations;
    double max_abs_score;    /* of what was maximised, for columns centred and scaled to unit information */
    double condition_number; /* of W^(1/2) X with those columns: 1 where they are orthogonal */

    bern_inference inference; /* that made the coefficients' intervals and p-values, and the features' tests */
    const bern_feature *features;
    /* Of every term but the intercept: the likelihood ratio. It is Wald's with the sandwich, or where that is the
     * inference under a penalty. */
    bern_joint_test test;
    const bern_marginal_effect *effects; /* if asked for: one a term, and NaN for the intercept and for interactions */
    double units;                        /* of the sandwich, or 0 without it */
    bern_p_value dispersion;             /* that rows of counts vary no more than binomial ones; 1 with the sandwich */
    bool few_events;                     /* of the rarer outcome: under 10 a term, or under 5 in a level or cell */
    double work; /* that was done or, if the fit gave up for `most_work`, that it would have needed */
    const struct bern_logistic_model *model; /* for predictions */
    /* With Firth's penalty: there may be several local maxima, and the design was too large to search for them. */
    bool search_was_cut;
} bern_logistic_result;

/* Bytes of workspace, at any alignment, for bern_logistic_fit. */
size_t bern_logistic_workspace(const bern_design *design);

/* A rough forecast of the work of bern_logistic_fit. Its unit is a step: a few dependent operations on doubles. */
double bern_logistic_work(const bern_design *design, const bern_logistic_options *options);

/* Maximises the likelihood. Returns BERN_ESEPARATION, never with Firth's penalty, where no maximum exists (a constant
 * outcome is such a case); then only `terms`, `rank` and the flags of each coefficient and feature are set. The terms
 * that are `infinite` are all that the data leave undetermined, unless one repeats the outcome: then they are that
 * one, and the intercept if it must move too.
 * With BERN_ENOCONVERGE, `covariance` is set if the maximum was found and only a profile failed.
 * A sandwich needs more units than the rank, and otherwise gives BERN_EDOMAIN with those two set. */
bern_status bern_logistic_fit(const bern_design *design, const bern_logistic_options *options, void *workspace,
                              bern_logistic_result *out);

/* ---- Predictions ---- */

typedef struct {
    double p_hat;
    bern_bounds interval; /* Wald's at the level of the fit, made on the logit scale */
    double df;
} bern_prediction;

/* Columns, factors and offsets as the fit's design has them. Of a factor, only the codes are read. */
typedef struct {
    size_t rows;
    const double *const *columns;
    const bern_factor *factors;
    const double *offsets;
} bern_new_rows;

/* Fills out[0 .. rows). A row that holds a NaN gets NaN. Uses the fit's workspace as scratch, so one fit serves one
 * thread at a time. Domain: the fit's design can still be read, if it has factors, interactions or a sandwich. */
bern_status bern_logistic_predict_rows(const bern_logistic_result *fit, const bern_new_rows *data, bern_stop stop,
                                       bern_prediction *out);

/* The same, for a design with no factors and no offsets. */
bern_status bern_logistic_predict(const bern_logistic_result *fit, const double *const *columns, size_t rows,
                                  bern_stop stop, bern_prediction *out);

double bern_logistic_predict_work(const bern_design *design, size_t new_rows);

/* ---- The likelihood at given coefficients ---- */

/* `log_likelihood`, `score` and `hessian` add up over shards of the rows. Clusters do not change them. */
typedef struct {
    bern_scores scores;    /* with counts, log_likelihood includes the binomial coefficients, as that of a fit does */
    const double *score;   /* first derivatives, one a term; in the workspace */
    const double *hessian; /* second derivatives, -X'WX, terms x terms; in the workspace */
} bern_logistic_point;

size_t bern_logistic_evaluate_workspace(const bern_design *design);
double bern_logistic_evaluate_work(const bern_design *design);

/* Domain: one finite coefficient a term, and no row in which theta'x is undefined by overflow. */
bern_status bern_logistic_evaluate(const bern_design *design, const double *coefficients, bern_stop stop,
                                   void *workspace, bern_logistic_point *out);

#ifdef __cplusplus
}
#endif

#endif
