/* What each column shows of the outcome on its own. */
#ifndef BERNOULLI_LOGISTIC_ONE_COLUMN_H
#define BERNOULLI_LOGISTIC_ONE_COLUMN_H

#include "logistic/model.h"

/* Whether a column of numbers has only 0 and 1 in the rows that count. */
bool bern_is_binary(const bern_design *design, size_t column);

/* Once separation is found: sets what each column separates alone, and narrows the infinite terms where one of
 * them repeats the outcome. */
void bern_mark_separating_columns(bern_model *m);

/* After a fit: whether the rarer outcome has under 10 events a term, or either outcome under 5 in some level or in
 * some cell of an interaction. */
bool bern_has_few_events(const bern_model *m);

#endif
