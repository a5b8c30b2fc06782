/* Reads a list of outcomes in any of its JSON shapes: an array, an object keyed by row number, or a lone value. */
#ifndef FORMATS_JSON_SAMPLE_READER_H
#define FORMATS_JSON_SAMPLE_READER_H

#include "formats/json/sample_builder.h"

typedef struct {
    value_reader base;
    sample_builder builder;
    const char *group; /* its name, or NULL for the field `samples` */
    unsigned depth;    /* of the containers around the list */
    enum { LIST_LONE, LIST_ARRAY, LIST_KEYED } shape;
    bool box_is_full;       /* whether the inner array of [[1], [0]] that is being read has had its one value */
    outcome latest;         /* the element last read from its tokens */
    uint64_t element_start; /* the offset in the body of the end of the element before, or 0 */
    outcome_spellings spellings;
} sample_reader;

/* The value lies inside `depth` containers; an object may be joined at its first key. `result` is complete after its
 * last token. */
void sample_reader_start(sample_reader *reader, arena *memory, sample *result, uint64_t *keepable, const char *group,
                         unsigned depth);

#endif
