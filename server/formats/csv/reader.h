/* Reads a CSV or TSV body into a sink. */
#ifndef FORMATS_CSV_READER_H
#define FORMATS_CSV_READER_H

#include "formats/rows/reader.h"

row_reader_maker csv_reader_new;

#endif
