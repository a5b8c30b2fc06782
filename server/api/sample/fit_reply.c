#include "api/sample/fit_reply.h"

#include <math.h>

#include "api/clusters/unit_fits.h"
#include "api/frame/fields.h"
#include "api/frame/reply_members.h"
#include "base/sizes.h"
#include "bernoulli/diagnostics.h"
#include "bernoulli/estimate.h"
#include "bernoulli/interval.h"

/* Where Wald's is not the interval to report, only a gross failure is worth a warning, and only for one sample. */
static bool warns_of_wald(const settings *asked, const bern_wald *wald, bool is_alone) {
    if (asked->method == BERN_WALD) return wald->unreliable;
    return is_alone && 1 - wald->coverage > 2 * (1 - asked->level);
}

static bool find_wald(request *req, const sample *data, bern_wald *wald) {
    const settings *asked = &req->settings;
    return request_check(req, data->clusters
                                  ? bern_clustered_wald(data->clusters, asked->level, asked->alternative, wald)
                                  : bern_wald_of(data->tally.counts, asked->level, asked->alternative, wald));
}

static bool write_wald(request *req, const sample *data, bool is_alone, warnings *raised) {
    const settings *asked = &req->settings;
    writer *out = &req->out;
    bern_wald wald;
    if (!find_wald(req, data, &wald)) return false;
    if (isnan(wald.bounds.lower)) {
        write_null(out, "wald");
        return true;
    }
    if (warns_of_wald(asked, &wald, is_alone)) warn(raised, WARNING_WALD_UNRELIABLE);
    write_object(out, "wald");
    write_bounds(out, wald.bounds);
    write_bool(out, "clipped", wald.clipped);
    write_number(out, "coverage", wald.coverage);
    write_object_end(out);
    return true;
}

static bool write_interval(request *req, const sample *data, const among_groups *context) {
    const settings *asked = &req->settings;
    bern_bounds bounds;
    if (!sample_interval(req, data, context ? &context->intervals : NULL, &bounds)) return false;
    write_object(&req->out, "interval");
    write_text(&req->out, "method", bern_method_name(asked->method));
    write_bounds(&req->out, bounds);
    write_object_end(&req->out);
    return true;
}

bool fit_test(request *req, const sample *data, bern_test *test) {
    const settings *asked = &req->settings;
    bern_status status = is_clustered(data)
                             ? bern_clustered_test(asked->method, data->clusters, asked->p0, asked->alternative, test)
                             : bern_test_of(asked->method, data->tally.counts, asked->p0, asked->alternative, test);
    return request_check(req, status);
}

static bool write_test(request *req, const sample *data, const among_groups *context) {
    writer *out = &req->out;
    bern_test test;
    if (context)
        test = context->test->own;
    else if (!fit_test(req, data, &test))
        return false;
    write_object(out, "test");
    write_number(out, "p0", req->settings.p0);
    write_p_value(out, test.p_value);
    if (context) write_adjusted_p_values(out, context->test->holm, context->test->fdr);
    if (!isnan(test.minlike.value)) {
        write_number(out, "p_value_minlike", test.minlike.value);
        write_number(out, "log_p_value_minlike", test.minlike.log);
    }
    write_object_end(out);
    return true;
}

static void write_order_checks(writer *out, const sample *data, warnings *raised) {
    bern_runs runs;
    bern_drift drift;
    if (!data->ordered || bern_runs_of(&data->tally, &runs) != BERN_OK ||
        bern_drift_of(&data->tally, &drift) != BERN_OK) {
        write_null(out, "runs");
        write_null(out, "drift");
        return;
    }
    if (runs.suspect) warn(raised, WARNING_NOT_INDEPENDENT);
    write_object(out, "runs");
    write_count(out, "count", runs.count);
    write_number(out, "expected", runs.expected);
    write_number(out, "z", runs.z);
    write_p_value(out, runs.p_value);
    write_object_end(out);

    if (drift.suspect) warn(raised, WARNING_DRIFT);
    write_object(out, "drift");
    write_number(out, "z", drift.z);
    write_p_value(out, drift.p_value);
    write_object_end(out);
}

static void write_diagnostics(writer *out, const sample *data, const bern_estimate *estimate, warnings *raised) {
    if (estimate->boundary) warn(raised, WARNING_BOUNDARY);
    write_object(out, "diagnostics");
    write_number(out, "score", estimate->score);
    write_number(out, "second_derivative", estimate->second_derivative);
    write_number(out, "information", estimate->information);
    write_number(out, "variance", estimate->variance);
    write_number(out, "cross_entropy", estimate->cross_entropy);
    write_bool(out, "boundary", estimate->boundary);
    write_order_checks(out, data, raised);
    write_object_end(out);
}

static bool write_posterior(request *req, bern_counts counts, const among_groups *context) {
    const settings *asked = &req->settings;
    writer *out = &req->out;
    bern_posterior posterior;
    if (context)
        posterior = context->posterior->posterior;
    else if (!request_check(
                 req, bern_posterior_of(counts, given_prior(asked), asked->level, asked->alternative, &posterior)))
        return false;
    write_object(out, "posterior");
    write_number(out, "alpha", posterior.alpha);
    write_number(out, "beta", posterior.beta);
    write_number(out, "mean", posterior.mean);
    write_bounds(out, posterior.bounds);
    if (context) write_number(out, "probability_best", context->posterior->probability_best);
    write_object_end(out);
    return true;
}

static bool write_empty(request *req, const sample *data, const among_groups *context, warnings *raised) {
    static const char *const left_out_by_brief[] = {"std_error", "log_likelihood", "wald"};
    bool brief = req->settings.brief;
    warn(raised, WARNING_EMPTY_GROUP);
    write_sample_size(&req->out, data, raised);
    write_null(&req->out, "p_hat");
    for (size_t i = 0; i < COUNT_OF(left_out_by_brief) && !brief; i++) write_null(&req->out, left_out_by_brief[i]);
    write_null(&req->out, "interval");
    if (is_given(req, FIELD(P0))) write_null(&req->out, "test");
    unit_fits_write(req, NULL);
    if (is_given(req, FIELD(PRIOR)) && !write_posterior(req, data->tally.counts, context)) return false;
    if (!brief) write_null(&req->out, "diagnostics");
    return true;
}

/* The interval, and the members that a field asked for. */
static bool write_findings(request *req, const sample *data, const among_groups *context) {
    if (!write_interval(req, data, context)) return false;
    if (is_given(req, FIELD(P0)) && !write_test(req, data, context)) return false;
    if (!unit_fits_write(req, data->clusters)) return false;
    return !is_given(req, FIELD(PRIOR)) || write_posterior(req, data->tally.counts, context);
}

/* Where the interval to report is Wald's, the warnings about it stay. */
static bool write_brief(request *req, const sample *data, const among_groups *context, warnings *raised) {
    bern_counts counts = data->tally.counts;
    write_sample_size(&req->out, data, raised);
    write_number(&req->out, "p_hat",
                 data->clusters ? data->clusters->p_hat : (double)counts.successes / (double)counts.trials);
    if (req->settings.method == BERN_WALD) {
        bern_wald wald;
        if (!find_wald(req, data, &wald)) return false;
        if (isnan(wald.bounds.lower))
            warn(raised, WARNING_BOUNDARY);
        else if (wald.unreliable)
            warn(raised, WARNING_WALD_UNRELIABLE);
    }
    return write_findings(req, data, context);
}

bool fit_write_sample(request *req, const sample *data, warnings *raised) {
    return fit_write_group(req, data, NULL, raised);
}

bool fit_write_group(request *req, const sample *data, const among_groups *context, warnings *raised) {
    writer *out = &req->out;
    if (data->tally.counts.trials == 0) return write_empty(req, data, context, raised);
    if (req->settings.brief) return write_brief(req, data, context, raised);
    bern_estimate estimate;
    if (data->clusters)
        estimate = bern_clustered_estimate(data->clusters);
    else if (!request_check(req, bern_estimate_of(data->tally.counts, &estimate)))
        return false;
    write_sample_size(out, data, raised);
    write_number(out, "p_hat", estimate.p_hat);
    write_number(out, "std_error", estimate.std_error);
    write_number(out, "log_likelihood", estimate.log_likelihood);
    if (!write_wald(req, data, !context, raised) || !write_findings(req, data, context)) return false;
    write_diagnostics(out, data, &estimate, raised);
    return true;
}

static bool check_shape(request *req, const char *name, double shape) {
    return (shape >= BERN_MIN_PRIOR && shape <= BERN_MAX_PRIOR) ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_member(req->memory, "/prior", name),
                  "the prior's %s is %g; it must be from %g to %g, such as 1 for a flat prior", name, shape,
                  BERN_MIN_PRIOR, BERN_MAX_PRIOR);
}

static bool check_prior(request *req) {
    prior_setting prior = req->settings.prior;
    return prior.hierarchical || (check_shape(req, "alpha", prior.alpha) && check_shape(req, "beta", prior.beta));
}

bool fit_write_settings(request *req) {
    const settings *asked = &req->settings;
    if (!request_check_level(req)) return false;
    if (is_given(req, FIELD(PRIOR)) && !check_prior(req)) return false;
    write_text(&req->out, "model", "bernoulli");
    write_number(&req->out, "level", asked->level);
    write_text(&req->out, "alternative", fields[FIELD_ALTERNATIVE].choice(asked->alternative));
    return true;
}
