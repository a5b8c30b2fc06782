/* What the cells of the column `time` say, and their refusals. */
#ifndef TABLE_TIME_CELLS_H
#define TABLE_TIME_CELLS_H

#include "formats/times/period.h"
#include "formats/times/times.h"
#include "table/column.h"

/* Without `time_format`, the first cell that is not missing says whether a column holds dates or plain numbers. */
typedef enum { TIMES_UNSEEN, TIMES_DATES, TIMES_NUMBERS, TIMES_SINCE_1970 } time_kind;

typedef struct {
    table_column *column;
    period_unit unit;
    time_kind kind;
    bool na_may_be_date;
    double units_a_second; /* of times since 1970 */
    double largest;        /* of plain numbers */
    time_reader reader;
    const char *first_ambiguous; /* NULL, or the first cell with two readings */
    row_place ambiguous_place;
} time_cells;

/* period_tick of a row's time by each reading, or its plain number. */
typedef union {
    int64_t by_reading[MOST_READINGS];
    double number;
} row_ticks;

/* From the table's spec. False after refusing `time_format` or `utc_offset`. */
bool time_cells_start(time_cells *self, table_column *column);
/* A row with a missing time is left out. */
void time_cells_read(time_cells *self, row_batch *batch, row_ticks *ticks);
/* Refuses a column that is still ambiguous, and fields that its kind has no use for. */
bool time_cells_finish(const time_cells *self);

/* The one that was stated or found; NULL for plain numbers. */
const char *time_cells_format(const time_cells *self);
/* Adds the remedy that would read plain numbers as times. */
void time_cells_suggest_format(const time_cells *self);

#endif
