/* What the vector kernel's scan of records is given, and gives back. It takes only whole records that are valid, and
 * whose keys are all known; any other is left to the tokenizer. */
#ifndef FORMATS_RECORDS_RECORD_BATCH_H
#define FORMATS_RECORDS_RECORD_BATCH_H

#include "base/limits.h"
#include "formats/records/keys.h"

enum { BATCH_CELLS = 1024, BATCH_TEXT_BYTES = 8 * MAX_TOKEN_BYTES };

typedef struct record_batch {
    key_set *keys;
    bool in_lines;         /* if so the text starts a line, and otherwise it follows a record in an array */
    unsigned depth;        /* of the containers around a record */
    uint64_t end_position; /* at which to stop */

    /* As in record_reader. The scan moves them on. */
    uint64_t position, visit;

    size_t rows, count;
    placed_cell cells[BATCH_CELLS];
    char decoded[BATCH_TEXT_BYTES]; /* the texts that had escapes; the others stay in the piece */
} record_batch;

#endif
