#include "api/simulate/simulate_include.h"

#include <string.h>

#include "base/number.h"

enum {
    PIECE_BYTES = 60 << 10,
    RUN_OUTCOMES = 4096, /* of a row, printed at a time */
    LONG_ROW = 1 << 20,  /* takes too long to draw between two pieces */
    SCRIBBLED = 32,
    REMEMBERED = 256
};

typedef struct {
    uint64_t successes;
    uint8_t length; /* 0 while unused */
    char text[NUMBER_TEXT_SIZE];
} printed_estimate;

typedef struct {
    uint64_t trials, replicates;
    bern_replay *estimates, *samples; /* each is NULL unless there is more of it to write */
    uint64_t row, column;             /* what comes next */
    uint64_t *rows, rows_held;        /* outcomes as bits: one row, or all of them if they are long */
    printed_estimate printed[REMEMBERED];
} stream;

/* Most experiments have few distinct estimates, so each is printed once and then copied, in under half the time. */
static void write_estimate(writer *out, stream *s) {
    uint64_t successes = bern_replay_next(s->estimates);
    printed_estimate *known = &s->printed[successes % REMEMBERED];
    if (known->length == 0 || known->successes != successes) {
        known->successes = successes;
        known->length = (uint8_t)(number_print(known->text, (double)successes / (double)s->trials) - known->text);
    }
    char *at = write_raw(out, NULL, sizeof known->text);
    if (at) write_raw_end(out, (char *)memcpy(at, known->text, sizeof known->text) + known->length);
    s->row++;
}

/* The text of four outcomes, by their bits. */
static const char four_outcomes[16][8] = {
    "0,0,0,0,", "1,0,0,0,", "0,1,0,0,", "1,1,0,0,", "0,0,1,0,", "1,0,1,0,", "0,1,1,0,", "1,1,1,0,",
    "0,0,0,1,", "1,0,0,1,", "0,1,0,1,", "1,1,0,1,", "0,0,1,1,", "1,0,1,1,", "0,1,1,1,", "1,1,1,1,",
};

/* Prints "1,0,1", sixteen outcomes at a step, and so may scribble on SCRIBBLED bytes after them. */
static char *print_outcomes(char *text, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i += 16) {
        uint64_t bits = words[i / 64] >> i % 64;
        for (size_t part = 0; part < 4; part++)
            memcpy(text + 2 * i + 8 * part, four_outcomes[bits >> 4 * part & 15], sizeof *four_outcomes);
    }
    return text + 2 * count - 1;
}

static size_t words_per_row(const stream *s) { return (s->trials + 63) / 64; }

static void draw_rows(stream *s) {
    for (uint64_t i = 0; i < s->rows_held; i++) bern_replay_next_sample(s->samples, s->rows + i * words_per_row(s));
}

static void write_run_of_outcomes(writer *out, stream *s) {
    if (s->column == 0) write_array(out, NULL);
    const uint64_t *row = s->rows + (s->rows_held > 1 ? s->row * words_per_row(s) : 0);
    size_t count = s->trials - s->column < RUN_OUTCOMES ? s->trials - s->column : RUN_OUTCOMES;
    char *at = write_raw(out, NULL, 2 * count + SCRIBBLED);
    if (at) write_raw_end(out, print_outcomes(at, row + s->column / 64, count));
    s->column += count;
    if (s->column < s->trials) return;
    write_array_end(out);
    s->column = 0;
    if (++s->row < s->replicates && s->rows_held == 1) draw_rows(s);
}

/* A short row goes in one piece, where the writer's brackets would cost more than its outcomes. */
static void write_short_row(writer *out, stream *s) {
    char *at = write_raw(out, NULL, 2 * s->trials + strlen("[]") + SCRIBBLED);
    if (!at) return;
    *at = '[';
    at = print_outcomes(at + 1, s->rows, s->trials);
    *at = ']';
    write_raw_end(out, at + 1);
    if (++s->row < s->replicates) bern_replay_next_sample(s->samples, s->rows);
}

/* Writes some more of the array `key`, and returns whether that was the end of it. */
static inline bool write_part(request *req, const char *key, void write_next(writer *, stream *)) {
    stream *s = req->stream;
    writer *out = &req->out;
    if (s->row == 0 && s->column == 0) write_array(out, key);
    do write_next(out, s);
    while (s->row < s->replicates && out->length < PIECE_BYTES && !arena_exhausted(req->memory));
    if (s->row < s->replicates) return false;
    write_array_end(out);
    s->row = 0;
    return true;
}

static bool write_samples(request *req) {
    const stream *s = req->stream;
    if (s->trials <= RUN_OUTCOMES && !req->out.pretty) return write_part(req, "samples", write_short_row);
    return write_part(req, "samples", write_run_of_outcomes);
}

static bool write_more(request *req) {
    stream *s = req->stream;
    if (s->estimates && write_part(req, "estimates", write_estimate)) s->estimates = NULL;
    if (s->samples && !s->estimates && write_samples(req)) s->samples = NULL;
    return s->estimates || s->samples;
}

static bool start_replay(request *req, const bern_experiment *experiment, const bern_simulation *result,
                         bern_replay **out) {
    *out = arena_alloc(req->memory, bern_replay_size(experiment, result));
    return *out && request_check(req, bern_replay_start(*out, experiment, result, req->stop));
}

bool include_replicates(request *req, const bern_experiment *experiment, const bern_simulation *result) {
    stream *s = arena_zeroed(req->memory, 1, sizeof *s);
    if (!s) return false;
    req->stream = s;
    s->trials = experiment->trials;
    s->replicates = experiment->replicates;
    if (req->settings.include & INCLUDE_ESTIMATES && !start_replay(req, experiment, result, &s->estimates))
        return false;
    if (req->settings.include & INCLUDE_SAMPLES) {
        s->rows_held = s->trials < LONG_ROW ? 1 : s->replicates;
        s->rows = arena_alloc(req->memory, s->rows_held * words_per_row(s) * sizeof *s->rows);
        if (!s->rows || !start_replay(req, experiment, result, &s->samples)) return false;
        draw_rows(s);
    }
    if (write_more(req)) req->write_more = write_more;
    return true;
}
