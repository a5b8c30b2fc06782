#include "api/regression/predictions.h"

#include "api/frame/reply_members.h"
#include "api/regression/logistic_reply.h"

typedef struct {
    const bern_prediction *next;
    const bool *left_out;
    size_t written, rows;
} prediction_stream;

static bool write_more_predictions(request *req) {
    enum { ROWS_A_PIECE = 512 };
    static const bern_prediction unknown = {NAN, {NAN, NAN}, NAN};
    prediction_stream *stream = req->stream;
    writer *out = &req->out;
    for (size_t end = stream->written + ROWS_A_PIECE; stream->written < stream->rows; stream->written++) {
        if (stream->written == end) return true;
        const bern_prediction *prediction = stream->left_out[stream->written] ? &unknown : stream->next++;
        write_object(out, NULL);
        write_number(out, "p_hat", prediction->p_hat);
        write_df(req, prediction->df);
        write_bounds(out, prediction->interval);
        write_object_end(out);
    }
    write_array_end(out);
    return false;
}

bool write_predictions(request *req, const regression *model, const bern_logistic_result *fit, const new_rows *rows) {
    bern_new_rows data = {.rows = rows->rows_used, .offsets = rows->offsets};
    bern_prediction *made = arena_alloc(req->memory, data.rows * sizeof *made);
    prediction_stream *stream = arena_alloc(req->memory, sizeof *stream);
    if (!made || !stream || !model_rows(req->memory, model, rows->features, &data)) return false;
    if (data.rows > 0 && !request_check(req, bern_logistic_predict_rows(fit, &data, req->stop, made))) return false;
    if (rows->rows_used < rows->rows) warn(&req->warnings, WARNING_MISSING_VALUES);
    *stream = (prediction_stream){.next = made, .left_out = rows->left_out, .rows = rows->rows};
    req->stream = stream;
    write_array(&req->out, "predictions");
    if (write_more_predictions(req)) req->write_more = write_more_predictions;
    return true;
}
