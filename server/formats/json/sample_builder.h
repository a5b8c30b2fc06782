/* Gathers outcomes into a sample: always into its tally, and into its bits as long as the request may keep them. */
#ifndef FORMATS_JSON_SAMPLE_BUILDER_H
#define FORMATS_JSON_SAMPLE_BUILDER_H

#include "formats/json/outcome.h"
#include "formats/rows/sample.h"

typedef struct {
    uint64_t *words;
    size_t written, capacity; /* in words */
} bit_buffer;

typedef struct {
    arena *memory;
    sample *result;
    uint64_t *keepable; /* how many more outcomes the request may keep as bits */
    bool keeping;
    bit_buffer ones, gaps;
    uint64_t pending_ones, pending_gaps; /* single outcomes wait here until they fill a word */
    unsigned pending;
} sample_builder;

/* The elements added so far, the pending ones included. */
static inline uint64_t sample_added(const sample_builder *builder) {
    return sample_length(builder->result) + builder->pending;
}

/* Each of the others returns false when out of memory. */
void sample_begin(sample_builder *builder, arena *memory, sample *result, uint64_t *keepable);
bool sample_add(sample_builder *builder, outcome value);
bool sample_add_batch(sample_builder *builder, const outcome_batch *batch);
bool sample_end(sample_builder *builder);

/* Tallies a sample that has its bits anew, with these `gaps`, which must include its own, as its missing values. */
void sample_retally(sample *listed, const uint64_t *gaps);

#endif
