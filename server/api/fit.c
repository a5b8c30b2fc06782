/* /fit: its forms, and the answer for one sample. */
#include "api/groups/groups.h"
#include "api/regression/logistic.h"
#include "api/sample/fit_reply.h"
#include "api/sample/sample_input.h"

static bool answer(request *req) {
    sample data;
    return request_sample(req, &data) && fit_write_settings(req) && fit_write_sample(req, &data, &req->warnings);
}

static const form one_sample_form = {
    .description = "the fit of one sample",
    .allowed = SAMPLE_FIELDS | INTERVAL_FIELDS,
    .estimate_seconds = sample_seconds,
    .answer = answer,
};

const endpoint fit_endpoint = {"/fit", .forms = (const form *const[]){&groups_form, &group_by_form, &pairs_form,
                                                                      &one_sample_form, &logistic_fit_form, NULL}};
