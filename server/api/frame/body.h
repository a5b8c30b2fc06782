/* Reads the body of a request as it arrives: each bulk field into its own form, and the rest into the settings. */
#ifndef API_BODY_H
#define API_BODY_H

#include "api/frame/fields.h"
#include "wire/rows/formats.h"
#include "wire/sample_reader.h"

typedef struct {
    request *req;
    const char *content_type;
    const table_format *format; /* NULL for JSON */
    row_reader *table;          /* of that format */
    bool has_begun, is_looking, is_bare_array;
    char *start; /* of the body, while `is_looking` for whether it is JSON Lines */
    size_t start_length, start_capacity;
    json_parser json;
    const field *current;            /* whose value is being read, or comes next */
    value_reader *reader;            /* NULL between values */
    unsigned value_depth;            /* the containers around that value */
    uint64_t bulk_start, bulk_bytes; /* the offset of the current bulk value, and the size of all before it */
    uint64_t keepable;               /* how many more outcomes may be kept as bits */
    option_reader option;
    sample_reader list;
    sample samples;
    group_list groups;
} body_reader;

void body_start(body_reader *body, request *req, const char *content_type);
bool body_feed(body_reader *body, const char *piece, size_t length);
bool body_finish(body_reader *body);

#endif
