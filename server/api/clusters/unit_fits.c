#include "api/clusters/unit_fits.h"

#include <float.h>

#include "aggregate/shared_units.h"
#include "api/frame/reply_members.h"

enum { MOST_NAMED = 5, WORTH_POOLING = 1000 };

enum { MAX_PASS_AT = 100, STEPS_A_PASS_AT = 4 * BERN_STEPS_A_UNIT };

double unit_steps(const settings *asked, const unit_tallies *units) {
    double entries = 0;
    for (size_t i = 0; i < units->group_count; i++) entries += (double)units->groups[i].count;
    return entries * (BERN_STEPS_A_UNIT + (double)asked->pass_at.count * STEPS_A_PASS_AT);
}

/* ---- Checks ---- */

/* For a message: nothing for one sample. */
static const char *in_group(request *req, const group_list *groups, size_t group) {
    return groups->names.count > 0 ? phrase(req->memory, " in group \"%s\"", groups->names.names[group]) : "";
}

static bool check_tries(request *req) {
    const count_list *ks = &req->settings.pass_at;
    if (ks->count > MAX_PASS_AT)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/pass_at", "pass_at has %zu values, and the limit is %d",
                      ks->count, MAX_PASS_AT);
    for (size_t i = 0; i < ks->count; i++)
        if (ks->items[i] == 0)
            return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/pass_at",
                          "pass_at has 0; each k is a number of tries, from 1 up");
    return true;
}

static bool check_pass_at(request *req, const unit_tallies *units, const group_list *groups) {
    uint64_t largest_k = count_list_largest(req->settings.pass_at);
    for (uint32_t number = 0; largest_k > 0 && number < units->index.count; number++) {
        const unit_entry *own = entry_at(&units->index, number);
        double trials = units->groups[own->group].units[own->place].trials;
        if (trials >= (double)largest_k) continue;
        const char *unit = "a unit"; /* where pass_at followed streamed data */
        if (units->keeps_names)
            unit = phrase(req->memory, "unit \"%s\"", unit_name(units, unit_of_entry(&units->index, number)));
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/pass_at", "%s%s %s", unit,
                      in_group(req, groups, own->group), too_few_trials(req->memory, trials, largest_k));
    }
    return true;
}

/* The library takes a subnormal number for 0. */
static bool has_weight(const group_units *group) {
    for (size_t i = 0; i < group->count; i++)
        if (group->units[i].trials >= DBL_MIN && (!group->weights || group->weights[i] >= DBL_MIN)) return true;
    return false;
}

/* A group of one unit counts as one trial, which is valid but tells little. If every group has only one unit, the
 * request is refused as a mistake. */
static bool check_several_units(request *req, const group_list *groups, size_t count) {
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        const bern_clustered *fit = groups->samples[i].clusters;
        if (fit && fit->units > most) most = fit->units;
    }
    if (most != 1 || is_given(req, FIELD(REDUCE))) return true;
    const char *cause = is_given(req, FIELD(CLUSTER)) ? "cluster" : "weight";
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_field(req->memory, cause),
                  "%s leaves only one unit%s, so there is no spread between units to go by; send two or more, or leave "
                  "out %s if the trials are independent",
                  cause, count > 1 ? " in each group" : "", cause);
}

/* ---- Warnings ---- */

static bool has_few_df(const request *req, const bern_clustered *fits) {
    for (size_t i = 0; fits && i <= req->settings.pass_at.count; i++)
        if (!fits[i].independent && fits[i].df < BERN_FEW_DF) return true;
    return false;
}

static void warn_of_few_units(request *req, const group_list *groups, size_t count) {
    const char *names[MOST_NAMED];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!has_few_df(req, groups->samples[i].clusters)) continue;
        if (found < MOST_NAMED && groups->names.count > 0) names[found] = groups->names.names[i];
        found++;
    }
    if (found == 0) return;
    const char *subject = NULL;
    if (groups->names.count > 0)
        subject = phrase(req->memory, "group%s %s", found > 1 ? "s" : "",
                         quoted_first(req->memory, names, found, MOST_NAMED));
    warn_about(&req->warnings, WARNING_FEW_CLUSTERS, subject);
}

/* Sums of weights say nothing of how counts should vary. The test takes a pass over the units, so it is run only if
 * some design effect is under 1. */
static bool warn_of_underdispersion(request *req, const unit_tallies *units, const group_list *groups) {
    if (is_given(req, FIELD(WEIGHT)) && !units->keeps_weights) return true;
    const bern_clustered **fits = arena_alloc(req->memory, units->group_count * sizeof(bern_clustered *));
    if (!fits) return false;
    size_t count = 0;
    bool is_suspect = false;
    for (size_t i = 0; i < units->group_count; i++) {
        const bern_clustered *fit = groups->samples[i].clusters;
        if (!fit) continue;
        fits[count++] = fit;
        is_suspect |= fit->design_effect < 1;
    }
    if (is_suspect && bern_underdispersion_test(fits, count).value < DISPERSION_ALARM)
        warn(&req->warnings, WARNING_UNDERDISPERSED);
    return true;
}

/* ---- `reduce` ---- */

static void add_unit(bern_counts *counts, bool success, uint64_t copies) {
    counts->successes += success ? copies : 0;
    counts->trials += copies;
}

static bool reduce_group(unsigned rule, group_units *own, size_t group, strata_tallies *strata, bern_counts *counts) {
    *counts = (bern_counts){0};
    for (size_t i = 0; i < own->count; i++) {
        bern_unit *unit = &own->units[i];
        bool success = rule == REDUCE_ANY ? unit->successes > 0 : unit->successes == unit->trials;
        uint64_t copies = own->copies ? own->copies[i] : 1;
        *unit = (bern_unit){success, 1};
        add_unit(counts, success, copies);
        if (!own->strata) continue;
        stratum_tally *tally = stratum_tally_of(strata, group, (size_t)own->strata[i]);
        if (!tally) return false;
        add_unit(&tally->counts, success, copies);
    }
    return true;
}

/* ---- The fits ---- */

static bool fit_group(request *req, const group_units *own, sample *group) {
    const count_list *ks = &req->settings.pass_at;
    bern_clustered *fits = arena_alloc(req->memory, (1 + ks->count) * sizeof *fits);
    if (!fits) return false;
    bern_units data = {own->units, own->count, group->tally.counts, own->weights, own->copies, 0};
    for (size_t i = 0; i <= ks->count; i++) {
        data.pass_at = i > 0 ? ks->items[i - 1] : 0;
        if (!request_may_go_on(req) || !request_check(req, bern_clustered_of(&data, &fits[i]))) return false;
    }
    group->clusters = fits;
    return true;
}

static bool fit_groups(request *req, unit_tallies *units, strata_tallies *strata, const group_list *groups) {
    if (!check_tries(req) || !check_pass_at(req, units, groups)) return false;
    bool may_pool = !is_given(req, FIELD(WEIGHT)) && !any_unit_is_shared(units);
    for (size_t i = 0; i < units->group_count; i++) {
        group_units *own = &units->groups[i];
        sample *group = &groups->samples[i];
        if (own->count == 0) continue;
        units_settle(units, own);
        if (!has_weight(own))
            return refuse(&req->fault, PROBLEM_NO_DATA, "/weight",
                          "every weight%s is 0; give at least one row a weight above 0", in_group(req, groups, i));
        if (is_given(req, FIELD(REDUCE)) && !reduce_group(req->settings.reduce, own, i, strata, &group->tally.counts))
            return false;
        if (may_pool && own->count >= WORTH_POOLING && !units_pool(units, own)) return false;
        if (!fit_group(req, own, group)) return false;
    }
    warn_of_few_units(req, groups, units->group_count);
    return check_several_units(req, groups, units->group_count) && warn_of_underdispersion(req, units, groups);
}

bool units_fit(request *req, const table_tallies *table) {
    if (table->units) return fit_groups(req, table->units, table->strata, table->groups);
    if (table->strata && strata_dispersion(table->strata).value < DISPERSION_ALARM)
        warn(&req->warnings, WARNING_OVERDISPERSED);
    return true;
}

/* ---- Writing ---- */

static bool write_pass_at(request *req, const bern_clustered *fit) {
    const settings *asked = &req->settings;
    writer *out = &req->out;
    bern_bounds bounds;
    if (!request_check(req, bern_clustered_interval(asked->method, fit, asked->level, asked->alternative, &bounds)))
        return false;
    write_object(out, NULL);
    write_count(out, "k", fit->data.pass_at);
    write_number(out, "estimate", fit->p_hat);
    write_number(out, "std_error", fit->std_error);
    write_bounds(out, bounds);
    write_object_end(out);
    return true;
}

bool unit_fits_write(request *req, const bern_clustered *fits) {
    writer *out = &req->out;
    size_t ks = req->settings.pass_at.count;
    if (!fits) {
        if (is_given(req, FIELD(CLUSTER) | FIELD(WEIGHT))) write_null(out, "clusters");
        if (ks > 0) write_null(out, "pass_at");
        return true;
    }
    write_object(out, "clusters");
    write_count(out, "count", fits->units);
    write_number(out, "design_effect", fits->design_effect);
    write_number(out, "effective_trials", fits->effective_trials);
    write_number(out, "df", fits->df);
    write_object_end(out);
    if (ks == 0) return true;
    write_array(out, "pass_at");
    for (size_t i = 1; i <= ks; i++)
        if (!write_pass_at(req, &fits[i])) return false;
    write_array_end(out);
    return true;
}
