/* The power of a comparison: the sum over the rows of its grid (grid.h) of P(row) P(the test rejects | row). The test
 * rejects past the row's crossing (edge.h). */
#include "numeric/distributions.h"
#include "plan/edge.h"
#include "plan/kinds.h"
#include "plan/search.h"

#define MOST_CORNER_ROWS 64
#define LEAST_Z_FOR_BOUND 0.5 /* below this, half a critical value is too little room for skew */
#define MOST_FULL_ROWS 1000   /* a longer sum is not worked out in full */

typedef struct {
    double reach;      /* of the rows, in standard deviations */
    double negligible; /* an error in the power that is not worth a test */
} accuracy;

static const accuracy in_full = {.reach = BERN_FULL_REACH, .negligible = 1e-9};
static const accuracy long_sum = {.reach = BERN_FULL_REACH, .negligible = 1e-4};
static const accuracy rough = {.reach = 4, .negligible = 2e-4};

static double chance_past(const bern_edge *edge, double row, double crossing) {
    double n = bern_grid_place_trials(edge->grid, row), first = floor(crossing) + 1;
    bern_chance chance = edge->grid->places.chance;
    if (edge->direction > 0) return bern_binomial_tail(bern_split_at(first, n), chance).value;
    return bern_binomial_tail(bern_swapped(bern_split_at(-first, n)), bern_opposite(chance)).value;
}

/* The chance to reject in a row, to within `negligible`. The errors of many uncertain rows add up, so each of
 * those is allowed less. */
static double power_in_row(bern_edge *edge, double row, double negligible, double row_count) {
    bern_crossing_range crossing = bern_edge_interpolate(edge, row);
    double most = chance_past(edge, row, crossing.least);
    if (floor(crossing.least) == floor(crossing.most)) return most;
    double least = chance_past(edge, row, crossing.most);
    double uncertain_rows = fmax(1, row_count * fmin(1, crossing.most - crossing.least));
    if ((most - least) * uncertain_rows > negligible)
        return chance_past(edge, row, bern_edge_settle(edge, row, crossing));
    return fmin(most, fmax(least, chance_past(edge, row, crossing.likely)));
}

typedef struct {
    const bern_grid *grid;
    bern_alternative side;
    double negligible, row_count;
    double power, total; /* so far: the chance to reject, and that of the rows */
} side_sum;

/* A polynomial cannot follow the edge where it leaves the grid, so each half of such rows is interpolated apart. */
static void add_rows(side_sum *sum, bern_count_range rows) {
    bern_edge edge = bern_edge_of(sum->grid, sum->side, rows);
    size_t count = bern_range_size(rows);
    if (count > MOST_CORNER_ROWS && bern_edge_has_corner(&edge)) {
        double middle = bern_range_item(rows, count / 2);
        add_rows(sum, (bern_count_range){rows.first, middle - rows.stride, rows.stride});
        add_rows(sum, (bern_count_range){middle, rows.last, rows.stride});
        return;
    }
    double n = bern_grid_row_trials(sum->grid);
    for (size_t i = 0; i < count; i++) {
        double row = bern_range_item(rows, i);
        double chance = rows.stride * exp(bern_binomial_log_pmf_at(bern_split_at(row, n), sum->grid->rows.chance));
        if (chance == 0) continue;
        sum->power += chance * power_in_row(&edge, row, sum->negligible / chance, sum->row_count);
        sum->total += chance;
    }
}

static double power_on_side(const bern_grid *grid, bern_alternative side, bern_count_range rows, double negligible) {
    side_sum sum = {grid, side, negligible, .row_count = (double)bern_range_size(rows)};
    add_rows(&sum, rows);
    return fmin(1, sum.power / sum.total);
}

static bern_count_range rows_of(const bern_grid *grid, double reach) {
    return bern_likely_counts(bern_grid_row_trials(grid), grid->rows.chance, reach, BERN_SMOOTH_DEVIATION);
}

static accuracy accuracy_for(const bern_grid *grid) {
    if (grid->planner->is_rough) return rough;
    bern_count_range rows = rows_of(grid, in_full.reach);
    return rows.last - rows.first < MOST_FULL_ROWS ? in_full : long_sum;
}

/* A two-sided test may also reject on the wrong side of the margin. That edge lies twice the critical value further off
 * than the right one; allowing only 1.5 times leaves room for skew. */
static double wrong_side_at_most(const bern_planner *planner, double right_side) {
    if (right_side >= 1) return 0;
    if (right_side < 0.1 || planner->confidence.z < LEAST_Z_FOR_BOUND) return 1;
    return bern_normal_tail(1.5 * planner->confidence.z + bern_critical_z(right_side, BERN_GREATER)).value;
}

double bern_comparison_power(const bern_planner *planner, double n) {
    const bern_study *study = &planner->study;
    bern_grid grid = bern_grid_of(planner, n);
    accuracy wanted = accuracy_for(&grid);
    bern_count_range rows = rows_of(&grid, wanted.reach);
    if (study->alternative != BERN_TWO_SIDED) return power_on_side(&grid, study->alternative, rows, wanted.negligible);
    bool is_above = study->p >= bern_study_null(study);
    double power = power_on_side(&grid, is_above ? BERN_GREATER : BERN_LESS, rows, wanted.negligible);
    if (wrong_side_at_most(planner, power) > wanted.negligible)
        power += power_on_side(&grid, is_above ? BERN_LESS : BERN_GREATER, rows, wanted.negligible);
    return fmin(1, power);
}

double bern_comparison_size(bern_planner *planner) {
    double n = planner->most_n;
    return bern_size_with_power(planner, bern_comparison_power, bern_grid_of(planner, n).error * sqrt(n));
}
