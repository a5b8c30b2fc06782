#include "table/subtotals.h"

#include <math.h>

static bool are_equal(row_counts a, row_counts b) {
    return a.of[0] == b.of[0] && a.of[1] == b.of[1] && a.of[0] + a.of[1] > 0;
}

static row_counts plus(row_counts a, row_counts b) { return (row_counts){{a.of[0] + b.of[0], a.of[1] + b.of[1]}}; }

/* ---- Sections ---- */

/* A row may equal the one before it, and a few trials may add up by chance. So only the sum of several rows tells, and
 * with no name to go by it takes ten trials, with both outcomes among them. */
static void end_section(subtotal_rows *self, row_counts next_total, bool is_called_so) {
    enum { LEAST_TRIALS = 10 };
    bool is_summed = are_equal(self->section, self->last_total) || are_equal(self->section, next_total);
    double successes = self->section.of[0], trials = self->section.of[1];
    bool is_varied = successes > 0 && successes < trials && trials >= LEAST_TRIALS;
    self->summed_sections += is_summed;
    self->telling_sections += is_summed && self->section_rows > 1 && (is_called_so || is_varied);
    self->all_others = plus(self->all_others, self->section);
    self->section = (row_counts){0};
    self->section_rows = 0;
}

static bool is_total(const subtotal_rows *self, size_t guess, row_counts own, bool has_title) {
    if (guess == CALLED_SO) return has_title;
    if (guess == ABOVE_ITS_ROWS) return self->count == 0 || are_equal(self->section, self->last_total);
    return are_equal(self->section, own) ||
           (self->section_rows == 0 && self->count > 1 && are_equal(self->all_others, own));
}

static void add_total(subtotal_rows *self, row_counts own, uint64_t line, bool is_harmless) {
    if (self->count < MOST_LISTED_SUBTOTALS) self->lines[self->count] = line;
    self->count++;
    self->harmless += is_harmless;
    self->last_total = own;
    self->all_totals = plus(self->all_totals, own);
}

/* With no name to go by, a long section ends the search. That spares an ordinary table this work. */
static bool is_ruled_out(const subtotal_rows *self, size_t guess) {
    enum { MOST_ROWS_A_SECTION = 10000 };
    return guess != CALLED_SO && self->section_rows > MOST_ROWS_A_SECTION;
}

/* One count matches a sum by chance too often for a name such as "All" or "Total Care" to mean anything beside it. */
void subtotals_take(subtotals_watch *self, const row_batch *batch, summed_columns counts, const row_titles *titles) {
    row_title least = counts.columns[1] ? TITLE_AMONG_WORDS : TITLE_SUM;
    for (size_t guess = 0; guess < SUBTOTAL_GUESSES; guess++) {
        subtotal_rows *each = &self->guesses[guess];
        for (size_t row = 0; row < batch->count && !is_ruled_out(each, guess); row++) {
            row_counts own = {{counts.columns[0][row], counts.columns[1] ? counts.columns[1][row] : 0}};
            if (isnan(own.of[0] + own.of[1])) continue;
            if (is_total(each, guess, own, titles[row].of_row >= least)) {
                end_section(each, own, guess == CALLED_SO);
                bool is_harmless = titles[row].of_group >= TITLE_ALL || batch->left_out[row];
                add_total(each, own, row_position(batch->block, row), is_harmless);
            } else {
                each->section = plus(each->section, own);
                each->section_rows++;
            }
        }
    }
}

/* ---- The verdict ---- */

/* Each layer of totals counts every other row once more: subtotals, a grand total, the margins of a cross table. */
static bool are_whole_layers(const subtotal_rows *self) {
    enum { MOST_LAYERS = 4 };
    row_counts layers = {0};
    for (int count = 0; count < MOST_LAYERS; count++) {
        layers = plus(layers, self->all_others);
        if (are_equal(layers, self->all_totals)) return true;
    }
    return false;
}

/* Rows that are called so need less proof. Half of them are enough, since a grand total sums up no one section. */
static bool is_proven(const subtotal_rows *self, size_t guess) {
    if (self->count > 1 && self->harmless == self->count) return false;
    if (guess != CALLED_SO) return self->telling_sections > 1 && are_whole_layers(self);
    return (self->telling_sections > 0 && 2 * self->summed_sections >= self->count) ||
           (self->count > 1 && are_whole_layers(self));
}

const subtotal_rows *subtotals_found(subtotals_watch *self) {
    const subtotal_rows *found = NULL;
    for (size_t guess = 0; guess < SUBTOTAL_GUESSES; guess++) {
        subtotal_rows *each = &self->guesses[guess];
        if (is_ruled_out(each, guess)) continue;
        end_section(each, (row_counts){0}, guess == CALLED_SO);
        if (is_proven(each, guess) && (!found || each->count > found->count)) found = each;
    }
    return found;
}
