#include "api/regression/estimable.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/sizes.h"

static bool check_outcome_varies(arena *memory, problem *fault, const typed_table *table) {
    if (table->all_successes > 0 && table->all_successes < table->all_trials) return true;
    const char *column = table->outcome_name;
    return refuse(fault, PROBLEM_INVALID_VALUE, column ? "/outcome" : "/samples",
                  "the outcome is constant: %s has no %s in the rows in use (%zu, with %" PRIu64 " left out for "
                  "missing values), and a regression needs both 0 and 1. Add rows, or leave out model to bound the one "
                  "probability",
                  column ? phrase(memory, "column \"%s\"", column) : "samples",
                  table->all_successes == 0 ? "successes" : "failures", table->rows, table->missing);
}

static const char DIGITS[] = "0123456789";

/* Such as 2027-01-05, 5/1/27 and 2027-01, with or without a time after it. */
static bool is_date_in_digits(const char *text) {
    size_t groups = 0, first_length = strspn(text, DIGITS);
    for (size_t length = first_length; length > 0; length = strspn(text, DIGITS)) {
        groups++;
        if (!text[length] || !strchr("-/.", text[length])) break;
        text += length + 1;
    }
    return groups >= 3 || (groups == 2 && first_length == 4);
}

/* In full, or cut short after three letters or more. */
static bool is_month(const char *word, size_t length) {
    static const char *const months[] = {"January", "February", "March",     "April",   "May",      "June",
                                         "July",    "August",   "September", "October", "November", "December"};
    for (size_t i = 0; length >= 3 && i < COUNT_OF(months); i++)
        if (strncasecmp(months[i], word, length) == 0) return true;
    return false;
}

/* Such as 05-Jan-2027, 05JAN27 and Tuesday, January 5. */
static bool is_date_in_words(const char *text) {
    static const char between_words[] = "0123456789 ,-./";
    if (!strpbrk(text, DIGITS)) return false;
    while (*text) {
        size_t length = strcspn(text, between_words);
        if (is_month(text, length)) return true;
        text += length + strspn(text + length, between_words);
    }
    return false;
}

/* What a factor seems to hold if it is no categories, or NULL. A table of counts may well have one row a category, so
 * there it takes dates, or many levels in a column that nobody asked for. */
static const char *mistaken_content(const request *req, const typed_table *table, const typed_column *factor) {
    enum { LEAST_LEVELS = 3, LEAST_UNASKED_LEVELS = 20, MANY_LEVELS = 100, FEW_TRIALS_A_LEVEL = 4 };
    const double nearly_all = 0.75;
    if (factor->named_as_factor || factor->level_count < LEAST_LEVELS) return NULL;
    double levels = (double)factor->level_count;
    bool is_dates = is_date_in_digits(factor->levels[0]) || is_date_in_words(factor->levels[0]);
    bool is_unasked = !is_given(req, FIELD(FEATURES)) && levels >= LEAST_UNASKED_LEVELS;
    bool a_level_a_trial = levels > nearly_all * table->all_trials;
    bool a_level_a_row = levels > nearly_all * table->occurrences && (is_dates || is_unasked);
    bool many_thin_levels = levels >= MANY_LEVELS && levels * FEW_TRIALS_A_LEVEL > table->all_trials;
    if (!a_level_a_trial && !a_level_a_row && !many_thin_levels) return NULL;
    return is_dates ? "dates" : "identifiers";
}

bool check_factors_are_categories(const request *req, problem *fault) {
    const typed_table *table = table_columns(req);
    for (const typed_column *each = table->features; each < table->features + table->feature_count; each++) {
        const char *content = mistaken_content(req, table, each);
        if (!content) continue;
        fault->column = each->name;
        remedy_without(req, fault, each->name);
        remedy_as_factor(req, fault, each->name);
        return refuse(fault, PROBLEM_INVALID_VALUE, "/features",
                      "column \"%s\" looks like %s: it has %zu different texts in %zu rows, such as \"%s\", and each "
                      "would make a term; name it in exclude or, if these really are categories, in factors",
                      each->name, content, each->level_count, table->rows, each->levels[0]);
    }
    return true;
}

bool check_estimable(const request *req, problem *fault, const regression *model) {
    arena *memory = req->memory;
    if (!check_outcome_varies(memory, fault, model->table)) return false;
    if ((double)model->term_count <= model->table->occurrences) return true;
    remedy_widest_factor(req, fault, model);
    return refuse(fault, PROBLEM_INVALID_VALUE, "/features",
                  "there are more terms (%zu) than rows in use (%.0f); add rows, or name fewer columns in features%s",
                  model->term_count, model->table->occurrences, describe_widest_factor(memory, model));
}
