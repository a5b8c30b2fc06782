#include "formats/json/sample_builder.h"

#include <string.h>

#include "base/bits.h"

void sample_begin(sample_builder *builder, arena *memory, sample *result, uint64_t *keepable) {
    *builder = (sample_builder){.memory = memory, .result = result, .keepable = keepable, .keeping = true};
    *result = (sample){.listed = true};
}

/* Makes room for `count` bits after the first `length`, of which those never written are 0. */
static bool make_room(arena *memory, bit_buffer *bits, size_t length, size_t count) {
    uint64_t *words = arena_reserve(memory, bits->words, &bits->capacity, (length + count) / 64 + 2, sizeof *words);
    if (!words) return false;
    memset(words + bits->written, 0, (length / 64 + 1 - bits->written) * sizeof *words);
    bits->words = words;
    bits->written = (length + count) / 64 + 1;
    return true;
}

static bool append(arena *memory, bit_buffer *bits, size_t length, const uint64_t *more, size_t count) {
    if (!make_room(memory, bits, length, count)) return false;
    bits_append_all(bits->words, length, more, count);
    return true;
}

static bool keep(sample_builder *builder, const uint64_t *ones, const uint64_t *gaps, size_t count) {
    size_t length = sample_length(builder->result);
    if (count <= *builder->keepable) {
        *builder->keepable -= count;
        return append(builder->memory, &builder->ones, length, ones, count) &&
               (!gaps || append(builder->memory, &builder->gaps, length, gaps, count));
    }
    arena_release(builder->memory, builder->ones.words);
    arena_release(builder->memory, builder->gaps.words);
    builder->ones.words = builder->gaps.words = NULL;
    builder->keeping = false;
    return true;
}

/* A missing value takes no position, so a word that has some is closed up first. */
static void tally(sample *result, const uint64_t *ones, const uint64_t *gaps, size_t count) {
    size_t tallied = 0;
    for (size_t at = 0; gaps && at < count; at += 64) {
        if (gaps[at / 64] == 0) continue;
        bern_tally_add(&result->tally, ones + tallied / 64, at - tallied);
        tallied = count - at < 64 ? count : at + 64;
        uint64_t present = bits_select(ones[at / 64], ~gaps[at / 64]);
        unsigned missing = bit_count(gaps[at / 64]);
        bern_tally_add(&result->tally, &present, tallied - at - missing);
        result->missing += missing;
    }
    bern_tally_add(&result->tally, ones + tallied / 64, count - tallied);
}

/* `gaps` is NULL where there are none. */
static bool add_words(sample_builder *builder, const uint64_t *ones, const uint64_t *gaps, size_t count) {
    if (builder->keeping && !keep(builder, ones, gaps, count)) return false;
    tally(builder->result, ones, gaps, count);
    return true;
}

static __attribute__((noinline)) bool flush(sample_builder *builder) {
    const uint64_t *gaps = builder->pending_gaps ? &builder->pending_gaps : NULL;
    if (!add_words(builder, &builder->pending_ones, gaps, builder->pending)) return false;
    builder->pending_ones = builder->pending_gaps = builder->pending = 0;
    return true;
}

bool sample_add(sample_builder *builder, outcome value) {
    builder->pending_ones |= (uint64_t)(value == OUTCOME_ONE) << builder->pending;
    if (value == OUTCOME_MISSING) builder->pending_gaps |= UINT64_C(1) << builder->pending;
    return ++builder->pending < 64 || flush(builder);
}

bool sample_add_batch(sample_builder *builder, const outcome_batch *batch) {
    return (builder->pending == 0 || flush(builder)) &&
           add_words(builder, batch->ones, batch->may_have_gaps ? batch->gaps : NULL, batch->count);
}

bool sample_end(sample_builder *builder) {
    if (!flush(builder)) return false;
    if (builder->keeping && !make_room(builder->memory, &builder->gaps, sample_added(builder), 0)) return false;
    builder->result->ones = builder->ones.words;
    builder->result->gaps = builder->gaps.words;
    builder->result->ordered = !builder->result->rows.unordered;
    return true;
}

void sample_retally(sample *listed, const uint64_t *gaps) {
    size_t length = sample_length(listed);
    listed->tally = (bern_tally){0};
    listed->missing = 0;
    tally(listed, listed->ones, gaps, length);
}
