#include "api/groups/comparison_reply.h"

#include "api/frame/reply_members.h"
#include "api/groups/by_strata.h"
#include "api/groups/by_time.h"
#include "api/groups/posteriors.h"

/* `std_error` may be NULL. */
static void write_effect(writer *out, const char *key, bern_effect effect, const double *std_error) {
    if (isnan(effect.bounds.lower)) {
        write_null(out, key);
        return;
    }
    write_object(out, key);
    write_number(out, "estimate", effect.estimate);
    if (std_error) write_number(out, "std_error", *std_error);
    write_bounds(out, effect.bounds);
    write_object_end(out);
}

static void write_pairs(writer *out, bern_pairs pairs) {
    write_object(out, "pairs");
    write_count(out, "both", pairs.both);
    write_count(out, "first_only", pairs.first_only);
    write_count(out, "second_only", pairs.second_only);
    write_count(out, "neither", pairs.neither);
    write_object_end(out);
}

static void write_range(writer *out, const char *key, bern_bounds bounds) {
    write_object(out, key);
    write_bounds(out, bounds);
    write_object_end(out);
}

static void write_posterior(writer *out, const bern_posterior_comparison *posterior) {
    write_object(out, "posterior");
    write_number(out, "probability_greater", posterior->probability_greater);
    write_number(out, "expected_loss", posterior->expected_loss);
    write_range(out, "difference", posterior->difference);
    write_range(out, "ratio", posterior->ratio);
    write_object_end(out);
}

static void write_effects(writer *out, const bern_comparison *effects, const double *std_error) {
    write_effect(out, "difference", effects->difference, std_error);
    write_effect(out, "ratio", effects->ratio, NULL);
    write_effect(out, "odds_ratio", effects->odds_ratio, NULL);
    write_p_value(out, effects->p_value);
}

static void write_exact(writer *out, bern_p_value exact) {
    write_number(out, "p_value_exact", exact.value);
    write_number(out, "log_p_value_exact", exact.log);
}

static void write_pass_at(writer *out, const count_list *ks, const pass_at_findings *found) {
    write_array(out, "pass_at");
    for (size_t i = 0; i < ks->count; i++) {
        write_object(out, NULL);
        write_count(out, "k", ks->items[i]);
        write_effect(out, "difference", found[i].difference, &found[i].std_error);
        write_p_value(out, found[i].p_value);
        write_object_end(out);
    }
    write_array_end(out);
}

void write_chi_squared(writer *out, const char *key, const bern_homogeneity *test) {
    if (!test || isnan(test->statistic)) {
        write_null(out, key);
        return;
    }
    write_object(out, key);
    write_number(out, "statistic", test->statistic);
    write_number(out, "df", test->df);
    write_p_value(out, test->p_value);
    write_object_end(out);
}

static const char *method_of(const settings *asked, const comparison *each) {
    if (each->kind == COMPARED_POOLED) return "mantel-haenszel";
    return bern_comparison_name(asked->method, each->kind == COMPARED_PAIRED);
}

void write_baseline(writer *out, const analysis *study, size_t baseline) {
    if (baseline == NO_NAME)
        write_null(out, "baseline");
    else
        write_text(out, "baseline", name_of(study, baseline));
}

/* All members but `strata`. */
static void write_members(request *req, const analysis *study, size_t index) {
    writer *out = &req->out;
    const comparison *each = &study->comparisons[index];
    write_text(out, "group", name_of(study, each->group));
    write_baseline(out, study, each->baseline);
    write_text(out, "method", method_of(&req->settings, each));
    bool has_units = study->units && each->baseline != NO_NAME;
    if (has_units) write_count(out, "shared_clusters", each->shared_units);
    if (each->kind == COMPARED_PAIRED) write_pairs(out, each->pairs);
    write_effects(out, &each->found.effects, has_units || study->strata ? &each->std_error : NULL);
    write_adjusted_p_values(out, study->holm[index], study->fdr[index]);
    write_exact(out, each->found.exact);
    if (has_comparison_posteriors(req)) write_posterior(out, &each->found.posterior);
    if (each->pass_at) write_pass_at(out, &req->settings.pass_at, each->pass_at);
    if (!each->pooled) return;
    write_number(out, "p_value_cmh", each->pooled->cmh.value);
    write_number(out, "log_p_value_cmh", each->pooled->cmh.log);
    write_count(out, "trials", each->pooled->trials);
    write_chi_squared(out, "heterogeneity", &each->pooled->heterogeneity);
}

static void write_counts(writer *out, const char *key, bern_counts counts) {
    write_object(out, key);
    write_count(out, "successes", counts.successes);
    write_count(out, "trials", counts.trials);
    write_object_end(out);
}

static void write_stratum(request *req, const analysis *study, const comparison *whole, size_t stratum) {
    writer *out = &req->out;
    const key_reader *keys = &study->strata->keys;
    bern_stratum table = stratum_table(study, whole, stratum);
    struct stratum_findings found = stratum_findings_of(study, table);
    size_t width = keys->columns.count;
    write_object(out, NULL);
    write_text(out, "name", keys->names.names[stratum]);
    write_labels(out, key_labels(keys) + stratum * width, width);
    write_counts(out, "group", table.group);
    write_counts(out, "baseline", table.baseline);
    write_text(out, "method", bern_comparison_name(req->settings.method, false));
    write_effects(out, &found.effects, NULL);
    write_exact(out, found.exact);
    write_object_end(out);
}

void write_labels(writer *out, const char *const *labels, size_t count) {
    if (count < 2) return;
    write_array(out, "labels");
    for (size_t i = 0; i < count; i++) write_text(out, NULL, labels[i]);
    write_array_end(out);
}

static size_t parts_of_one(const analysis *study) {
    if (study->timeline) return study->timeline->periods->count;
    return study->strata ? stratum_count(study) : 1;
}

size_t comparison_parts(const analysis *study) { return study->comparison_count * parts_of_one(study); }

void comparison_write_part(request *req, const analysis *study, size_t part) {
    writer *out = &req->out;
    size_t parts = parts_of_one(study), index = part / parts, item = part % parts;
    bool has_list = study->strata || study->timeline;
    if (item == 0) {
        write_object(out, NULL);
        write_members(req, study, index);
        if (has_list) write_array(out, study->strata ? "strata" : "periods");
    }
    if (study->strata) write_stratum(req, study, &study->comparisons[index], item);
    if (study->timeline) history_write(out, study, index, item);
    if (item == parts - 1) {
        if (has_list) write_array_end(out);
        write_object_end(out);
    }
}
