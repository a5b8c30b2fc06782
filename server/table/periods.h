/* The decoder of the column `time`, which numbers each row's period.
 *
 * Until some row shows which is the day, 3/4/2026 has two readings. A key therefore stands for a period under each of
 * them, and only the table's end turns keys into periods. */
#ifndef TABLE_PERIODS_H
#define TABLE_PERIODS_H

#include "formats/times/period.h"
#include "formats/times/times.h"
#include "table/keys.h"

enum { MAX_PERIODS = 20000 };

typedef struct period_decoder period_decoder;

/* What a column turned out to hold. */
typedef struct {
    size_t count;
    const double *starts;         /* in order: seconds since 1970, or else the column's plain numbers */
    const uint32_t *place_of_key; /* among `starts` */
    period_unit unit;
    const char *format; /* NULL for plain numbers */
    int32_t utc_offset;
} period_list;

/* The start of the period at this place, for a message. */
const char *period_phrase(arena *memory, const period_list *periods, size_t place);
/* Adds each longer `period` as a remedy. */
void periods_suggest_longer(problem *fault, const period_list *periods);

/* NULL after refusing `time_format` or `utc_offset`, or when out of memory. */
period_decoder *periods_new(table_column *column);
key_decoder *periods_as_decoder(period_decoder *self);
/* Once the decoder has finished. */
const period_list *periods_found(const period_decoder *self);

/* Counts keys, or things that each have one, in such a way as to give a lower bound on their periods. */
typedef struct {
    size_t settled, ambiguous;
} period_count;
void period_count_add(period_count *count, const period_decoder *self, int32_t key);
size_t period_count_least(period_count count);

/* For two rows of one unit: false if their periods differ. Where that depends on the reading, the end decides. */
bool periods_may_be_one(period_decoder *self, int32_t key, int32_t other, uint64_t position);
#define UNIT_IN_TWO_PERIODS                                                                                            \
    "a unit that lies in another period too; as one trial it needs one time, such as that of its first row, or a "     \
    "longer period"

/* Refuses with `too_large`, and with the fields that would make fewer. `what` follows "brings the periods ". */
void periods_refuse_too_many(const period_decoder *self, const char *what);

#endif
