#include "api/loglik/log_loss.h"

#include "api/frame/reply_members.h"
#include "api/sample/sample_input.h"
#include "api/table/outcomes.h"

static bool read_probabilities(const table *given) {
    static const char remedy[] = "a probability is a number from 0 to 1: the predicted chance that the sample is 1";
    table_column *column = given->columns;
    if (column->flaw == FLAW_ARRAY)
        return table_refuse_cell(given, column, column->flaw_row, PROBLEM_INVALID_VALUE,
                                 "is an array; give one number a sample, the chance that it is 1: of scikit-learn's "
                                 "predict_proba, that is [:, 1]");
    if (!column_check(given, column) || !column_read_numbers(given, column, false, remedy)) return false;
    for (size_t i = 0; i < column->count; i++)
        if (column->cells[i] < 0 || column->cells[i] > 1) return column_refuse(given, column, i, remedy);
    return true;
}

static bool answer(request *req) {
    const table *given = req->bulk.probabilities;
    sample listed;
    bern_scores scores;
    if (!request_sample(req, &listed) || !samples_check_beside(req, given) || !read_probabilities(given) ||
        !request_check(req,
                       bern_score_probabilities(listed.ones, listed.gaps, given->columns->cells, given->rows, &scores)))
        return false;
    if (scores.trials == 0)
        return refuse(&req->fault, PROBLEM_NO_DATA, "/probabilities",
                      "no sample has both an outcome and a probability; at least one is needed");
    sample scored = {.tally.counts = {(uint64_t)scores.successes, (uint64_t)scores.trials},
                     .missing = given->rows - (uint64_t)scores.trials};
    write_text(&req->out, "model", "bernoulli");
    write_sample_size(&req->out, &scored, &req->warnings);
    write_scores(&req->out, &scores);
    return true;
}

static double estimate_seconds(const request *req) {
    const double seconds_per_row = 5e-9;
    return (double)req->bulk.probabilities->rows * seconds_per_row;
}

const form log_loss_form = {
    .description = "the log-loss of probabilities",
    .chosen_by = FIELD(PROBABILITIES),
    .allowed = FIELD(MODEL),
    .required = FIELD(SAMPLES),
    .estimate_seconds = estimate_seconds,
    .answer = answer,
};
