/* Groups over time: each comparison as it stood at the end of each period, and the periods as parts for `allocation`.
 */
#ifndef API_GROUPS_BY_TIME_H
#define API_GROUPS_BY_TIME_H

#include "api/groups/analysis.h"
#include "api/time/timeline.h"

/* Its share of a form's estimate_seconds. */
double histories_seconds(const request *req, const table_tallies *table, size_t comparisons);

/* Fills in `timeline` and `parts`, once the comparisons are listed. */
bool by_time_work_out(request *req, analysis *study, const table_tallies *table);
/* Fills in `histories`. */
bool histories_work_out(request *req, analysis *study);

/* One item of a comparison's `periods`. It writes nothing until both sides have had a trial, nor for a period in which
 * neither has one. */
void history_write(writer *out, const analysis *study, size_t comparison_index, size_t place);

#endif
