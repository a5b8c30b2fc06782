/* Decodes the trials that a batch of rows stands for: outcomes or counts, with frequencies, weights and groups. */
#ifndef TABLE_TRIALS_H
#define TABLE_TRIALS_H

#include "table/reading.h"

/* Hands them to the reading's sink. A refusal shows in the batch, which has the rows of `kept`. */
void trials_read(table_reading *self, row_batch *batch, const kept_rows *kept);

#endif
