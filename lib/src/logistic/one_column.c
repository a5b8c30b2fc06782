#include "logistic/one_column.h"

#include <math.h>

enum { FAILURE, SUCCESS, OUTCOME_COUNT };
enum { EVENTS_A_TERM = 10, EVENTS_A_LEVEL = 5 };

static double count_of(const bern_design *design, size_t row, int outcome) {
    if (!bern_row_counts(design, row)) return 0;
    double successes = design->successes[row];
    return bern_frequency_of(design, row) * (outcome == SUCCESS ? successes : bern_trials_of(design, row) - successes);
}

bool bern_is_binary(const bern_design *design, size_t column) {
    const double *x = design->columns[column];
    for (size_t i = 0; i < design->rows; i++)
        if (x[i] != 0 && x[i] != 1 && bern_row_counts(design, i)) return false;
    return true;
}

/* ---- Events by level ---- */

enum { MOST_CELLS = BERN_MAX_TERMS + 1 };

/* The levels of one column, or the combinations of the levels of several. */
typedef struct {
    size_t count;
    double events[MOST_CELLS][OUTCOME_COUNT];
} level_table;

static size_t level_count(const bern_design *design, size_t column) {
    return bern_is_factor(design, column) ? design->factors[column].levels : 2;
}

static size_t level_at(const bern_design *design, size_t column, size_t row) {
    if (bern_is_factor(design, column)) return design->factors[column].codes[row];
    return design->columns[column][row] == 1 ? 1 : 0;
}

/* Whether each column is a factor or binary, and their combinations fit a table. */
static bool can_tabulate(const bern_design *design, bern_interaction parts) {
    size_t cells = 1;
    for (size_t k = 0; k < parts.count; k++) {
        if (!bern_is_factor(design, parts.columns[k]) && !bern_is_binary(design, parts.columns[k])) return false;
        cells *= level_count(design, parts.columns[k]);
    }
    return cells <= MOST_CELLS;
}

static void tabulate(const bern_design *design, bern_interaction parts, level_table *out) {
    *out = (level_table){.count = 1};
    for (size_t k = 0; k < parts.count; k++) out->count *= level_count(design, parts.columns[k]);
    for (size_t i = 0; i < design->rows; i++) {
        size_t cell = 0;
        for (size_t k = 0; k < parts.count; k++)
            cell = cell * level_count(design, parts.columns[k]) + level_at(design, parts.columns[k], i);
        for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            out->events[cell][outcome] += count_of(design, i, outcome);
    }
}

/* ---- Separation ---- */

typedef struct {
    bern_separates separates;
    size_t repeating_term; /* that is the outcome in other units, or BERN_NO_TERM */
    bool moves_intercept;  /* which must lie midway between that term's two values */
} column_separation;

static column_separation check_factor(const bern_model *m, size_t column) {
    level_table table;
    tabulate(&m->design, bern_feature_columns(&m->design, column), &table);
    size_t mixed = 0, pure[OUTCOME_COUNT] = {0}, last_pure[OUTCOME_COUNT] = {0};
    for (size_t level = 0; level < table.count; level++) {
        const double *events = table.events[level];
        if (events[SUCCESS] > 0 && events[FAILURE] > 0) {
            mixed++;
        } else if (events[SUCCESS] + events[FAILURE] > 0) {
            int outcome = events[SUCCESS] > 0 ? SUCCESS : FAILURE;
            pure[outcome]++;
            last_pure[outcome] = level;
        }
    }
    column_separation found = {.repeating_term = BERN_NO_TERM, .moves_intercept = true};
    if (pure[SUCCESS] + pure[FAILURE] == 0) return found;
    found.separates = mixed > 0 ? BERN_SEPARATES_SOME : BERN_SEPARATES_ALL;
    size_t reference = m->design.factors[column].reference;
    for (int outcome = 0; mixed == 0 && outcome < OUTCOME_COUNT; outcome++) {
        size_t level = last_pure[outcome];
        if (pure[outcome] == 1 && level != reference && found.repeating_term == BERN_NO_TERM)
            found.repeating_term = m->features[column].recipe.terms.first + level - (level > reference);
    }
    return found;
}

static column_separation check_numbers(const bern_model *m, size_t column) {
    const double *x = m->design.columns[column];
    bern_bounds ranges[OUTCOME_COUNT] = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
    for (size_t i = 0; i < m->design.rows; i++)
        for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            if (count_of(&m->design, i, outcome) > 0)
                ranges[outcome] = (bern_bounds){fmin(ranges[outcome].lower, x[i]), fmax(ranges[outcome].upper, x[i])};
    bern_bounds failures = ranges[FAILURE], successes = ranges[SUCCESS];
    double gap = fmax(successes.lower - failures.upper, failures.lower - successes.upper);
    column_separation found = {.repeating_term = BERN_NO_TERM, .moves_intercept = failures.lower != -successes.lower};
    if (gap >= 0) found.separates = gap > 0 ? BERN_SEPARATES_ALL : BERN_SEPARATES_SOME;
    if (failures.lower == failures.upper && successes.lower == successes.upper)
        found.repeating_term = m->features[column].recipe.terms.first;
    return found;
}

/* Complete separation leaves every term undetermined. But where one repeats the outcome, the likelihood rises along
 * that term alone, and the others never move. */
static void narrow_to(bern_model *m, column_separation found) {
    for (size_t j = 0; j < m->space.size; j++)
        bern_coefficient_at(m, j)->infinite = m->terms[j].index == found.repeating_term;
    m->coefficients[0].infinite = found.moves_intercept;
}

void bern_mark_separating_columns(bern_model *m) {
    if (!m->design.intercept || m->totals.successes == 0 || m->totals.failures == 0) return;
    bool narrowed = false;
    for (size_t column = 0; column < m->design.column_count; column++) {
        if (m->features[column].places.count == 0) continue;
        column_separation found =
            bern_is_factor(&m->design, column) ? check_factor(m, column) : check_numbers(m, column);
        m->feature_results[column].separates = found.separates;
        if (narrowed || found.repeating_term == BERN_NO_TERM || m->coefficients[found.repeating_term].collinear)
            continue;
        narrow_to(m, found);
        narrowed = true;
    }
}

/* ---- Few events ---- */

/* The variance of a level's log odds is about 1 / events or more, so precise terms need no counting. */
static bool has_imprecise_term(const bern_model *m, bern_term_span places) {
    for (size_t j = places.first; j < places.first + places.count; j++) {
        double error = bern_coefficient_at(m, j)->std_error;
        if (2 * EVENTS_A_LEVEL * error * error > 1) return true;
    }
    return false;
}

static bool has_sparse_level(const bern_model *m, size_t feature) {
    bern_interaction parts = bern_feature_columns(&m->design, feature);
    if (!has_imprecise_term(m, m->features[feature].places) || !can_tabulate(&m->design, parts)) return false;
    level_table table;
    tabulate(&m->design, parts, &table);
    for (size_t level = 0; level < table.count; level++) {
        const double *events = table.events[level];
        bool occurs = events[SUCCESS] + events[FAILURE] > 0;
        if (occurs && fmin(events[SUCCESS], events[FAILURE]) < EVENTS_A_LEVEL) return true;
    }
    return false;
}

bool bern_has_few_events(const bern_model *m) {
    double terms = fmax((double)m->space.size - m->design.intercept, 1);
    if (fmin(m->totals.successes, m->totals.failures) < EVENTS_A_TERM * terms) return true;
    for (size_t f = 0; f < bern_design_features(&m->design); f++)
        if (has_sparse_level(m, f)) return true;
    return false;
}
