/* Decodes the trials that a batch of rows stands for: outcomes or counts, with their frequencies and weights. */
#ifndef TABLE_TRIALS_H
#define TABLE_TRIALS_H

#include "table/reading.h"

/* Hands them to the reading's sink. A refusal shows in the batch. `origins` is as in kept_rows, or NULL. */
void trials_read(table_reading *self, row_batch *batch, const uint16_t *origins);

#endif
