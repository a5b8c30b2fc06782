/* Work, in steps of a few dependent operations on doubles: what each part of a pass costs, and when to stop. */
#ifndef BERNOULLI_LOGISTIC_WORK_H
#define BERNOULLI_LOGISTIC_WORK_H

#include "logistic/model.h"

/* For one row with so many dense columns and coded features: to load it, to take one product with a vector, and to
 * take one with a matrix or with itself. */
static inline double bern_load_work(double dense, double coded) { return 0.15 * dense + coded; }
static inline double bern_vector_work(double dense, double coded) { return 0.05 * dense + 0.5 * coded; }
static inline double bern_matrix_work(double dense, double coded) {
    return 0.1 * dense + 0.015 * dense * dense + coded * (1 + 0.15 * dense + 0.5 * coded);
}

/* Of the logistic function, for one row. */
#define BERN_LINK_WORK 3.0

/* To multiply a vector by a matrix of this size. */
static inline double bern_product_work(double size) { return 10 + size * (4 + 0.1 * size); }

/* To factor, invert or multiply matrices of this size. */
static inline double bern_algebra_work(double size) { return 200 + size * size * (4 + 0.04 * size); }

/* The numbers of rows, terms, dense columns and coded features. */
typedef struct {
    double rows, terms, dense, coded;
} bern_shape;

/* Of a pass that finds each row's probability and adds up one vector; and of one that finds the whitener too. */
double bern_light_pass_work(bern_shape s);
double bern_full_pass_work(bern_shape s);

/* Of one pass over the rows that count, and the whitener after it. */
double bern_pass_work(const bern_model *m);
/* Of one that finds only the score. */
double bern_score_pass_work(const bern_model *m);

/* ---- The search for other local maxima ---- */

/* How likely a penalised profile is to have several local maxima. */
typedef enum {
    BERN_UNLIKELY,
    BERN_POSSIBLE, /* far from a parabola, or of a design with few rows a term */
    BERN_LIKELY    /* the plain likelihood has no maximum */
} bern_multimodality;

/* What the design alone suggests. */
bern_multimodality bern_multimodality_of(double rows, double terms, bool separated);

/* A search multiplies the work, so it is kept for small designs, which is where a penalty matters. `size` is the terms
 * times the work of a pass over the rows that count. */
size_t bern_restart_count(double size, bern_multimodality multimodality);

#define BERN_LARGEST_SEARCHED 1e6
enum { BERN_PLAIN_STARTS = 4 }; /* the first starts, which are not random */

/* ---- Stopping ---- */

/* Now and then asks the caller whether to go on. */
bool bern_should_stop(bern_model *m);

/* Stops the fit if `needed` work in all is more than the caller allows. */
void bern_keep_pace(bern_model *m, double needed);

#endif
