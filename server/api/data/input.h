/* The field `data`, from its first byte to what a form gets of it. */
#ifndef API_DATA_INPUT_H
#define API_DATA_INPUT_H

#include "aggregate/columns.h"
#include "aggregate/tallies.h"
#include "api/frame/rules.h"
#include "formats/formats.h"
#include "formats/json/json.h"

/* ---- For the frame. These give NULL or false after refusing the request. ---- */

/* For a body that is a table, when the query string has had all the other fields. */
row_sink *table_open_sink(request *req);
/* What the request says of a body or a file in this format. It needs no sink. */
table_dialect table_dialect_of(request *req, const table_format *format, const char *content_type);

/* For `data` in a JSON object, where more fields may follow it. */
value_reader *table_hold(request *req);

/* Once the body has ended: the time that table_read will take, and the rest of the reading. */
double table_seconds_to_read(const request *req);
bool table_read(request *req);

void table_write_summary(request *req);
void table_explain_refusal(const request *req);

/* ---- For a form, whose table has been read ---- */

const table_tallies *table_tallies_of(const request *req);
const typed_table *table_columns(const request *req);
const table_source *table_source_of(const request *req);
/* The group that a field names, or NO_NAME: by the rule for labels, but exactly among the keys of `groups`. */
size_t table_find_group(const request *req, const group_list *groups, const char *name);

/* Sends another held table, such as `predict`, to its sink. */
bool table_replay(request *req, held_table *held, row_sink *sink);
/* Whether `samples` has its bits, and one element for each row of the table in that field. */
bool table_fits_samples(request *req, const held_table *held, const char *field);

#endif
