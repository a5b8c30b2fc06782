#include "api/table/subtotals.h"

#include <math.h>
#include <strings.h>

#include "wire/sizes.h"
#include "wire/text.h"

/* ---- Titles ---- */

/* From the weakest to the strongest. */
typedef enum { SAYS_NOTHING, SAYS_TOTAL_AMONG_WORDS, SAYS_JUST_TOTAL } wording;

static bool is_total(const char *word, size_t length) {
    static const char *const words[] = {"total", "totals", "subtotal", "subtotals"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (length == strlen(words[i]) && lowered_letter(*word) == *words[i] &&
            strncasecmp(word, words[i], length) == 0)
            return true;
    return false;
}

static bool is_letter(char byte) { return lowered_letter(byte) >= 'a' && lowered_letter(byte) <= 'z'; }

/* A look at a fixed number of bytes, which compiles to a few vector steps. Those past the cell can only give true. */
static bool may_hold_total(const cell *value) {
    enum { PLACES = 32, TO_LOWER = 0x20 };
    _Static_assert(PLACES + sizeof "total" <= CELL_READABLE, "the look stays within what may be read");
    if (value->length < strlen("total")) return false;
    const char *text = value->text;
    unsigned char found = 0;
    for (size_t i = 0; i < PLACES; i++)
        found |= ((text[i] | TO_LOWER) == 't') & ((text[i + 1] | TO_LOWER) == 'o') & ((text[i + 4] | TO_LOWER) == 'l');
    return found || value->length > PLACES;
}

static wording wording_of(const cell *value) {
    size_t words = 0, totals = 0;
    for (size_t start = 0, end = 0; start < value->length; start = ++end) {
        while (end < value->length && is_letter(value->text[end])) end++;
        words += end > start;
        totals += is_total(value->text + start, end - start);
    }
    if (totals == 0) return SAYS_NOTHING;
    return words == 1 ? SAYS_JUST_TOTAL : SAYS_TOTAL_AMONG_WORDS;
}

/* ---- Sections ---- */

static bool is_sum_of_section(const subtotals_watch *self, const double counts[MOST_SUMMED]) {
    return counts[0] == self->section[0] && counts[1] == self->section[1] && counts[0] + counts[1] > 0;
}

/* A total stands above its rows or below them. */
static void end_section(subtotals_watch *self, const double next_title[MOST_SUMMED]) {
    bool is_summed = is_sum_of_section(self, self->last_title) || is_sum_of_section(self, next_title);
    self->sums += is_summed;
    self->sums_of_several += is_summed && self->section_rows > 1;
    self->section_rows = 0;
    memset(self->section, 0, sizeof self->section);
    memcpy(self->last_title, next_title, sizeof self->last_title);
}

/* One count matches a sum by chance too often for a name such as "Total Care" to be a title beside it. */
void subtotals_take(subtotals_watch *self, column_list labels, size_t group_count, const row_batch *batch,
                    summed_columns counts) {
    if (!counts.columns[0]) return;
    wording least = counts.columns[1] ? SAYS_TOTAL_AMONG_WORDS : SAYS_JUST_TOTAL;
    bool is_title[BLOCK_ROWS] = {0}, is_group[BLOCK_ROWS] = {0};
    for (size_t i = 0; i < labels.count; i++) {
        const cell *cells = column_cells(labels.items[i], batch);
        for (size_t row = 0; row < batch->count; row++) {
            if (!may_hold_total(&cells[row])) continue;
            wording says = wording_of(&cells[row]);
            is_title[row] |= says >= least;
            is_group[row] |= says == SAYS_JUST_TOTAL && i < group_count;
        }
    }
    for (size_t row = 0; row < batch->count; row++) {
        double own[MOST_SUMMED] = {counts.columns[0][row], counts.columns[1] ? counts.columns[1][row] : 0};
        if (isnan(own[0] + own[1])) continue;
        if (!is_title[row]) {
            for (size_t i = 0; i < MOST_SUMMED; i++) self->section[i] += own[i];
            self->section_rows++;
            continue;
        }
        end_section(self, own);
        if (self->titles < MOST_LISTED_SUBTOTALS) self->lines[self->titles] = row_position(batch->block, row);
        self->titles++;
        self->harmless_titles += is_group[row] || batch->left_out[row];
    }
}

/* A grand total sums up no one section, so half of the titles are enough. */
bool subtotals_are_found(subtotals_watch *self) {
    end_section(self, (double[MOST_SUMMED]){0});
    if (self->titles > 1 && self->harmless_titles == self->titles) return false;
    return self->sums_of_several > 0 && 2 * self->sums >= self->titles;
}
