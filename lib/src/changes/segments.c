/* The best partition, by optimal partitioning with functional pruning (FPOP).
 *
 * Let F(t) be the least cost of the first t periods, and Q(t, p) the least cost if the last segment has the rate p:
 *
 *     Q(t, p) = min(Q(t - 1, p), F(t - 1) + penalty) + deviance of period t at p,        F(t) = min Q(t, p)
 *
 * Q is kept as pieces of [0, 1], each with the start of the last segment that is best there. Every later period adds
 * the same to all starts at a given p, so a start that is best at no p never will be, and dropping it keeps the
 * optimum. A steady series holds about log t pieces, where pruning by F alone (PELT) would keep every start. */
#include "changes/periods.h"
#include "interval/methods.h"

enum { PIECES_BETWEEN_STOPS = 1 << 16 };

typedef struct {
    size_t first;      /* period of the last segment */
    bern_split counts; /* effective, of that segment */
    double cost;       /* at that segment's own rate, less F */
    bern_chance end;   /* the piece begins where the one before it ends */
} piece;

typedef struct {
    piece *items;
    size_t count;
} piece_list;

/* The costs of two starts cross at most twice, so t starts make at most 2t - 1 pieces. One cut writes up to three. */
static size_t most_pieces(size_t count) { return 2 * count + 3; }

size_t bern_segments_workspace(size_t count) { return 2 * most_pieces(count) * sizeof(piece); }

double bern_changes_work(size_t count) { return 3000 + (double)count * (600 + 50 * log2((double)count + 1)); }

static bool is_below(bern_chance a, bern_chance b) { return a.p * b.q < b.p * a.q; }

/* Whether the deviance at `rate` is at most `slack`. It is no more than n (p_hat - p)^2 over the lesser of p q and
 * p_hat q_hat, which settles most cases without a logarithm. */
static inline bool is_within(bern_split counts, bern_chance rate, double slack) {
    double excess = counts.x * rate.q - counts.y * rate.p;
    double square = excess * excess;
    return (square < slack * counts.n * rate.p * rate.q && square * counts.n < slack * counts.x * counts.y) ||
           2 * bern_binomial_drop(counts, rate) <= slack;
}

/* The least rate at which the deviance is at most `slack`. */
static bern_chance least_rate(bern_split counts, double slack) {
    return counts.x > 0 ? bern_likelihood_lower(counts, &(bern_confidence){.z = sqrt(slack)}) : (bern_chance){0, 1};
}

/* Adds a piece, or extends the last if it has the same start. */
static inline void append(piece_list *list, const piece *next, bern_chance end) {
    if (list->count == 0 || list->items[list->count - 1].first != next->first) list->items[list->count++] = *next;
    list->items[list->count - 1].end = end;
}

/* Splits the piece `old`, which starts at `begin`. It keeps the rates at which it costs no more than `change`, and
 * `change` gets the others. The cost is convex in the rate, so the rates that it keeps are one interval. */
static void cut(const piece *old, bern_chance begin, const piece *change, piece_list *out) {
    double slack = change->cost - old->cost;
    bern_chance rate = bern_share(old->counts), from = begin, to = old->end;
    bool keeps_begin = slack > 0 && is_within(old->counts, begin, slack);
    bool keeps_end = slack > 0 && is_within(old->counts, old->end, slack);
    bool keeps_some = keeps_begin || keeps_end || (slack > 0 && is_below(begin, rate) && is_below(rate, old->end));
    if (keeps_some && !keeps_begin) from = least_rate(old->counts, slack);
    if (keeps_some && !keeps_end) to = bern_opposite(least_rate(bern_swapped(old->counts), slack));
    if (!keeps_some || is_below(old->end, from) || is_below(to, begin)) {
        append(out, change, old->end);
        return;
    }
    if (is_below(begin, from)) append(out, change, from);
    append(out, old, is_below(to, old->end) ? to : old->end);
    if (is_below(to, old->end)) append(out, change, old->end);
}

/* Gives the start of the best last segment. Of equally good ones that is the earliest. */
static size_t add_period(piece_list *list, bern_split period) {
    const piece *best = list->items;
    for (piece *each = list->items; each < list->items + list->count; each++) {
        if (each->counts.n > 0) each->cost += bern_pooling_deviance(each->counts, period);
        each->counts = bern_split_sum(each->counts, period);
        if (each->cost < best->cost || (each->cost == best->cost && each->first < best->first)) best = each;
    }
    double least = best->cost;
    for (size_t i = 0; i < list->count; i++) list->items[i].cost -= least;
    return best->first;
}

/* `firsts[t]` comes as the start of the best last segment of periods 0 to t. The chain from the end is gathered at the
 * end, where it overwrites only what has been read, and then moved to the front. */
static size_t trace_back(size_t *firsts, size_t count) {
    size_t found = 0;
    for (size_t end = count; end > 0; found++) {
        end = firsts[end - 1];
        firsts[count - 1 - found] = end;
    }
    for (size_t i = 0; i < found; i++) firsts[i] = firsts[count - found + i];
    return found;
}

bern_status bern_segments_of(const bern_series *series, void *workspace, size_t *firsts, size_t *segment_count) {
    size_t count = series->count, room = most_pieces(count), since_asked = 0;
    if (!bern_are_periods(series->periods, count) || !bern_is_probability(series->correlation) ||
        !(series->penalty >= 0))
        return BERN_EDOMAIN;
    piece_list now = {workspace, 1}, next = {(piece *)workspace + room, 0};
    now.items[0] = (piece){.end = {1, 0}};
    for (size_t t = 0; t < count; t++) {
        if (t > 0 && isfinite(series->penalty)) {
            const piece change = {.first = t, .cost = series->penalty};
            for (size_t i = 0; i < now.count; i++) {
                if (next.count + 3 > room) return BERN_ENOCONVERGE;
                cut(&now.items[i], i > 0 ? now.items[i - 1].end : (bern_chance){0, 1}, &change, &next);
            }
            piece *spare = now.items;
            now = next;
            next = (piece_list){spare, 0};
        }
        firsts[t] = add_period(&now, bern_period_counts(series->periods[t], series->correlation));
        since_asked += now.count;
        if (since_asked < PIECES_BETWEEN_STOPS) continue;
        if (bern_stop_asked(series->stop)) return BERN_ESTOPPED;
        since_asked = 0;
    }
    *segment_count = trace_back(firsts, count);
    return BERN_OK;
}
