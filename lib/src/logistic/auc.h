/* The area under the ROC curve: the share of (success, failure) pairs in which the success has the higher logit. */
#ifndef BERNOULLI_LOGISTIC_AUC_H
#define BERNOULLI_LOGISTIC_AUC_H

#include "logistic/model.h"

/* Of the logits that were last measured, which it overwrites. */
double bern_auc(bern_model *m);

#endif
