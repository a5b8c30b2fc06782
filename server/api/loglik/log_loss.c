#include "api/loglik/log_loss.h"

#include "api/data/spec.h"
#include "api/frame/reply_members.h"
#include "api/frame/work.h"
#include "api/sample/sample_input.h"
#include "table/numbers.h"

typedef struct {
    table_source source;
    table_spec spec;
    table_column *column;
    double *values;
    size_t count;
} probabilities;

static bool take(row_sink *sink, const row_block *block) {
    static const number_rule rule = {
        0, 1, .remedy = "a probability is a number from 0 to 1: the predicted chance that the sample is 1"};
    probabilities *self = (probabilities *)sink;
    row_batch batch;
    batch_start(&batch, block, self->count);
    column_read_numbers(self->column, &batch, &rule, self->values + self->count, NULL);
    self->count += batch.count;
    if (batch.refused && column_cells(self->column, &batch)[batch.count].form == CELL_ARRAY)
        return column_refuse(self->column, &batch, batch.count, PROBLEM_INVALID_VALUE,
                             "is an array; give one number a sample, the chance that it is 1: of scikit-learn's "
                             "predict_proba, that is [:, 1]");
    return !batch.refused;
}

static bool read_probabilities(request *req, probabilities *self) {
    spec_from(&req->settings, req->memory, &self->spec);
    if (!source_start(&self->source, req->memory, &req->fault, &self->spec, "probabilities")) return false;
    self->source.sink.take = take;
    self->column = column_new(&self->source, source_want(&self->source, "x1"), NULL, NULL);
    self->values = arena_alloc(req->memory, held_table_size(req->bulk.probabilities).rows * sizeof *self->values);
    self->count = 0;
    return self->column && self->values && table_replay(req, req->bulk.probabilities, &self->source.sink);
}

static bool answer(request *req) {
    probabilities given;
    sample listed;
    bern_scores scores;
    if (!request_sample(req, &listed) || !table_fits_samples(req, req->bulk.probabilities, "probabilities") ||
        !read_probabilities(req, &given) ||
        !request_check(req, bern_score_probabilities(listed.ones, listed.gaps, given.values, given.count, &scores)))
        return false;
    if (scores.trials == 0)
        return refuse(&req->fault, PROBLEM_NO_DATA, "/probabilities",
                      "no sample has both an outcome and a probability; at least one is needed");
    sample scored = {.tally.counts = {(uint64_t)scores.successes, (uint64_t)scores.trials},
                     .missing = given.count - (uint64_t)scores.trials};
    write_text(&req->out, "model", "bernoulli");
    write_sample_size(&req->out, &scored, &req->warnings);
    write_scores(&req->out, &scores);
    return true;
}

static double estimate_seconds(const request *req) {
    return work_seconds(WORK_HELD_CELL, (double)held_table_size(req->bulk.probabilities).rows);
}

const form log_loss_form = {
    .description = "the log-loss of probabilities",
    .chosen_by = FIELD(PROBABILITIES),
    .allowed = FIELD(MODEL),
    .required = FIELD(SAMPLES),
    .estimate_seconds = estimate_seconds,
    .answer = answer,
};
