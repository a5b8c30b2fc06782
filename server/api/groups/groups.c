/* The three ways in which groups arrive. Each ends as a group_list, which is analysed in one way. */
#include "api/groups/groups.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "api/clusters/unit_fits.h"
#include "api/data/input.h"
#include "api/frame/work.h"
#include "api/groups/allocation.h"
#include "api/groups/by_strata.h"
#include "api/groups/by_time.h"
#include "api/groups/by_units.h"
#include "api/groups/comparisons.h"
#include "api/groups/groups_reply.h"
#include "api/groups/outline.h"
#include "api/groups/overall.h"
#include "api/groups/pairing.h"
#include "api/groups/posteriors.h"
#include "api/sample/fit_reply.h"
#include "api/sample/sample_input.h"
#include "base/limits.h"

#define GROUP_FIELDS                                                                                                   \
    (INTERVAL_FIELDS | FIELD(BASELINE) | FIELD(PAIRED) | FIELD(MARGIN) | FIELD(COMPARE) | FIELD(ALLOCATION))
#define STEPS_A_PAIR 0.1
#define STEPS_A_TEST 2000

/* `counted` is NULL unless the pairs came as counts, from the first group to the second. */
static bool answer_for(request *req, table_tallies tallied, const bern_pairs *counted) {
    analysis *study = arena_zeroed(req->memory, 1, sizeof *study);
    if (!study) return false;
    study->groups = tallied.groups;
    study->units = tallied.units;
    study->strata = is_given(req, FIELD(STRATA)) ? tallied.strata : NULL;
    study->paired = study->units ? units_are_pairs(study) : req->settings.paired || counted;
    if (!fit_write_settings(req) || !outline_analysis(req, study) || !allocation_read(req, study)) return false;
    if (counted) {
        bern_pairs reversed = {counted->both, counted->second_only, counted->first_only, counted->neither};
        study->comparisons[0].pairs = study->comparisons[0].baseline == 0 ? *counted : reversed;
    } else if (study->units) {
        if (!by_units_work_out(req, study)) return false;
    } else if (study->paired && !pair_up(req, study)) {
        return false;
    }
    if (study->strata && !by_strata_work_out(req, study)) return false;
    if (is_given(req, FIELD(TIME)) && !by_time_work_out(req, study, &tallied)) return false;
    return allocation_test(req, study) && overall_work_out(req, study) && posteriors_work_out(req, study) &&
           comparisons_work_out(req, study) && (!study->timeline || histories_work_out(req, study)) &&
           groups_reply(req, study);
}

/* `items` is the length of paired arrays. Comparisons with the same counts are worked out once, so whether there are
 * too many is judged later. */
static double analysis_seconds(const request *req, size_t groups, double items) {
    size_t comparisons = most_comparisons(&req->settings, groups);
    double pairing = (double)comparisons * items * STEPS_A_PAIR;
    double tests = is_given(req, FIELD(P0)) ? (double)groups * STEPS_A_TEST : 0;
    return work_seconds(WORK_STEP, pairing + posteriors_steps(req, groups) + tests) +
           fmin(comparisons_seconds(req, comparisons), MAX_WORK_SECONDS / 2.0);
}

static double groups_seconds(const request *req) {
    const group_list *groups = req->bulk.groups;
    bool has_items = req->settings.paired && groups->names.count > 0 && groups->samples[0].ones;
    return analysis_seconds(req, groups->names.count, has_items ? (double)sample_length(&groups->samples[0]) : 0);
}

static bool answer_groups(request *req) { return answer_for(req, (table_tallies){.groups = req->bulk.groups}, NULL); }

static double group_by_seconds(const request *req) {
    const table_tallies *table = table_tallies_of(req);
    size_t groups = table->groups->names.count, comparisons = most_comparisons(&req->settings, groups);
    double seconds = analysis_seconds(req, groups, 0);
    if (table->units) seconds += by_units_seconds(req, table->units, comparisons);
    if (is_given(req, FIELD(TIME)))
        return seconds + timeline_seconds(table) + histories_seconds(req, table, comparisons);
    if (table->strata) seconds += by_strata_seconds(req, table->strata, comparisons);
    return seconds;
}

static bool answer_group_by(request *req) {
    const table_tallies *table = table_tallies_of(req);
    return units_fit(req, table) && answer_for(req, *table, NULL);
}

static bool check_pairs(request *req, uint64_t total) {
    if (total == 0) return refuse(&req->fault, PROBLEM_NO_DATA, "/pairs", "pairs are all 0; give at least one pair");
    return total <= BERN_MAX_TRIALS ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/pairs",
                  "pairs add up to %" PRIu64 "; the most is 2^53 - 1 = %" PRIu64, total, BERN_MAX_TRIALS);
}

static bool answer_pairs(request *req) {
    bern_pairs pairs = req->settings.pairs;
    if (!check_pairs(req, bern_pairs_first(pairs).trials)) return false;
    struct {
        group_list groups;
        sample samples[2];
    } *kept = arena_zeroed(req->memory, 1, sizeof *kept);
    if (!kept || names_add(&kept->groups.names, req->memory, "first", strlen("first")) == NO_NAME ||
        names_add(&kept->groups.names, req->memory, "second", strlen("second")) == NO_NAME)
        return false;
    kept->groups.samples = kept->samples;
    kept->samples[0].tally.counts = bern_pairs_first(pairs);
    kept->samples[1].tally.counts = bern_pairs_second(pairs);
    return answer_for(req, (table_tallies){.groups = &kept->groups}, &pairs);
}

const form groups_form = {
    .description = "groups",
    .chosen_by = FIELD(GROUPS),
    .allowed = GROUP_FIELDS,
    .estimate_seconds = groups_seconds,
    .answer = answer_groups,
};

const form group_by_form = {
    .description = "a table with group_by",
    .chosen_by = FIELD(GROUP_BY),
    .allowed = GROUP_FIELDS | TABLE_FIELDS | UNIT_FIELDS | TIME_FIELDS | FIELD(STRATA) | FIELD(SAMPLES),
    .required = FIELD(DATA),
    .estimate_seconds = group_by_seconds,
    .remedy = "send fewer groups, strata or periods, or compare with one baseline",
    .answer = answer_group_by,
};

const form pairs_form = {
    .description = "pairs",
    .chosen_by = FIELD(PAIRS),
    .allowed = GROUP_FIELDS,
    .answer = answer_pairs,
};
