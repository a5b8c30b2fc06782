/* Hands the body of a request to the reader of its format. */
#ifndef API_FRAME_BODY_H
#define API_FRAME_BODY_H

#include "api/frame/json_body.h"
#include "formats/formats.h"

typedef struct {
    request *req;
    const char *content_type;
    const table_format *format; /* NULL for JSON */
    bool is_settled;
    char *start; /* of the body, held until the format is settled */
    size_t start_length, start_capacity;
    row_reader *table;
    json_body json;
} body_reader;

void body_start(body_reader *body, request *req, const char *content_type);
bool body_feed(body_reader *body, const char *piece, size_t length);
bool body_finish(body_reader *body);

#endif
