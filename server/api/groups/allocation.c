#include "api/groups/allocation.h"

#include <string.h>

#include "base/decimal.h"

/* Within these, no share of 100,000 is lost in their sum or rounds to the whole of two. */
#define LEAST_SHARE 1e-100
#define MOST_SHARE 1e100
#define MOST_SHARE_RATIO 1e12

static bool read_share(request *req, const analysis *study, map_entry entry) {
    const name_set *names = &study->groups->names;
    size_t group = names_find(names, entry.name, strlen(entry.name));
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
