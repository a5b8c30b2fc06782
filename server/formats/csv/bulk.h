/* Reads the ordinary rows of a CSV file from a kernel's index, and touches only the cells that are wanted. Any other
 * row goes to csv_table_read_row, so the result is the same without this file. */
#ifndef FORMATS_CSV_BULK_H
#define FORMATS_CSV_BULK_H

#include "formats/csv/table.h"
#include "formats/kernel/kernel.h"

/* Start from {.scan = ...}. */
typedef struct {
    csv_scanner *scan;
    csv_index *index;
} csv_bulk;

/* `at` is at the start of a row below the first. Moves it past whole rows, as far as the kernel can see. False after
 * refusing the request, or when out of memory. */
bool csv_bulk_read(csv_bulk *self, csv_table *table, const char **at, const char *end);

#endif
