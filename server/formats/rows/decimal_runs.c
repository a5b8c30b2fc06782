#include "formats/rows/decimal_runs.h"

#include <endian.h>
#include <string.h>

_Static_assert((int)LONGEST_RUN_CELL < (int)CELL_READABLE, "each cell is copied at the greatest length");

/* False unless every cell fits a word. */
static bool take_words(decimal_runs *self, const cell *cells, size_t count) {
    for (size_t row = 0; row < count; row++) {
        uint64_t word = 0;
        if (cells[row].length > sizeof word) return false;
        if (cells[row].length > 0) memcpy(&word, cells[row].text, sizeof word);
        self->words[row] = le64toh(word);
        self->lengths[row] = cells[row].length;
    }
    for (size_t row = count; row < count + SHORT_NUMBER_SLACK; row++) self->words[row] = self->lengths[row] = 0;
    return true;
}

/* A cell that is too long is joined as an empty one, at which the scan stops. */
bool decimal_runs_start(decimal_runs *self, const cell *cells, size_t count) {
    self->kernel = kernel_in_use();
    self->count = count;
    if (!self->kernel->scan_numbers) return false;
    self->are_short = take_words(self, cells, count);
    if (self->are_short) return true;
    size_t at = RUN_MARGIN - 1;
    memset(self->text, ',', RUN_MARGIN);
    for (size_t row = 0; row < count; row++) {
        size_t length = cells[row].length <= LONGEST_RUN_CELL ? cells[row].length : 0;
        self->commas[row] = (uint16_t)at;
        if (length > 0) memcpy(self->text + at + 1, cells[row].text, LONGEST_RUN_CELL + 1);
        at += 1 + length;
        self->text[at] = ',';
    }
    self->commas[count] = (uint16_t)at;
    memset(self->text + at, ',', RUN_MARGIN);
    return true;
}

/* A cell with a comma or a space of its own ends a number early, and then the run's values are discarded. */
size_t decimal_runs_read(const decimal_runs *self, size_t first, double *values) {
    if (self->are_short)
        return self->kernel->scan_short_numbers(self->words + first, self->lengths + first, self->count - first,
                                                values);
    json_span span = {self->text, self->text + self->commas[first],
                      self->text + self->commas[self->count] + RUN_MARGIN};
    size_t count = self->kernel->scan_numbers(&span, 0, values, self->count - first);
    return span.at == self->text + self->commas[first + count] ? count : 0;
}
