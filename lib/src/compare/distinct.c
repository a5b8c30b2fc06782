#include "compare/distinct.h"

#include <stdlib.h>

typedef struct {
    bern_counts counts;
    size_t group;
} numbered;

static int by_counts(const void *left, const void *right) {
    bern_counts a = ((const numbered *)left)->counts, b = ((const numbered *)right)->counts;
    if (a.trials != b.trials) return a.trials < b.trials ? -1 : 1;
    return (a.successes > b.successes) - (a.successes < b.successes);
}

size_t bern_distinct_workspace(size_t groups) {
    return groups * (sizeof(numbered) + sizeof(bern_repeated) + sizeof(uint64_t));
}

bool bern_distinct_of(const bern_counts *groups, size_t count, void **workspace, bern_distinct *out) {
    numbered *sorted = bern_take(workspace, count * sizeof *sorted);
    *out = (bern_distinct){.groups = count};
    out->items = bern_take(workspace, count * sizeof *out->items);
    out->item_of = bern_take(workspace, count * sizeof(uint64_t));
    for (size_t i = 0; i < count; i++) {
        if (!bern_is_sample_or_empty(groups[i])) return false;
        sorted[i] = (numbered){groups[i], i};
    }
    if (count == 0) return false;
    qsort(sorted, count, sizeof *sorted, by_counts);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_counts(&sorted[i - 1], &sorted[i]) != 0)
            out->items[out->count++] = (bern_repeated){bern_split_of(sorted[i].counts), 0};
        out->items[out->count - 1].copies++;
        out->item_of[sorted[i].group] = out->count - 1;
    }
    return true;
}
