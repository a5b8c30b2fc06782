/* Compares each group of a request with its baseline. */
#ifndef API_COMPARISONS_H
#define API_COMPARISONS_H

#include "api/frame/endpoint.h"
#include "bernoulli/compare.h"

/* Set the first three members, and comparisons_work_out fills in the rest. */
typedef struct {
    const group_list *groups;
    size_t baseline;         /* the index of a group, or NO_NAME for no comparisons */
    const bern_pairs *pairs; /* for each comparison; NULL for independent groups */
    bern_comparison *results;
    bern_p_value *adjusted, *exact;
} comparison_list;

static inline size_t comparison_count(const comparison_list *list) {
    return list->baseline == NO_NAME ? 0 : list->groups->names.count - 1;
}

/* The index of the group that comparison `index` sets against the baseline. */
static inline size_t compared_group(const comparison_list *list, size_t index) {
    return index + (index >= list->baseline);
}

/* How long the exact tests of independent groups will take. */
double comparisons_exact_seconds(const comparison_list *list);
bool comparisons_work_out(request *req, comparison_list *list);
void comparison_write(request *req, const comparison_list *list, size_t index);

#endif
