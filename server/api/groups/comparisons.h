/* The comparisons of an analysis, and their findings: the intervals, p-values and posterior of each. */
#ifndef API_GROUPS_COMPARISONS_H
#define API_GROUPS_COMPARISONS_H

#include "api/groups/analysis.h"

#define FEWER_GROUPS "send fewer groups in one request"

/* The time for this many, if no two have the same counts. */
double comparisons_seconds(const request *req, size_t count);

bern_compare_options comparison_options(const settings *asked, const analysis *study, const comparison *each);

/* All that two independent groups' counts give, but for a posterior. */
bool compare_independent(request *req, bern_stratum counts, const bern_compare_options *options, findings *found);

/* Turns `p_values` into Holm's, and lists Benjamini and Hochberg's in `fdr`. */
bool adjust_p_values(request *req, bern_p_value *p_values, size_t count, bern_p_value **fdr);

/* Fills in the findings of each that has none yet, the adjusted p-values, and the ranks. */
bool comparisons_work_out(request *req, analysis *study);

#endif
