#include "api/time/timeline.h"

#include <math.h>

#include "api/clusters/unit_fits.h"
#include "api/frame/work.h"
#include "bernoulli/changes.h"

enum { STEPS_TO_SORT_A_PERIOD = 300 };

static size_t series_count_of(const table_tallies *table) {
    return table->groups->names.count > 0 ? table->groups->names.count : 1;
}

/* Units are tallied by period only once they are reduced, so until then they stand in for those tallies. */
double timeline_seconds(const table_tallies *table) {
    const period_tallies *tallies = table->strata->periods;
    double series = (double)series_count_of(table);
    double tallied = table->units ? (double)table->units->index.count : (double)tallies->count;
    double each = fmin(ceil(tallied / series), (double)periods_found(tallies->decoder)->count);
    return work_seconds(WORK_STEP, series * (bern_changes_work((size_t)each) + each * STEPS_TO_SORT_A_PERIOD));
}

/* ---- Segments ---- */

/* Room for the longest series, and what is gathered from all. */
typedef struct {
    size_t series_with_trials;
    bern_counts *counts;
    size_t *firsts;
    void *workspace;
    bern_dispersion within_segments;
} search;

static bool describe_segment(request *req, search *shared, const time_series *series, size_t first, size_t end,
                             segment *found) {
    const settings *asked = &req->settings;
    stratum_tally pooled = {0};
    for (size_t i = first; i < end; i++) stratum_tally_merge(&pooled, &series->periods[i].tally);
    bern_dispersion_add_group(&shared->within_segments, &pooled.rows);
    *found = (segment){series->periods[first].period, series->periods[end - 1].period, .counts = pooled.counts};
    return request_check(req,
                         bern_segment_interval(asked->method, shared->counts + first, end - first, series->correlation,
                                               asked->level, asked->alternative, &found->bounds));
}

static bool find_segments(request *req, search *shared, time_series *series) {
    size_t count = series->period_count, found = 0;
    for (size_t i = 0; i < count; i++) shared->counts[i] = series->periods[i].tally.counts;
    bern_series data = {.periods = shared->counts, .count = count, .stop = req->stop};
    if (!request_may_go_on(req) ||
        !request_check(req, bern_period_correlation(data.periods, count, &data.correlation)) ||
        !request_check(req,
                       bern_change_penalty(count, shared->series_with_trials, req->settings.level, &data.penalty)) ||
        !request_check(req, bern_segments_of(&data, shared->workspace, shared->firsts, &found)))
        return false;
    segment *segments = arena_alloc(req->memory, found * sizeof *segments);
    if (!segments) return false;
    series->correlation = data.correlation;
    series->segments = segments;
    series->segment_count = found;
    for (size_t i = 0; i < found; i++) {
        size_t end = i + 1 < found ? shared->firsts[i + 1] : count;
        if (!describe_segment(req, shared, series, shared->firsts[i], end, &segments[i])) return false;
    }
    return true;
}

static bool find_all_segments(request *req, time_series *series, size_t count) {
    search shared = {0};
    size_t longest = 1;
    for (size_t i = 0; i < count; i++) {
        shared.series_with_trials += series[i].period_count > 0;
        if (series[i].period_count > longest) longest = series[i].period_count;
    }
    shared.counts = arena_alloc(req->memory, longest * sizeof *shared.counts);
    shared.firsts = arena_alloc(req->memory, longest * sizeof *shared.firsts);
    shared.workspace = arena_resize(req->memory, NULL, bern_segments_workspace(longest));
    if (!shared.counts || !shared.firsts || !shared.workspace) return false;
    for (size_t i = 0; i < count; i++)
        if (series[i].period_count > 0 && !find_segments(req, &shared, &series[i])) return false;
    arena_release(req->memory, shared.workspace);
    if (bern_dispersion_test(&shared.within_segments).value < DISPERSION_ALARM)
        warn_about(&req->warnings, WARNING_OVERDISPERSED,
                   "within `segments`, whose own bounds allow for noise between periods");
    return true;
}

/* ---- The warning ---- */

static const segment *last_segment(const time_series *series) { return &series->segments[series->segment_count - 1]; }

static double percent_of(const segment *each) {
    return 100 * (double)each->counts.successes / (double)each->counts.trials;
}

/* With three digits, or as many more as tell the two apart. */
static const char *change_phrase(arena *memory, const period_list *periods, const segment *last) {
    double before = percent_of(last - 1), after = percent_of(last);
    int digits = (int)fmin(17, fmax(3, 1 + ceil(log10(fmax(before, after) / fabs(after - before)))));
    return phrase(memory, "from %.*g%% to %.*g%% at %s", digits, before, digits, after,
                  period_phrase(memory, periods, last->first));
}

/* It gives the latest change. Of several in one period, the groups' names decide, since their order is the rows'. */
static void warn_of_changes(request *req, const timeline *line, const name_set *groups) {
    size_t changed = 0, latest = 0;
    for (size_t i = 0; i < line->series_count; i++) {
        if (line->series[i].segment_count < 2) continue;
        if (changed++ == 0) latest = i;
        uint32_t own = last_segment(&line->series[i])->first, best = last_segment(&line->series[latest])->first;
        if (own > best || (own == best && i != latest && strcmp(groups->names[i], groups->names[latest]) < 0))
            latest = i;
    }
    if (changed == 0) return;
    const char *subject = change_phrase(req->memory, line->periods, last_segment(&line->series[latest]));
    if (groups->count > 0) subject = phrase(req->memory, "group \"%s\", %s", groups->names[latest], subject);
    if (changed > 1) subject = phrase(req->memory, "%zu groups, and last %s", changed, subject);
    warn_about(&req->warnings, WARNING_CHANGED, subject);
}

const timeline *timeline_work_out(request *req, const table_tallies *table) {
    period_tallies *tallies = table->strata->periods;
    size_t count = series_count_of(table);
    timeline *line = arena_alloc(req->memory, sizeof *line);
    time_series *series = arena_alloc(req->memory, count * sizeof *series);
    if (!line || !series || !period_tallies_sort(tallies)) return NULL;
    *line = (timeline){periods_found(tallies->decoder), series, count};
    for (size_t i = 0; i < count; i++) series[i] = (time_series){.correlation = NAN};
    for (const period_tally *each = tallies->items; each && each < tallies->items + tallies->count; each++)
        if (series[each->group].period_count++ == 0) series[each->group].periods = each;
    if (!find_all_segments(req, series, count)) return NULL;
    warn_of_changes(req, line, &table->groups->names);
    return line;
}
