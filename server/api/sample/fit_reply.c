#include "api/sample/fit_reply.h"

#include <math.h>

#include "api/frame/fields.h"
#include "api/frame/reply_members.h"
#include "bernoulli/diagnostics.h"
#include "bernoulli/estimate.h"
#include "bernoulli/interval.h"

static bool write_wald(request *req, bern_counts counts, warnings *raised) {
    writer *out = &req->out;
    bern_wald wald;
    if (!request_check(req, bern_wald_of(counts, req->settings.level, req->settings.alternative, &wald))) return false;
    if (isnan(wald.coverage)) {
        write_null(out, "wald");
        return true;
    }
    if (wald.unreliable) warn(raised, WARNING_WALD_UNRELIABLE);
    write_object(out, "wald");
    write_bounds(out, wald.bounds);
    write_bool(out, "clipped", wald.clipped);
    write_number(out, "coverage", wald.coverage);
    write_object_end(out);
    return true;
}

static bool write_interval(request *req, bern_counts counts) {
    const settings *asked = &req->settings;
    bern_bounds bounds;
    if (!request_check(req, bern_interval(asked->method, counts, asked->level, asked->alternative, &bounds)))
        return false;
    write_object(&req->out, "interval");
    write_text(&req->out, "method", bern_method_name(asked->method));
    write_bounds(&req->out, bounds);
    write_object_end(&req->out);
    return true;
}

static bool write_test(request *req, bern_counts counts) {
    const settings *asked = &req->settings;
    writer *out = &req->out;
    bern_test test;
    if (!request_check(req, bern_test_of(asked->method, counts, asked->p0, asked->alternative, &test))) return false;
    write_object(out, "test");
    write_number(out, "p0", asked->p0);
    write_p_value(out, test.p_value);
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

bool fit_write_sample(request *req, const sample *data, warnings *raised) {
    writer *out = &req->out;
    bern_counts counts = data->tally.counts;
    bern_estimate estimate;
    if (!request_check(req, bern_estimate_of(counts, &estimate))) return false;
    write_sample_size(out, data, raised);
    write_number(out, "p_hat", estimate.p_hat);
    write_number(out, "std_error", estimate.std_error);
    write_number(out, "log_likelihood", estimate.log_likelihood);
    if (!write_wald(req, counts, raised) || !write_interval(req, counts)) return false;
    if (is_given(req, FIELD(P0)) && !write_test(req, counts)) return false;
    write_diagnostics(out, data, &estimate, raised);
    return true;
}

bool fit_write_settings(request *req) {
    const settings *asked = &req->settings;
    if (asked->alternative != BERN_TWO_SIDED && asked->level <= 0.5)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/level",
                      "level is %g; for one side it must be above 0.5, such as 0.95", asked->level);
    write_text(&req->out, "model", "bernoulli");
    write_number(&req->out, "level", asked->level);
    write_text(&req->out, "alternative", fields[FIELD_ALTERNATIVE].choice(asked->alternative));
    return true;
}
