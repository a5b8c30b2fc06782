/* Reads a CSV or TSV body into a sink. */
#ifndef WIRE_CSV_READER_H
#define WIRE_CSV_READER_H

#include "wire/rows/reader.h"

row_reader_maker csv_reader_new;

#endif
