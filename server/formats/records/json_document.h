/* A table that is one JSON document, or lies inside one. */
#ifndef FORMATS_RECORDS_JSON_DOCUMENT_H
#define FORMATS_RECORDS_JSON_DOCUMENT_H

#include "formats/rows/reader.h"

/* `path` is the field `records`. It leads to an array of rows or to an object of records, which are streamed. With NULL
 * the document is an object of columns, which is held to its end. Gives NULL when out of memory. */
row_reader *json_document_reader_new(row_sink *sink, const char *path, arena *memory, problem *fault);
/* Adds the key of the record at fault, where it has one. */
void json_document_explain_refusal(const row_reader *reader);

#endif
