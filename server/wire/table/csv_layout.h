/* Works out from the start of a CSV file how it is laid out: its separator, and where its header and rows begin. */
#ifndef WIRE_TABLE_CSV_LAYOUT_H
#define WIRE_TABLE_CSV_LAYOUT_H

#include "wire/table/csv.h"

typedef struct {
    size_t start; /* bytes taken by a byte order mark and by Excel's `sep=;` */
    char separator;
    size_t titles;     /* rows to pass over, not counting empty ones */
    csv_header header; /* of the row after those; unstated where that row could be either */
} csv_layout;

/* `text` is the start of the file, and `whole` says whether it is all of it. False when out of memory. */
bool csv_find_layout(arena *memory, const char *text, size_t length, bool whole, const csv_options *options,
                     csv_layout *layout);

#endif
