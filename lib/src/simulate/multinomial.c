/* The weights come from f(k + 1) / f(k) = odds (n - k) / (k + 1) by plain arithmetic, which rounds alike on every CPU.
 * exp and log do not, and among 1e12 replicates the last bit of a chance can move a draw.
 *
 * Counts are taken from both ends toward the mode. So the extremes come first, and what rounding has left in the mass
 * falls on the likeliest count, where it matters least. */
#include "simulate/multinomial.h"

#include "numeric/binomial_sampler.h"

static const double NEGLIGIBLE_WEIGHT = 1e-32;

static double ratio_to_next(const bern_multinomial *draw, int64_t count) {
    return draw->odds * (draw->n - (double)count) / (double)(count + 1);
}

static bern_multinomial_end moved(const bern_multinomial *draw, bern_multinomial_end end, int direction) {
    return direction > 0 ? (bern_multinomial_end){end.count + 1, end.weight * ratio_to_next(draw, end.count)}
                         : (bern_multinomial_end){end.count - 1, end.weight / ratio_to_next(draw, end.count - 1)};
}

/* A plain sum near 1e8 would drop every weight below 1e-8: a thousand replicates in 1e12. */
static void add_mass(bern_multinomial *draw, double weight) {
    double sum = draw->mass + weight;
    draw->mass_residue += weight - (sum - draw->mass);
    draw->mass = sum;
}

/* Moves an end away from the mode, to `limit` or to the last weight that matters. False if stopped. */
static bool spread(bern_multinomial *draw, bern_multinomial_end *end, int direction, uint64_t limit, bern_stop stop) {
    while (end->count != (int64_t)limit) {
        bern_multinomial_end next = moved(draw, *end, direction);
        if (next.weight < NEGLIGIBLE_WEIGHT) break;
        if (bern_stops_at(stop, (uint64_t)next.count)) return false;
        add_mass(draw, next.weight);
        *end = next;
    }
    return true;
}

/* Draws the replicates of the count at one end, and moves that end inward. */
static bern_frequency take(bern_multinomial *draw, int direction) {
    bern_multinomial_end *end = direction > 0 ? &draw->low : &draw->high;
    bern_frequency drawn = {(uint64_t)end->count, draw->replicates_left};
    double mass = draw->mass + draw->mass_residue;
    if (draw->low.count < draw->high.count && end->weight < mass) {
        bern_binomial_sampler sampler = bern_binomial_sampler_of(draw->replicates_left, end->weight / mass);
        drawn.times = bern_binomial_draw(&sampler, &draw->random);
        add_mass(draw, -end->weight);
        *end = moved(draw, *end, direction);
    }
    draw->replicates_left -= drawn.times;
    return drawn;
}

/* Takes counts from one end until one has a replicate. False if stopped. */
static bool take_extreme(bern_multinomial *draw, int direction, bern_stop stop, bern_frequency *out) {
    do {
        *out = take(draw, direction);
        if (bern_stops_at(stop, out->successes)) return false;
    } while (out->times == 0);
    return true;
}

bern_status bern_multinomial_start(bern_multinomial *draw, const bern_experiment *experiment, bern_stop stop) {
    bern_strategy strategy = bern_strategy_of(experiment);
    bern_multinomial_end peak = {(int64_t)strategy.mode, 1};
    *draw = (bern_multinomial){.replicates_left = experiment->replicates,
                               .n = (double)experiment->trials,
                               .odds = experiment->p / (1 - experiment->p),
                               .mode = peak.count,
                               .low = peak,
                               .high = peak,
                               .mass = peak.weight};
    bern_random_start(&draw->random, experiment->seed, BERN_STREAM_COUNTS);
    if (!spread(draw, &draw->low, -1, strategy.first, stop) || !spread(draw, &draw->high, +1, strategy.last, stop) ||
        !take_extreme(draw, +1, stop, &draw->lowest))
        return BERN_ESTOPPED;
    draw->highest.successes = draw->lowest.successes;
    return draw->replicates_left == 0 || take_extreme(draw, -1, stop, &draw->highest) ? BERN_OK : BERN_ESTOPPED;
}

bern_frequency bern_multinomial_next(bern_multinomial *draw) {
    return take(draw, draw->low.count < draw->mode ? +1 : -1);
}
