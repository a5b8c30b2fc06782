/* The replicates one by one: drawn again from the same seed, since the summary kept none. */
#include "simulate/multinomial.h"
#include "simulate/singles.h"

#include <string.h>

enum { DENSITY_BITS = 6 };

struct bern_replay {
    uint64_t trials;
    bool by_multinomial;
    bern_singles singles;
    bern_random order, outcomes;
    /* A multinomial draw gives only a histogram, so its replicates are drawn from an urn without replacement. The urn
     * is a binary tree over the counts from `lowest`: node i has the children 2i and 2i + 1, and holds what is left
     * under 2i. */
    uint64_t lowest, leaves, replicates_left;
    uint64_t urn[];
};

static uint64_t leaves_for(const bern_simulation *simulation) {
    uint64_t leaves = 1;
    while (leaves <= simulation->highest - simulation->lowest) leaves *= 2;
    return leaves;
}

static void put_in_urn(bern_replay *replay, bern_frequency drawn) {
    for (uint64_t node = replay->leaves + drawn.successes - replay->lowest; node > 1; node /= 2)
        replay->urn[node / 2] += node % 2 ? 0 : drawn.times;
}

static uint64_t take_from_urn(bern_replay *replay) {
    uint64_t rank = bern_random_below(&replay->order, replay->replicates_left--), node = 1, leaves = replay->leaves;
    while (node < leaves) { /* without a branch on the side, which could not be predicted */
        uint64_t on_left = replay->urn[node], go_right = rank >= on_left;
        replay->urn[node] = on_left - 1 + go_right;
        rank -= on_left & -go_right;
        node = 2 * node + go_right;
    }
    return replay->lowest + node - leaves;
}

static bern_status fill_urn(bern_replay *replay, const bern_experiment *experiment, bern_stop stop) {
    bern_multinomial draw;
    if (bern_multinomial_start(&draw, experiment, stop) != BERN_OK) return BERN_ESTOPPED;
    if (draw.lowest.successes != replay->lowest || draw.highest.successes - replay->lowest >= replay->leaves)
        return BERN_EDOMAIN; /* the simulation is not this experiment's */
    memset(replay->urn, 0, replay->leaves * sizeof *replay->urn);
    put_in_urn(replay, draw.lowest);
    put_in_urn(replay, draw.highest);
    for (uint64_t step = 0; draw.replicates_left > 0; step++) {
        if (bern_stops_at(stop, step)) return BERN_ESTOPPED;
        put_in_urn(replay, bern_multinomial_next(&draw));
    }
    return BERN_OK;
}

size_t bern_replay_size(const bern_experiment *experiment, const bern_simulation *simulation) {
    return sizeof(bern_replay) +
           (bern_strategy_of(experiment).by_multinomial ? leaves_for(simulation) * sizeof(uint64_t) : 0);
}

bern_status bern_replay_start(bern_replay *replay, const bern_experiment *experiment, const bern_simulation *simulation,
                              bern_stop stop) {
    *replay = (bern_replay){.trials = experiment->trials,
                            .by_multinomial = bern_strategy_of(experiment).by_multinomial,
                            .lowest = simulation->lowest,
                            .leaves = leaves_for(simulation),
                            .replicates_left = experiment->replicates};
    bern_random_start(&replay->order, experiment->seed, BERN_STREAM_ORDER);
    bern_random_start(&replay->outcomes, experiment->seed, BERN_STREAM_OUTCOMES);
    if (replay->by_multinomial) return fill_urn(replay, experiment, stop);
    bern_singles_start(&replay->singles, experiment);
    return BERN_OK;
}

uint64_t bern_replay_next(bern_replay *replay) {
    return replay->by_multinomial ? take_from_urn(replay) : bern_singles_next(&replay->singles);
}

/* 64 independent bits, each set with chance density / 2^DENSITY_BITS. From the lowest digit of that fraction up, an
 * OR with fair bits takes a chance c to (1 + c) / 2, and an AND to c / 2. */
static uint64_t biased_word(bern_random *random, unsigned density) {
    uint64_t word = 0;
    for (int digit = __builtin_ctz(density | 1U << DENSITY_BITS); digit < DENSITY_BITS; digit++) {
        uint64_t fair = bern_random_word(random);
        word = density >> digit & 1 ? word | fair : word & fair;
    }
    return word;
}

/* Flips random bits that are set, or else ones that are clear, until `flips` of them have been. */
static inline void flip_bits(bern_random *random, uint64_t *words, uint64_t length, uint64_t flips, bool set_ones) {
    while (flips > 0) { /* without a branch on the bit, which could not be predicted */
        uint64_t at = bern_random_below(random, length);
        uint64_t *word = length <= 64 ? words : &words[at / 64];
        uint64_t flip = (*word >> at % 64 & 1) == set_ones;
        *word ^= flip << at % 64;
        flips -= flip;
    }
}

/* Given its count, every arrangement of a sample is equally likely. The rarer outcome starts as independent bits of
 * about the right density, and random ones are flipped until their count is right: no step favours a position. */
static inline void arrange(bern_random *random, uint64_t *restrict words, uint64_t length, uint64_t successes) {
    uint64_t failures = length - successes, wanted = successes < failures ? successes : failures;
    uint64_t last = (length - 1) / 64, unused_bits = 64 * (last + 1) - length, set = 0;
    unsigned density = length < 32 ? 0 : (unsigned)(((wanted << DENSITY_BITS) + length / 2) / length);
    for (uint64_t i = 0; i <= last; i++) {
        words[i] = biased_word(random, density) >> (i == last ? unused_bits : 0);
        if (density > 0) set += (uint64_t)__builtin_popcountll(words[i]);
    }
    flip_bits(random, words, length, set > wanted ? set - wanted : wanted - set, set > wanted);
    uint64_t inversion = successes >= failures ? UINT64_MAX : 0;
    for (uint64_t i = 0; i <= last; i++) words[i] ^= inversion;
    words[last] &= UINT64_MAX >> unused_bits;
}

__attribute__((flatten)) uint64_t bern_replay_next_sample(bern_replay *replay, uint64_t *words) {
    uint64_t successes = bern_replay_next(replay);
    if (replay->trials <= 64) { /* apart, so that the compiler keeps the one word in a register */
        uint64_t word = 0;
        arrange(&replay->outcomes, &word, replay->trials, successes);
        words[0] = word;
    } else {
        arrange(&replay->outcomes, words, replay->trials, successes);
    }
    return successes;
}
