#include "plan/edge.h"

#include "numeric/roots.h"

#define LEAST_GAP 1e-6  /* keeps a crossing off a whole count, and on the side that the p-value says */
#define MOST_GAP 100    /* stands for a p-value of 0 */
#define FEWEST_ROWS 10  /* that are worth interpolating between */
#define WIDE_SPREAD 1e4 /* from here on a crossing is sought only to a share of the spread */

/* The position at which the difference equals the margin. */
static double centre_of(const bern_edge *edge, double row) {
    const bern_grid *grid = edge->grid;
    double rest = grid->planner->study.margin - grid->corner_difference - row * grid->rows.step;
    return edge->direction * rest / grid->places.step;
}

static double usual_crossing(const bern_edge *edge, double row) { return centre_of(edge, row) + edge->reach; }

/* ---- The crossing of one row ---- */

/* The gaps at two neighbouring positions, which a search asks for again and again. */
typedef struct {
    double position, gap, next_gap;
} neighbours;

typedef struct {
    const bern_edge *edge;
    double row, first, last;
    neighbours *seen;
} row_search;

/* The root of -2 log p, which is nearly linear in the position, less its threshold. Positive if the test rejects.
 * A test of two sides is that of each side at half the error rate, whose p-value has no peak at the centre. */
static double gap_at(const row_search *search, double position) {
    const bern_edge *edge = search->edge;
    const bern_study *study = &edge->grid->planner->study;
    if (position < search->first) return -1;
    if (position > search->last) return 1;
    double error_rate = (1 - study->level) / (study->alternative == BERN_TWO_SIDED ? 2 : 1);
    double threshold = sqrt(-2 * log(error_rate));
    if (position + 1 <= centre_of(edge, search->row)) return -threshold; /* not even next to a place that rejects */
    bern_p_value tail = bern_grid_p_value(edge->grid, search->row, fabs(position), edge->side);
    double gap = sqrt(fabs(2 * tail.log)) - threshold;
    return tail.value < error_rate ? fmin(fmax(gap, LEAST_GAP), MOST_GAP) : fmin(gap, -LEAST_GAP);
}

static bern_slope gap_between_positions(double x, const void *context) {
    const row_search *search = context;
    neighbours before = *search->seen, *now = search->seen;
    double position = floor(x);
    if (position != before.position) {
        now->position = position;
        now->gap = position == before.position + 1 ? before.next_gap : gap_at(search, position);
        now->next_gap = position == before.position - 1 ? before.gap : gap_at(search, position + 1);
    }
    double rise = now->next_gap - now->gap;
    return (bern_slope){.value = now->gap + (x - position) * rise, .slope = rise > 0 ? rise : 1 / search->edge->spread};
}

static row_search search_of(const bern_edge *edge, double row, neighbours *seen) {
    double end = edge->direction * bern_grid_place_trials(edge->grid, row);
    return (row_search){edge, row, fmin(end, 0), fmax(end, 0), seen};
}

static double crossing_near(const row_search *search, double guess) {
    double start = fmin(fmax(guess, search->first - 0.5), search->last + 0.5);
    double last_step = search->edge->spread > WIDE_SPREAD ? 1e-5 * search->edge->spread : 1e-9;
    return bern_root_until(gap_between_positions, search, search->first - 1, search->last + 1, start, last_step);
}

/* With next to no events in an arm far larger than the other, BERN_ANYTIME's evidence need not be monotonic along a
 * row. So a row that seems to have no crossing is also tested at its likeliest position. */
static double find_crossing(bern_edge *edge, double row, double guess) {
    neighbours seen = {.position = NAN};
    row_search search = search_of(edge, row, &seen);
    double crossing = crossing_near(&search, guess);
    if (edge->grid->planner->study.method == BERN_ANYTIME && (crossing < search.first || crossing > search.last)) {
        double likeliest = round((search.first + search.last) * edge->grid->places.chance.p);
        if ((gap_at(&search, likeliest) > 0) != (likeliest > crossing)) crossing = crossing_near(&search, likeliest);
    }
    edge->reach = crossing - centre_of(edge, row);
    if (crossing < search.first) return -INFINITY;
    return crossing > search.last ? INFINITY : crossing;
}

/* Where just one place is undecided, one test settles it. */
double bern_edge_settle(bern_edge *edge, double row, bern_crossing_range range) {
    double undecided = floor(range.most);
    if (isinf(undecided) || undecided > floor(range.least) + 1) return find_crossing(edge, row, range.likely);
    row_search search = search_of(edge, row, NULL);
    return gap_at(&search, undecided) > 0 ? undecided - 1 : undecided;
}

/* ---- The curve through the crossings ---- */

/* How far through the rows each node lies. The middle comes first, since the search for each starts from those before.
 */
enum { LAST_ROW = 3, FIRST_ROW };
static const double node_shares[BERN_EDGE_NODES] = {0.5, 0.28, 0.72, [LAST_ROW] = 1, [FIRST_ROW] = 0};

/* The distance from centre to crossing follows the standard error, and so is smooth in the roots of the counts. */
static double abscissa_of(const bern_edge *edge, double row) {
    return sqrt(row + 1) - sqrt(bern_grid_row_trials(edge->grid) - row + 1);
}

/* The crossing by the polynomial through the first `count` nodes. Its last term, and the product of the distances to
 * those nodes, come with it. */
typedef struct {
    double crossing, last_term, product;
} curve_point;

static curve_point interpolate(const bern_edge *edge, int count, double row) {
    double abscissa = abscissa_of(edge, row);
    curve_point result = {.crossing = centre_of(edge, row), .product = 1};
    for (int i = 0; i < count; i++) {
        result.last_term = edge->nodes[i].coefficient * result.product;
        result.crossing += result.last_term;
        result.product *= abscissa - edge->nodes[i].abscissa;
    }
    return result;
}

static void add_node(bern_edge *edge, int index, double row) {
    curve_point so_far = interpolate(edge, index, row);
    double guess = index > 0 && edge->is_smooth ? so_far.crossing : usual_crossing(edge, row);
    double crossing = find_crossing(edge, row, guess);
    if (isinf(crossing)) edge->is_smooth = false;
    edge->nodes[index].row = row;
    edge->nodes[index].crossing = crossing;
    edge->nodes[index].abscissa = abscissa_of(edge, row);
    edge->nodes[index].coefficient = (crossing - so_far.crossing) / so_far.product;
}

bern_edge bern_edge_of(const bern_grid *grid, bern_alternative side, bern_count_range rows) {
    bern_edge edge = {.grid = grid,
                      .side = side,
                      .direction = (grid->places.step > 0) == (side == BERN_GREATER) ? 1 : -1,
                      .spread = fmax(1, grid->error / fabs(grid->places.step)),
                      .interpolates = rows.last - rows.first >= FEWEST_ROWS,
                      .is_smooth = true};
    edge.reach = bern_critical_guess(grid->planner) * edge.spread;
    for (int i = 0; i < BERN_EDGE_NODES && edge.interpolates; i++)
        add_node(&edge, i, rows.first + round(node_shares[i] * (rows.last - rows.first)));
    return edge;
}

bool bern_edge_has_corner(const bern_edge *edge) {
    return !edge->is_smooth && edge->nodes[FIRST_ROW].crossing != edge->nodes[LAST_ROW].crossing;
}

/* Where the edge leaves the grid it has a corner, but it still runs one way: a row's crossing lies between those of the
 * nodes around it. A row of pairs is one place shorter than the one before, which can set a crossing back as much. */
static bern_crossing_range between_nodes(const bern_edge *edge, double row) {
    int before = FIRST_ROW, after = LAST_ROW;
    for (int i = 0; i < BERN_EDGE_NODES; i++) {
        double at = edge->nodes[i].row;
        if (at <= row && at > edge->nodes[before].row) before = i;
        if (at >= row && at < edge->nodes[after].row) after = i;
    }
    double one = edge->nodes[before].crossing, other = edge->nodes[after].crossing;
    double shortening = bern_grid_place_trials(edge->grid, edge->nodes[before].row) -
                        bern_grid_place_trials(edge->grid, edge->nodes[after].row);
    return (bern_crossing_range){floor(fmin(one, other)) - shortening, usual_crossing(edge, row),
                                 fmax(one, other) + shortening};
}

/* What the curve may miss even where its last term is small: the error of a straight line between two places, and the
 * sharp bend of the edge where the rows count few events. For BERN_ANYTIME the ripple of its separate tilts shows there
 * too, and dies away more slowly. */
static double roughness_of(const bern_edge *edge) {
    const bern_grid *grid = edge->grid;
    double events = 1 + bern_grid_row_trials(grid) * grid->rows.chance.p;
    double of_few_events = grid->planner->study.method == BERN_ANYTIME ? 3 / events : 2 / (events * events);
    return 0.005 + 0.25 / edge->spread + of_few_events * edge->spread;
}

bern_crossing_range bern_edge_interpolate(const bern_edge *edge, double row) {
    if (!edge->interpolates) return (bern_crossing_range){-INFINITY, usual_crossing(edge, row), INFINITY};
    if (!edge->is_smooth) return between_nodes(edge, row);
    curve_point curve = interpolate(edge, BERN_EDGE_NODES, row);
    double error = 2 * fabs(curve.last_term) + roughness_of(edge);
    return (bern_crossing_range){curve.crossing - error, curve.crossing, curve.crossing + error};
}
