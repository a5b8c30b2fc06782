/* Turns the tokens of records into cells for a store, one record after another. */
#ifndef FORMATS_RECORDS_RECORD_READER_H
#define FORMATS_RECORDS_RECORD_READER_H

#include "formats/records/cell_reader.h"
#include "formats/records/keys.h"

typedef struct {
    cell_store *store;
    arena *memory;
    problem *fault;
    const char *pointer; /* of the table */
    bool in_lines;       /* whether `position` is a line, and not an index */
    uint64_t position;   /* of the record; it goes up by one after each */
    uint64_t rows;       /* that are whole */
    key_tree keys;
    uint64_t visit; /* counts the attempts to read a record, from 1; see `seen` in keys.h */

    /* The record, and the objects in it that have been entered. */
    struct open_object {
        key_set *set;
        size_t last_key; /* or NO_NAME */
    } open[MAX_NESTING];
    unsigned open_count;
    record_key *key; /* whose value comes next; NULL for one to pass over */
    cell_reader value;
} record_reader;

void record_reader_start(record_reader *self, cell_store *store, const char *pointer, arena *memory, problem *fault);

/* Takes the tokens of a record, from its JSON_OBJECT to its end or to the end of the piece. False after refusing the
 * request, or when memory ran out. */
bool record_reader_take(record_reader *self, json_parser *json);

/* The fast path, for text that starts a line or follows a record in an array: takes a batch of ordinary records before
 * `end_position`, maybe none, and says how many bytes those were. */
bool record_reader_scan(record_reader *self, const json_parser *json, const char *text, size_t length,
                        uint64_t end_position, size_t *taken);

static inline bool record_reader_is_busy(const record_reader *self) { return self->open_count > 0; }

/* Refuses the request over the row at `position`: the detail is where it lies, a space, and `complaint`. */
bool refuse_row(const record_reader *self, problem *fault, const char *complaint);

#endif
