#include "api/groups/allocation.h"

#include <stdlib.h>
#include <string.h>

#include "api/data/input.h"
#include "api/frame/work.h"
#include "base/decimal.h"
#include "base/limits.h"

#define SAMPLE_RATIO_ALARM 0.001
#define STEPS_A_SIZE 500

/* The range of a share, in which sums and ratios of up to 100,000 shares neither overflow nor underflow. */
#define LEAST_SHARE 1e-100
#define MOST_SHARE 1e100
#define MOST_SHARE_RATIO 1e12

static bool refuse_entry(request *req, const char *name, const char *fault) {
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_member(req->memory, "/allocation", name),
                  "allocation names \"%s\"%s", name, fault);
}

static bool refuse_unknown(request *req, const analysis *study, const char *name) {
    const name_set *names = &study->groups->names;
    return refuse_entry(req, name,
                        phrase(req->memory, ", which is no group; the groups are %s",
                               quoted_list(req->memory, names->names, names->count)));
}

/* The planned groups are those that were seen, and then the absent ones. */
static size_t planned_count(const analysis *study) { return study->groups->names.count + study->absent.count; }

static const char *planned_name(const analysis *study, size_t group) {
    size_t seen = study->groups->names.count;
    return group < seen ? name_of(study, group) : study->absent.names[group - seen];
}

/* In a table, a group that got no traffic has no rows. */
static bool read_share(request *req, analysis *study, map_entry entry) {
    size_t group = table_find_group(req, study->groups, entry.name);
    if (group == NO_NAME) {
        if (!is_given(req, FIELD(GROUP_BY))) return refuse_unknown(req, study, entry.name);
        size_t absent = names_add(&study->absent, req->memory, entry.name, strlen(entry.name));
        if (absent == NO_NAME) return false;
        group = study->groups->names.count + absent;
    }
    if (study->shares[group] > 0) return refuse_entry(req, entry.name, " twice; give each group one share");
    const char *end = strchr(entry.value, '\0');
    double *share = &study->shares[group];
    if (decimal_parse(entry.value, end, '.', share) == end && *share >= LEAST_SHARE && *share <= MOST_SHARE)
        return true;
    return refuse_entry(
        req, entry.name,
        phrase(req->memory, " with the share \"%s\"; a share is a number above 0, such as 0.5 or 50", entry.value));
}

static bool check_shares(request *req, const analysis *study) {
    const double *shares = study->shares;
    size_t least = 0, most = 0;
    for (size_t i = 0; i < planned_count(study); i++) {
        if (shares[i] < shares[least]) least = i;
        if (shares[i] > shares[most]) most = i;
    }
    if (shares[least] == 0 && study->absent.count > 0)
        return refuse_unknown(req, study, study->absent.names[0]); /* most likely misspelt */
    if (shares[least] == 0)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/allocation",
                      "allocation leaves out the group \"%s\"; give every group a share above 0",
                      name_of(study, least));
    return shares[most] <= MOST_SHARE_RATIO * shares[least] ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/allocation",
                  "allocation gives \"%s\" over %g times the share of \"%s\"; give all shares in the same units",
                  planned_name(study, most), MOST_SHARE_RATIO, planned_name(study, least));
}

bool allocation_read(request *req, analysis *study) {
    const text_map *allocation = &req->settings.allocation;
    if (!is_given(req, FIELD(ALLOCATION))) return true;
    study->shares = arena_zeroed(req->memory, study->groups->names.count + allocation->count, sizeof *study->shares);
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
    size_t groups = planned_count(study), parts = study->parts.count;
    named_group *sorted = arena_alloc(req->memory, groups * sizeof *sorted);
    double *shares = arena_alloc(req->memory, groups * sizeof *shares);
    uint64_t *totals = arena_zeroed(req->memory, (1 + parts) * groups, sizeof *totals);
    if (!sorted || !shares || !totals) return false;
    uint64_t *sizes = totals + groups;
    for (size_t i = 0; i < groups; i++) sorted[i] = (named_group){planned_name(study, i), i};
    qsort(sorted, groups, sizeof *sorted, by_name);
    for (size_t i = 0; i < groups; i++) {
        size_t group = sorted[i].group;
        shares[i] = study->shares[group];
        if (group >= study->groups->names.count) continue;
        study->all_shares += shares[i];
        totals[i] = size_of(&study->groups->samples[group]);
        for (size_t part = 0; part < parts; part++)
            sizes[part * groups + i] = study->parts.trials_in(study->parts.context, group, part);
    }
    *out = (bern_partitioned_sizes){shares, totals, sizes, groups, parts, req->settings.method == BERN_ANYTIME};
    return true;
}

/* What the warning names: the groups that have no rows, or else the part that fits worst. */
static const char *likely_cause(request *req, const analysis *study, size_t worst_part) {
    const name_set *absent = &study->absent;
    const partition *parts = &study->parts;
    if (absent->count > 0)
        return phrase(req->memory, "no rows of %s", quoted_list(req->memory, absent->names, absent->count));
    if (worst_part == parts->count) return NULL;
    const char *part = parts->name_of(parts->context, worst_part, req->memory);
    return part ? phrase(req->memory, "%s \"%s\"", parts->noun, part) : NULL;
}

bool allocation_test(request *req, analysis *study) {
    const partition *parts = &study->parts;
    size_t groups = planned_count(study);
    study->allocation = (bern_p_value){1, 0};
    if (!study->shares || groups < 2 || count_empty(study) == study->groups->names.count) return true;
    if (groups * parts->count > MAX_GROUPS_TIMES_STRATA) /* only groups with no rows can take it past this limit */
        return refuse(&req->fault, PROBLEM_TOO_LARGE, "/allocation",
                      "the %zu groups of allocation times %zu strata or periods come to over %d, the most that a "
                      "request may have; name fewer groups",
                      groups, parts->count, MAX_GROUPS_TIMES_STRATA);
    double seconds = work_seconds(WORK_STEP, (double)groups * (double)parts->count * STEPS_A_SIZE);
    bern_partitioned_sizes sizes;
    bern_allocation test;
    if (!request_afford(req, seconds, "leave out allocation") || !list_sizes(req, study, &sizes) ||
        !request_check(req, bern_allocation_test_parts(&sizes, &test)))
        return false;
    study->allocation = test.p_value;
    if (test.p_value.value < SAMPLE_RATIO_ALARM)
        warn_about(&req->warnings, WARNING_SAMPLE_RATIO, likely_cause(req, study, test.worst_part));
    return true;
}
