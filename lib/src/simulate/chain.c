/* The weights come from f(k + 1) / f(k) = odds (n - k) / (k + 1) by plain arithmetic, which rounds alike on every CPU.
 * exp and log do not, and among 1e12 replicates the last bit of a chance can move a draw.
 *
 * Counts are taken from both ends toward the mode. So the extremes come first, and what rounding has left in the mass
 * falls on the likeliest count, where it matters least. */
#include "simulate/chain.h"

#include "numeric/binomial_sampler.h"

static const double NEGLIGIBLE_WEIGHT = 1e-32;

static double ratio_to_next(const bern_chain *chain, int64_t count) {
    return chain->odds * (chain->n - (double)count) / (double)(count + 1);
}

static bern_chain_end moved(const bern_chain *chain, bern_chain_end end, int direction) {
    return direction > 0 ? (bern_chain_end){end.count + 1, end.weight * ratio_to_next(chain, end.count)}
                         : (bern_chain_end){end.count - 1, end.weight / ratio_to_next(chain, end.count - 1)};
}

/* A plain sum near 1e8 would drop every weight below 1e-8: a thousand replicates in 1e12. */
static void add_mass(bern_chain *chain, double weight) {
    double sum = chain->mass + weight;
    chain->mass_residue += weight - (sum - chain->mass);
    chain->mass = sum;
}

/* Moves an end away from the mode, to `limit` or to the last weight that matters. False if stopped. */
static bool spread(bern_chain *chain, bern_chain_end *end, int direction, uint64_t limit, bern_stop stop) {
    while (end->count != (int64_t)limit) {
        bern_chain_end next = moved(chain, *end, direction);
        if (next.weight < NEGLIGIBLE_WEIGHT) break;
        if (bern_stops_at(stop, (uint64_t)next.count)) return false;
        add_mass(chain, next.weight);
        *end = next;
    }
    return true;
}

/* Draws the replicates of the count at one end, and moves that end inward. */
static bern_frequency take(bern_chain *chain, int direction) {
    bern_chain_end *end = direction > 0 ? &chain->low : &chain->high;
    bern_frequency drawn = {(uint64_t)end->count, chain->replicates_left};
    double mass = chain->mass + chain->mass_residue;
    if (chain->low.count < chain->high.count && end->weight < mass) {
        bern_binomial_sampler sampler = bern_binomial_sampler_of(chain->replicates_left, end->weight / mass);
        drawn.times = bern_binomial_draw(&sampler, &chain->random);
        add_mass(chain, -end->weight);
        *end = moved(chain, *end, direction);
    }
    chain->replicates_left -= drawn.times;
    return drawn;
}

/* Takes counts from one end until one has a replicate. False if stopped. */
static bool take_extreme(bern_chain *chain, int direction, bern_stop stop, bern_frequency *out) {
    do {
        *out = take(chain, direction);
        if (bern_stops_at(stop, out->successes)) return false;
    } while (out->times == 0);
    return true;
}

bern_status bern_chain_start(bern_chain *chain, const bern_experiment *experiment, bern_stop stop) {
    bern_plan plan = bern_plan_of(experiment);
    bern_chain_end peak = {(int64_t)plan.mode, 1};
    *chain = (bern_chain){.replicates_left = experiment->replicates,
                          .n = (double)experiment->trials,
                          .odds = experiment->p / (1 - experiment->p),
                          .mode = peak.count,
                          .low = peak,
                          .high = peak,
                          .mass = peak.weight};
    bern_random_start(&chain->random, experiment->seed, BERN_STREAM_COUNTS);
    if (!spread(chain, &chain->low, -1, plan.first, stop) || !spread(chain, &chain->high, +1, plan.last, stop) ||
        !take_extreme(chain, +1, stop, &chain->lowest))
        return BERN_ESTOPPED;
    chain->highest.successes = chain->lowest.successes;
    return chain->replicates_left == 0 || take_extreme(chain, -1, stop, &chain->highest) ? BERN_OK : BERN_ESTOPPED;
}

bern_frequency bern_chain_next(bern_chain *chain) { return take(chain, chain->low.count < chain->mode ? +1 : -1); }
