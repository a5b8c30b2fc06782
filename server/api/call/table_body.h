/* What is settled before the first row where the body is the table, and the query string has had all other fields. */
#ifndef API_CALL_TABLE_BODY_H
#define API_CALL_TABLE_BODY_H

#include "api/frame/endpoint.h"
#include "formats/formats.h"

/* The fields that apply to some formats only. */
#define FORMAT_FIELDS (FIELD(HEADER) | FIELD(DELIMITER) | FIELD(SKIP) | FIELD(CHARSET) | FIELD(RECORDS))

/* Those of them that apply to a format, which is NULL for JSON. */
field_set fields_of_format(const table_format *format);
/* Refuses any of the others that is given. */
bool check_format_fields(request *req, field_set applicable);

/* Whether the endpoint or the fields so far show that a table is meant. */
bool asks_for_table(const request *req);

/* Claims `data`, checks the fields, and gives the sink for the rows. NULL after refusing the request. */
row_sink *table_body_open(request *req, field_set applicable);

#endif
