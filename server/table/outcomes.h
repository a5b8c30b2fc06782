/* The column of outcomes: 0 and 1 in any spelling, or the labels that `success` and `failure` name. */
#ifndef TABLE_OUTCOMES_H
#define TABLE_OUTCOMES_H

#include "table/column.h"

typedef struct outcome_reader outcome_reader;

/* Whether the request has failure=*. The source must then keep this many leading columns, to show a repeated header. */
bool all_others_fail(const settings *asked);
enum { HEADINGS_COMPARED = 2 };

/* NULL after refusing the request. */
outcome_reader *outcomes_new(table_column *column);

/* Returns whether the successes of earlier batches are failures after all. That is so once the label that `success`
 * names appears, where one that it only resembled has stood in for it. */
bool outcomes_read(outcome_reader *self, row_batch *batch, double *successes);

/* A label that is neither a success nor a failure cuts the batch short, but is not refused at once: the refusal lists
 * the column's labels, so its block and all later ones go to outcomes_survey, which gives false once it has seen
 * enough. */
bool outcomes_have_stray(const outcome_reader *self);
bool outcomes_survey(outcome_reader *self, const row_block *block);
/* For one that cannot wait. Gives false. */
bool outcomes_refuse_stray(const outcome_reader *self, bool may_be_heading);
/* At the table's end. False after refusing the request. */
bool outcomes_check(outcome_reader *self);

bool outcomes_had_success(const outcome_reader *self);
/* The first labels that were taken as successes, or as failures; all of them for OUTCOME_INVALID. */
text_list outcomes_seen(const outcome_reader *self, outcome side);

#endif
