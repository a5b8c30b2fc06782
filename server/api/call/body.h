/* Hands the body of a request, or one file of a multipart body, to the reader of its format. */
#ifndef API_CALL_BODY_H
#define API_CALL_BODY_H

#include "api/call/json_body.h"
#include "formats/appearance.h"
#include "formats/formats.h"

typedef struct {
    request *req;
    arena *memory; /* of the reader */
    const char *content_type;
    const table_format *format; /* NULL for JSON */
    row_sink *file_sink;        /* NULL for a body */
    appearance seen;            /* LOOKS_UNCLEAR until the format is settled */
    char *start;                /* held until then */
    size_t start_length, start_capacity;
    row_reader *table, *csv; /* the first is NULL for a body of fields; the second lies behind it, or is NULL */
    json_body json;
} body_reader;

void body_start(body_reader *body, request *req, const char *content_type);
/* For a file, which is always a table. */
void body_start_file(body_reader *body, request *req, const char *content_type, const table_format *format,
                     row_sink *sink, arena *memory);
bool body_feed(body_reader *body, const char *piece, size_t length);
bool body_finish(body_reader *body);
/* Adds to the request's refusal what the reader knows of its cause. */
void body_explain_refusal(body_reader *body);

#endif
