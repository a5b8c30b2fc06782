/* Copies of the blocks that cannot be read until a later number shows what the mark in 12.000 is. */
#ifndef TABLE_WAITING_ROWS_H
#define TABLE_WAITING_ROWS_H

#include "table/filter.h"

/* Start from zeros. */
typedef struct {
    struct waiting_block *first, *last;
} waiting_rows;

/* False when out of memory. */
bool waiting_add(waiting_rows *self, arena *memory, const kept_rows *rows);
/* The oldest block, or NULL. It lasts until it is dropped. */
const kept_rows *waiting_first(const waiting_rows *self);
void waiting_drop_first(waiting_rows *self, arena *memory);

#endif
