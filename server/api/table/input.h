/* The outcomes in `data`, as one sample or as groups. Reading a column changes it in place, so a request may call one
 * of table_sample and table_groups, once. */
#ifndef API_TABLE_INPUT_H
#define API_TABLE_INPUT_H

#include "api/frame/endpoint.h"
#include "wire/table/csv.h"

/* For a body whose format is not JSON, once the query string has been read. */
csv_options table_csv_options(request *req, body_format format);

/* From `outcome`, `success` and `trials_column`, or from `samples` beside `data`.  It may have no trials. */
bool table_sample(request *req, sample *found);
/* The same, split by `group_by`. There is at least one group, but a group may have no trials. */
bool table_groups(request *req, group_list *found);

/* Seconds of one core that either takes. */
double table_seconds(const table *data);

#endif
