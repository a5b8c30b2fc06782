/* /fit: its forms, and the answer for one sample. */
#include "api/groups/groups.h"
#include "api/regression/logistic.h"
#include "api/sample/fit_reply.h"
#include "api/sample/sample_input.h"
#include "api/time/time_reply.h"

static bool answer(request *req) {
    sample data;
    if (!request_sample(req, &data) || !fit_write_settings(req)) return false;
    if (!is_given(req, FIELD(TIME))) return fit_write_sample(req, &data, &req->warnings);
    const timeline *line = timeline_work_out(req, table_tallies_of(req));
    if (!line) return false;
    time_write_settings(&req->out, line->periods);
    return fit_write_sample(req, &data, &req->warnings) && series_reply(req, line);
}

static double seconds(const request *req) {
    return sample_seconds(req) + (is_given(req, FIELD(TIME)) ? timeline_seconds(table_tallies_of(req)) : 0);
}

static const form one_sample_form = {
    .description = "the fit of one sample",
    .allowed = SAMPLE_FIELDS | INTERVAL_FIELDS | TIME_FIELDS,
    .estimate_seconds = seconds,
    .answer = answer,
};

const endpoint fit_endpoint = {"/fit", .forms = (const form *const[]){&groups_form, &group_by_form, &pairs_form,
                                                                      &one_sample_form, &logistic_fit_form, NULL}};
