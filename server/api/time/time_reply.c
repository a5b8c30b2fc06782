#include "api/time/time_reply.h"

#include <stdlib.h>

#include "api/frame/reply_members.h"

void time_write_settings(writer *out, const period_list *periods) {
    if (!periods->format) {
        write_null(out, "period");
        write_null(out, "time_format");
        write_null(out, "utc_offset");
        return;
    }
    int minutes = abs(periods->utc_offset) / MINUTE_SECONDS;
    write_text(out, "period", period_name(periods->unit));
    write_text(out, "time_format", periods->format);
    write_text(out, "utc_offset",
               phrase(out->memory, "%c%02d:%02d", periods->utc_offset < 0 ? '-' : '+', minutes / 60, minutes % 60));
}

void write_period(writer *out, const char *key, const period_list *periods, size_t place) {
    if (periods->format)
        write_text(out, key, period_text(periods->unit, (int64_t)periods->starts[place]).text);
    else
        write_number(out, key, periods->starts[place]);
}

static void write_rate(writer *out, bern_counts counts, bern_bounds bounds) {
    write_count(out, "trials", counts.trials);
    write_count(out, "successes", counts.successes);
    write_number(out, "p_hat", (double)counts.successes / (double)counts.trials);
    write_bounds(out, bounds);
}

static void write_segment(writer *out, const period_list *periods, const segment *each) {
    write_object(out, NULL);
    write_period(out, "start", periods, each->first);
    write_period(out, "end", periods, each->last);
    write_rate(out, each->counts, each->bounds);
    write_object_end(out);
}

static bool write_one_period(request *req, const period_list *periods, const period_tally *each) {
    const settings *asked = &req->settings;
    bern_bounds bounds;
    if (!request_check(req,
                       bern_interval(asked->method, each->tally.counts, asked->level, asked->alternative, &bounds)))
        return false;
    write_object(&req->out, NULL);
    write_period(&req->out, "start", periods, each->period);
    write_rate(&req->out, each->tally.counts, bounds);
    write_object_end(&req->out);
    return true;
}

bool series_write_more(request *req, const timeline *line, size_t sample_index, size_t *written) {
    const time_series *series = &line->series[sample_index];
    size_t segments = series->segment_count;
    writer *out = &req->out;
    if (*written == 0) {
        write_number(out, "period_correlation", series->correlation);
        write_array(out, "segments");
    }
    for (size_t item = *written, first = item;; item++) {
        if (item > first && out->length >= FULL_PIECE) {
            *written = item;
            return true;
        }
        if (item == segments) {
            write_array_end(out);
            write_array(out, "periods");
        }
        if (item == segments + series->period_count) break;
        if (item < segments)
            write_segment(out, line->periods, &series->segments[item]);
        else if (!write_one_period(req, line->periods, &series->periods[item - segments]))
            return false;
    }
    write_array_end(out);
    *written = 0;
    return false;
}

typedef struct {
    const timeline *line;
    size_t written;
} progress;

static bool write_piece(request *req) {
    progress *done = req->stream;
    return series_write_more(req, done->line, 0, &done->written);
}

bool series_reply(request *req, const timeline *line) {
    progress *done = arena_alloc(req->memory, sizeof *done);
    if (!done) return false;
    *done = (progress){.line = line};
    req->stream = done;
    if (write_piece(req)) req->write_more = write_piece;
    return req->fault.code == PROBLEM_NONE;
}
