/* How a comparison is written. Its strata may be many, so it comes in parts. */
#ifndef API_GROUPS_COMPARISON_REPLY_H
#define API_GROUPS_COMPARISON_REPLY_H

#include "api/groups/analysis.h"

/* Of all the comparisons together. */
size_t comparison_parts(const analysis *study);
void comparison_write_part(request *req, const analysis *study, size_t part);

/* Of a group or a stratum. Nothing for one label, which is its name. */
void write_labels(writer *out, const char *const *labels, size_t count);
/* Its name, or null for NO_NAME. */
void write_baseline(writer *out, const analysis *study, size_t baseline);
/* A chi-squared test, or null where `test` is NULL or has no statistic. */
void write_chi_squared(writer *out, const char *key, const bern_homogeneity *test);

#endif
