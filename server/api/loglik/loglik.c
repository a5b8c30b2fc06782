/* /loglik: its forms, and the likelihood of one sample at some points. */
#include "api/frame/reply_members.h"
#include "api/frame/work.h"
#include "api/loglik/log_loss.h"
#include "api/regression/logistic.h"
#include "api/sample/sample_input.h"
#include "base/limits.h"
#include "bernoulli/likelihood.h"

enum { DEFAULT_POINTS = 201 };

static uint64_t point_count(const request *req) {
    if (is_given(req, FIELD(P))) return req->settings.p.count;
    return is_given(req, FIELD(GRID)) ? req->settings.grid.points : DEFAULT_POINTS;
}

static bool check_points(request *req) {
    const grid_setting *grid = &req->settings.grid;
    if (!is_given(req, FIELD(GRID)))
        return point_count(req) > 0 ||
               refuse(&req->fault, PROBLEM_INVALID_VALUE, "/p", "p is empty; give at least one number from 0 to 1");
    if (grid->points > MAX_POINTS)
        return refuse(&req->fault, PROBLEM_TOO_LARGE, "/grid/points", "a grid may have %d points", MAX_POINTS);
    if (grid->points < (grid->from == grid->to ? 1 : 2))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/grid/points",
                      "grid.points must be at least 2, for both ends; for one point give p");
    return grid->from <= grid->to || refuse(&req->fault, PROBLEM_INVALID_VALUE, "/grid/from",
                                            "grid.from is above grid.to; the grid must run upwards");
}

static void write_point(writer *out, const bern_point *point) {
    write_object(out, NULL);
    write_number(out, "p", point->p);
    write_number(out, "log_likelihood", point->log_likelihood);
    write_number(out, "likelihood", point->likelihood);
    write_number(out, "relative_likelihood", point->relative_likelihood);
    write_number(out, "score", point->score);
    write_number(out, "second_derivative", point->second_derivative);
    write_number(out, "cross_entropy", point->cross_entropy);
    write_number(out, "log_binomial", point->log_binomial);
    write_object_end(out);
}

static bool write_points(request *req, const bern_likelihood *likelihood) {
    const settings *asked = &req->settings;
    bern_bounds range = {asked->grid.from, asked->grid.to};
    if (!is_given(req, FIELD(P) | FIELD(GRID))) range = bern_likelihood_range(likelihood);
    size_t count = point_count(req);
    write_array(&req->out, "points");
    for (size_t i = 0; i < count; i++) {
        double p = asked->p.items ? asked->p.items[i] : bern_grid_point(range.lower, range.upper, count, i);
        bern_point point;
        if (!request_check(req, bern_likelihood_at(likelihood, p, &point))) return false;
        write_point(&req->out, &point);
    }
    write_array_end(&req->out);
    return true;
}

static bool answer(request *req) {
    sample data;
    bern_likelihood likelihood;
    if (!request_sample(req, &data) || !check_points(req)) return false;
    if (!request_check(req, bern_likelihood_of(data.tally.counts, &likelihood))) return false;
    write_text(&req->out, "model", "bernoulli");
    write_sample_size(&req->out, &data, &req->warnings);
    write_number(&req->out, "p_hat", likelihood.p_hat);
    write_number(&req->out, "max_log_likelihood", likelihood.max_log_likelihood);
    return write_points(req, &likelihood);
}

static double estimate_seconds(const request *req) {
    const double numbers_a_point = 8;
    uint64_t count = point_count(req);
    return count > MAX_POINTS ? 0 : sample_seconds(req) + work_seconds(WORK_NUMBER, numbers_a_point * (double)count);
}

static const form points_form = {
    .description = "the likelihood of one sample",
    .allowed = SAMPLE_FIELDS | FIELD(MODEL) | FIELD(P) | FIELD(GRID),
    .estimate_seconds = estimate_seconds,
    .answer = answer,
};

const endpoint loglik_endpoint = {
    "/loglik", .forms = (const form *const[]){&log_loss_form, &points_form, &logistic_loglik_form, NULL}};
