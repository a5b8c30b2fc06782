#include "api/groups/by_time.h"

#include <stdlib.h>

#include "api/frame/reply_members.h"
#include "api/frame/work.h"
#include "api/groups/comparisons.h"
#include "api/time/time_reply.h"
#include "base/limits.h"

enum { MAX_COMPARISONS_TIMES_PERIODS = 1000000 };

/* The share of a whole comparison's work that goes into the difference and its test. */
#define DIFFERENCE_SHARE 0.5

struct history_point {
    bool is_listed;
    bern_effect difference;
    bern_p_value p_value;
};

static double seconds_for(const request *req, double points) {
    return work_seconds(WORK_STEP, points * DIFFERENCE_SHARE * bern_comparison_work(req->settings.method));
}

/* Too many are refused later, with a message that names the cause. */
double histories_seconds(const request *req, const table_tallies *table, size_t comparisons) {
    double periods = (double)periods_found(table->strata->periods->decoder)->count;
    return fmin(seconds_for(req, (double)comparisons * periods), MAX_WORK_SECONDS / 4.0);
}

static int by_period(const void *place, const void *tally) {
    size_t wanted = *(const size_t *)place, own = ((const period_tally *)tally)->period;
    return (wanted > own) - (wanted < own);
}

static bern_counts counts_in(const timeline *line, size_t group, size_t place) {
    const time_series *series = &line->series[group];
    if (series->period_count == 0) return (bern_counts){0};
    const period_tally *found = bsearch(&place, series->periods, series->period_count, sizeof *found, by_period);
    return found ? found->tally.counts : (bern_counts){0};
}

static uint64_t trials_in(const void *line, size_t group, size_t place) { return counts_in(line, group, place).trials; }

static const char *name_of_period(const void *line, size_t place, arena *memory) {
    return period_phrase(memory, ((const timeline *)line)->periods, place);
}

static bool check_size(request *req, const period_list *periods, size_t count, const char *what, const char *fewer) {
    if (count * periods->count <= MAX_COMPARISONS_TIMES_PERIODS) return true;
    periods_suggest_longer(&req->fault, periods);
    return refuse(&req->fault, PROBLEM_TOO_LARGE, periods->format ? "/period" : "/time",
                  "the %zu %s times the %zu periods come to over %d, the most that a request may have; send %s, or %s",
                  count, what, periods->count, MAX_COMPARISONS_TIMES_PERIODS,
                  periods->format ? "a longer period" : "fewer periods", fewer);
}

bool by_time_work_out(request *req, analysis *study, const table_tallies *table) {
    const period_list *periods = periods_found(table->strata->periods->decoder);
    double seconds = seconds_for(req, (double)(study->comparison_count * periods->count));
    if (!check_size(req, periods, study->comparison_count, "comparisons", "compare fewer groups") ||
        !check_size(req, periods, study->shares ? study->groups->names.count : 0, "groups of allocation",
                    "leave that out") ||
        !request_afford(req, seconds, "send a longer period, compare fewer groups, or send method=wilson"))
        return false;
    study->timeline = timeline_work_out(req, table);
    study->parts = (partition){periods->count, "period", trials_in, name_of_period, study->timeline};
    return study->timeline != NULL;
}

static void add_counts(bern_counts *sum, bern_counts more) {
    sum->successes += more.successes;
    sum->trials += more.trials;
}

/* `of_all` has the counts of all groups in each period. */
static bool follow(request *req, const analysis *study, const comparison *each, const bern_counts *of_all,
                   struct history_point *points) {
    const timeline *line = study->timeline;
    bern_compare_options options = comparison_options(&req->settings, study, each);
    bern_counts group = {0}, baseline = {0};
    for (size_t place = 0; place < line->periods->count; place++) {
        bern_counts own = counts_in(line, each->group, place);
        bern_counts other = each->baseline == NO_NAME ? (bern_counts){of_all[place].successes - own.successes,
                                                                      of_all[place].trials - own.trials}
                                                      : counts_in(line, each->baseline, place);
        add_counts(&group, own);
        add_counts(&baseline, other);
        struct history_point *point = &points[place];
        point->is_listed = group.trials > 0 && baseline.trials > 0 && own.trials + other.trials > 0;
        if (!point->is_listed) continue;
        if (!request_may_go_on(req) ||
            !request_check(req,
                           bern_compare_difference(group, baseline, &options, &point->difference, &point->p_value)))
            return false;
    }
    return true;
}

bool histories_work_out(request *req, analysis *study) {
    const timeline *line = study->timeline;
    size_t periods = line->periods->count;
    bern_counts *of_all = arena_zeroed(req->memory, periods, sizeof *of_all);
    study->histories = arena_alloc(req->memory, study->comparison_count * periods * sizeof *study->histories);
    if (!of_all || !study->histories) return false;
    for (const time_series *series = line->series; series < line->series + line->series_count; series++)
        for (size_t i = 0; i < series->period_count; i++)
            add_counts(&of_all[series->periods[i].period], series->periods[i].tally.counts);
    for (size_t i = 0; i < study->comparison_count; i++)
        if (!follow(req, study, &study->comparisons[i], of_all, &study->histories[i * periods])) return false;
    return true;
}

void history_write(writer *out, const analysis *study, size_t comparison_index, size_t place) {
    const period_list *periods = study->timeline->periods;
    const struct history_point *point = &study->histories[comparison_index * periods->count + place];
    if (!point->is_listed) return;
    write_object(out, NULL);
    write_period(out, "start", periods, place);
    write_object(out, "difference");
    write_number(out, "estimate", point->difference.estimate);
    write_bounds(out, point->difference.bounds);
    write_object_end(out);
    write_p_value(out, point->p_value);
    write_object_end(out);
}
