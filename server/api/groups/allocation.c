#include "api/groups/allocation.h"

#include <stdlib.h>
#include <string.h>

#include "api/data/input.h"
#include "api/frame/work.h"
#include "base/decimal.h"

#define SAMPLE_RATIO_ALARM 0.001
#define STEPS_A_SIZE 500

/* Within these, no share of 100,000 is lost in their sum or rounds to the whole of two. */
#define LEAST_SHARE 1e-100
#define MOST_SHARE 1e100
#define MOST_SHARE_RATIO 1e12

static bool read_share(request *req, const analysis *study, map_entry entry) {
    const name_set *names = &study->groups->names;
    size_t group = table_find_group(req, study->groups, entry.name);
    const char *end = strchr(entry.value, '\0');
    double share = 0;
    bool is_number = decimal_parse(entry.value, end, '.', &share) == end;
    const char *fault = NULL;
    if (group == NO_NAME)
        fault = phrase(req->memory, ", which is no group; the groups are %s",
                       quoted_list(req->memory, names->names, names->count));
    else if (study->shares[group] > 0)
        fault = " twice; give each group one share";
    else if (!is_number || !(share >= LEAST_SHARE && share <= MOST_SHARE))
        fault =
            phrase(req->memory, " with the share \"%s\"; a share is a number above 0, such as 0.5 or 50", entry.value);
    if (fault)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_member(req->memory, "/allocation", entry.name),
                      "allocation names \"%s\"%s", entry.name, fault);
    study->shares[group] = share;
    return true;
}

static bool check_shares(request *req, const analysis *study) {
    const double *shares = study->shares;
    size_t least = 0, most = 0;
    for (size_t i = 0; i < study->groups->names.count; i++) {
        if (shares[i] < shares[least]) least = i;
        if (shares[i] > shares[most]) most = i;
    }
    if (shares[least] == 0)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/allocation",
                      "allocation leaves out the group \"%s\"; give every group a share above 0",
                      name_of(study, least));
    return shares[most] <= MOST_SHARE_RATIO * shares[least] ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/allocation",
                  "allocation gives \"%s\" over %g times the share of \"%s\"; give all shares in the same units",
                  name_of(study, most), MOST_SHARE_RATIO, name_of(study, least));
}

bool allocation_read(request *req, analysis *study) {
    const text_map *allocation = &req->settings.allocation;
    if (!is_given(req, FIELD(ALLOCATION))) return true;
    study->shares = arena_zeroed(req->memory, study->groups->names.count, sizeof *study->shares);
    if (!study->shares) return false;
    for (size_t i = 0; i < allocation->count; i++)
        if (!read_share(req, study, allocation->entries[i])) return false;
    return check_shares(req, study);
}

/* ---- The test ---- */

typedef struct {
    const char *name;
    size_t group;
} named_group;

static int by_name(const void *left, const void *right) {
    return strcmp(((const named_group *)left)->name, ((const named_group *)right)->name);
}

/* Units where there are some, and otherwise trials. */
static uint64_t size_of(const sample *group) {
    return group->clusters ? group->clusters->units : group->tally.counts.trials;
}

/* The groups go by name, so that their order changes no digit. */
static bool list_sizes(request *req, analysis *study, bern_partitioned_sizes *out) {
    size_t groups = study->groups->names.count, parts = study->parts.count;
    named_group *sorted = arena_alloc(req->memory, groups * sizeof *sorted);
    double *shares = arena_alloc(req->memory, groups * sizeof *shares);
    uint64_t *totals = arena_alloc(req->memory, (1 + parts) * groups * sizeof *totals);
    if (!sorted || !shares || !totals) return false;
    uint64_t *sizes = totals + groups;
    for (size_t i = 0; i < groups; i++) sorted[i] = (named_group){name_of(study, i), i};
    qsort(sorted, groups, sizeof *sorted, by_name);
    for (size_t i = 0; i < groups; i++) {
        size_t group = sorted[i].group;
        shares[i] = study->shares[group];
        study->all_shares += shares[i];
        totals[i] = size_of(&study->groups->samples[group]);
        for (size_t part = 0; part < parts; part++)
            sizes[part * groups + i] = study->parts.trials_in(study->parts.context, group, part);
    }
    *out = (bern_partitioned_sizes){shares, totals, sizes, groups, parts, req->settings.method == BERN_ANYTIME};
    return true;
}

bool allocation_test(request *req, analysis *study) {
    const partition *parts = &study->parts;
    size_t groups = study->groups->names.count;
    study->allocation = (bern_p_value){1, 0};
    if (!study->shares || groups < 2 || count_empty(study) == groups) return true;
    double seconds = work_seconds(WORK_STEP, (double)groups * (double)parts->count * STEPS_A_SIZE);
    bern_partitioned_sizes sizes;
    bern_allocation test;
    if (!request_afford(req, seconds, "leave out allocation") || !list_sizes(req, study, &sizes) ||
        !request_check(req, bern_allocation_test_parts(&sizes, &test)))
        return false;
    study->allocation = test.p_value;
    if (!(test.p_value.value < SAMPLE_RATIO_ALARM)) return true;
    const char *part =
        test.worst_part < parts->count ? parts->name_of(parts->context, test.worst_part, req->memory) : NULL;
    warn_about(&req->warnings, WARNING_SAMPLE_RATIO, part ? phrase(req->memory, "%s \"%s\"", parts->noun, part) : NULL);
    return true;
}
