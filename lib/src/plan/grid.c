#include "plan/grid.h"

#include <string.h>

#define SMALL_DEVIATION 3 /* of a count */

enum { GROUP_SUCCESSES, GROUP_FAILURES, BASELINE_SUCCESSES, BASELINE_FAILURES };
enum { GAINS, LOSSES, TIES };

static bool is_paired(const bern_grid *grid) { return grid->planner->study.kind == BERN_STUDY_PAIRS; }

/* ---- Independent groups ---- */

/* `sign` is that of the arm's rate in the difference. */
static bern_axis add_arm(bern_grid *grid, int successes, int failures, double n, double p, double sign) {
    bern_axis axis = {successes, failures, bern_chance_of(p), sign / n};
    if (p > 0.5) {
        axis = (bern_axis){failures, successes, bern_opposite(axis.chance), -axis.step};
        grid->corner_difference += sign;
    }
    grid->corner[axis.common] = n;
    grid->error = hypot(grid->error, sqrt(p * (1 - p) / n));
    return axis;
}

static double count_deviation(const bern_grid *grid, bern_axis axis) {
    return sqrt(grid->corner[axis.common] * axis.chance.p * axis.chance.q);
}

/* The arm whose count varies less gives the fewest rows. Two cases need the arm whose rate varies less. Where rows are
 * skipped, the chance to reject must change slowly from row to row. And where both counts are small, an event in the
 * larger arm may tell so little that BERN_ANYTIME's evidence does not rise with it, as it must along a row. */
static void lay_out_groups(bern_grid *grid, const bern_study *study, double n) {
    double group_n = bern_scaled_up(n, study->trials_ratio);
    bern_axis group = add_arm(grid, GROUP_SUCCESSES, GROUP_FAILURES, group_n, study->p, 1);
    bern_axis baseline = add_arm(grid, BASELINE_SUCCESSES, BASELINE_FAILURES, n, study->p0, -1);
    double of_group = count_deviation(grid, group), of_baseline = count_deviation(grid, baseline);
    bool skips_rows = fmin(of_group, of_baseline) > BERN_SMOOTH_DEVIATION;
    bool by_rate = skips_rows || fmax(of_group, of_baseline) < SMALL_DEVIATION;
    bool by_group = by_rate ? of_group / group_n < of_baseline / n : of_group < of_baseline;
    grid->rows = by_group ? group : baseline;
    grid->places = by_group ? baseline : group;
}

/* ---- Pairs ---- */

/* The rarest kind of pair picks the row, and the next rarest, among the other pairs, the place. */
static void lay_out_pairs(bern_grid *grid, const bern_study *study, double n) {
    static const double worth[] = {[GAINS] = 1, [LOSSES] = -1, [TIES] = 0};
    double discordant = study->discordant, difference = fmin(discordant, fmax(-discordant, study->p - study->p0));
    const double shares[] = {
        [GAINS] = (discordant + difference) / 2, [LOSSES] = (discordant - difference) / 2, [TIES] = 1 - discordant};
    int rarer_change = difference < 0 ? GAINS : LOSSES, commoner_change = difference < 0 ? LOSSES : GAINS;
    int rarest = rarer_change, middle = TIES, common = commoner_change;
    if (shares[TIES] < shares[rarer_change]) {
        rarest = TIES;
        middle = rarer_change;
    } else if (shares[TIES] > shares[commoner_change]) {
        middle = commoner_change;
        common = TIES;
    }
    bern_chance of_middle = bern_share((bern_split){shares[middle], shares[common], shares[middle] + shares[common]});
    grid->corner[common] = n;
    grid->corner_difference = worth[common];
    grid->error = sqrt((discordant - difference * difference) / n);
    grid->rows = (bern_axis){rarest, common, bern_chance_of(shares[rarest]), (worth[rarest] - worth[common]) / n};
    grid->places = (bern_axis){middle, common, of_middle, (worth[middle] - worth[common]) / n};
}

/* ---- Either ---- */

bern_grid bern_grid_of(const bern_planner *planner, double n) {
    bern_grid grid = {.planner = planner};
    if (is_paired(&grid))
        lay_out_pairs(&grid, &planner->study, n);
    else
        lay_out_groups(&grid, &planner->study, n);
    return grid;
}

double bern_grid_row_trials(const bern_grid *grid) { return grid->corner[grid->rows.common]; }

double bern_grid_place_trials(const bern_grid *grid, double row) {
    return grid->corner[grid->places.common] - (is_paired(grid) ? row : 0);
}

static void move_along(double *cells, bern_axis axis, double count) {
    cells[axis.rare] += count;
    cells[axis.common] -= count;
}

static bern_split split_from(double successes, double failures) {
    return (bern_split){successes, failures, successes + failures};
}

/* No test of a difference tells one kind of tie from the other. */
bern_p_value bern_grid_p_value(const bern_grid *grid, double row, double place, bern_alternative side) {
    const bern_study *study = &grid->planner->study;
    const bern_comparison_row *method = bern_comparison_row_of(study->method);
    double cells[BERN_GRID_CELLS];
    memcpy(cells, grid->corner, sizeof cells);
    move_along(cells, grid->rows, row);
    move_along(cells, grid->places, place);
    if (is_paired(grid)) {
        bern_changes pairs = {.gains = cells[GAINS], .losses = cells[LOSSES], .neither = cells[TIES]};
        return bern_pairs_p_value(method, pairs, study->margin, side);
    }
    bern_two_groups groups = {split_from(cells[GROUP_SUCCESSES], cells[GROUP_FAILURES]),
                              split_from(cells[BASELINE_SUCCESSES], cells[BASELINE_FAILURES]),
                              .planned = bern_share(split_from(study->trials_ratio, 1))};
    return bern_groups_p_value(method, groups, study->margin, side);
}
