/* All of libbernoulli. `pkg-config --cflags --libs bernoulli` gives the flags to build with. */
#ifndef BERNOULLI_BERNOULLI_H
#define BERNOULLI_BERNOULLI_H

#include "bernoulli/anytime.h"
#include "bernoulli/changes.h"
#include "bernoulli/clusters.h"
#include "bernoulli/compare.h"
#include "bernoulli/diagnostics.h"
#include "bernoulli/estimate.h"
#include "bernoulli/hierarchical.h"
#include "bernoulli/interval.h"
#include "bernoulli/likelihood.h"
#include "bernoulli/logistic.h"
#include "bernoulli/plan.h"
#include "bernoulli/posterior.h"
#include "bernoulli/ranking.h"
#include "bernoulli/scoring.h"
#include "bernoulli/simulate.h"
#include "bernoulli/strata.h"
#include "bernoulli/tally.h"
#include "bernoulli/types.h"
#include "bernoulli/version.h"

#endif
