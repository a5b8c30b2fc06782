/* The column of outcomes: 0 and 1 in any spelling, or the labels that `success` and `failure` name. */
#ifndef TABLE_OUTCOMES_H
#define TABLE_OUTCOMES_H

#include "table/column.h"

typedef struct outcome_reader outcome_reader;

/* With failure=*, the source must keep this many leading columns, to show a repeated header. */
enum { HEADINGS_COMPARED = 2 };

/* NULL after refusing the request. */
outcome_reader *outcomes_new(table_column *column);

/* A stray label is neither a success nor a failure. It is read as 0, and refused by outcomes_check_file, so that the
 * refusal can list the column's labels; or at once, when there are too many to list. */
void outcomes_read(outcome_reader *self, row_batch *batch, double *successes);
bool outcomes_have_stray(const outcome_reader *self);
/* These give false after refusing the request: at the end of each file, and of the table. */
bool outcomes_check_file(const outcome_reader *self);
bool outcomes_check(const outcome_reader *self);

/* The first labels that were taken as successes, or as failures, in the order of code points. */
text_list outcomes_seen(const outcome_reader *self, outcome side);
const label_list *outcomes_success_labels(const outcome_reader *self);

#endif
