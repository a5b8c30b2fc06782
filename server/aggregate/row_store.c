#include "aggregate/row_store.h"

/* The arrays in turn, of which those not in use are NULL. */
static double **array_at(row_store *self, size_t index) {
    if (index < SERIES_COUNT) return self->has_series[index] ? &self->series[index] : NULL;
    listed_feature *each = &self->features.items[index - SERIES_COUNT];
    return each->is_pending ? NULL : &each->read.cells;
}

static bool resize(row_store *self, double **array) {
    double *resized = arena_resize(self->reading->source.memory, *array, self->capacity * sizeof *resized);
    if (resized) *array = resized;
    return resized != NULL;
}

/* Each growth copies the columns and leaves holes in the heap. So once an eighth of the body has been read, the total
 * of rows is extrapolated, and room is made for all of them. */
static size_t capacity_for(const row_store *self, size_t rows) {
    const double believable = 8, spare = 1.02;
    if (rows <= self->reading->expected_rows) return self->reading->expected_rows;
    double growth = (double)*self->reading->bytes_expected / fmax((double)*self->reading->bytes_read, 1);
    if (growth > 1 && growth <= believable) return (size_t)((double)rows * growth * spare);
    return rows + self->capacity / 2;
}

static bool make_room(row_store *self, size_t rows) {
    if (self->capacity > 0 && rows <= self->capacity) return true;
    self->capacity = capacity_for(self, rows) + 1; /* so that no array is empty */
    for (size_t i = 0; i < SERIES_COUNT + self->features.count; i++)
        if (array_at(self, i) && !resize(self, array_at(self, i))) return false;
    return true;
}

void row_store_close_up(row_store *self, size_t first, size_t count, const bool *left_out) {
    size_t kept = 0;
    for (size_t i = 0; i < SERIES_COUNT + self->features.count; i++) {
        if (!array_at(self, i)) continue;
        double *values = *array_at(self, i) + first;
        kept = 0;
        for (size_t row = 0; row < count; row++) {
            values[kept] = values[row];
            kept += !left_out[row];
        }
    }
    self->rows = first + kept;
}

/* A counting sort, and then each array in turn through one spare array. */
bool row_store_sort_by_cluster(row_store *self, size_t cluster_count) {
    arena *memory = self->reading->source.memory;
    const double *clusters = self->series[CLUSTERS];
    size_t in_order = 1;
    while (in_order < self->rows && clusters[in_order - 1] <= clusters[in_order]) in_order++;
    if (in_order >= self->rows) return true;
    uint32_t *order = arena_resize(memory, NULL, (self->rows + cluster_count + 1) * sizeof *order);
    double *spare = NULL;
    if (!order || !resize(self, &spare)) return false;
    uint32_t *starts = memset(order + self->rows, 0, (cluster_count + 1) * sizeof *starts);
    for (size_t row = 0; row < self->rows; row++) starts[(uint32_t)clusters[row] + 1]++;
    for (size_t cluster = 0; cluster < cluster_count; cluster++) starts[cluster + 1] += starts[cluster];
    for (size_t row = 0; row < self->rows; row++) order[starts[(uint32_t)clusters[row]]++] = (uint32_t)row;
    for (size_t i = 0; i < SERIES_COUNT + self->features.count; i++) {
        if (!array_at(self, i)) continue;
        double *values = *array_at(self, i);
        for (size_t row = 0; row < self->rows; row++) spare[row] = values[order[row]];
        *array_at(self, i) = spare;
        spare = values;
    }
    arena_release(memory, spare);
    arena_release(memory, order);
    return true;
}

/* All the rows before its first value lack this feature, so they are left out. */
static bool begin_feature(row_store *self, listed_feature *each, uint64_t rows_before) {
    each->is_pending = false;
    self->rows = 0;
    int32_t absent = rows_before > 0 ? column_missing_meaning(each->read.column, MARKER_EMPTY, "", 0) : 0;
    if (absent == MEANING_REFUSED) return false;
    if (rows_before > 0) column_count_missing(each->read.column, absent, rows_before);
    return resize(self, &each->read.cells);
}

bool row_store_prepare(row_store *self, const row_batch *batch) {
    if (!make_room(self, self->rows + batch->count) || !feature_list_extend(&self->features)) return false;
    for (size_t i = 0; i < self->features.count; i++) {
        listed_feature *each = &self->features.items[i];
        if (each->is_pending && feature_begins_in(each, batch) && !begin_feature(self, each, batch->rows_before))
            return false;
    }
    return true;
}
