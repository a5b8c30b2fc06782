/* A connection, and the request and reply under way on it. handler.c moves an exchange through its steps. */
#ifndef HTTP_EXCHANGE_H
#define HTTP_EXCHANGE_H

#include "formats/gzip.h"
#include "http/headers.h"
#include "http/service.h"
#include "web/assets.h"

enum { MOST_ID_BYTES = 128, MOST_SHOWN_BYTES = 200 };

/* What lasts from one request to the next. */
typedef struct {
    service *server;
    struct MHD_Connection *connection;
    watch watch;
    uint64_t next_id;
    char id[MOST_ID_BYTES + 1];                              /* of the latest request */
    char shown_method[16], shown_path[MOST_SHOWN_BYTES + 1]; /* of the same; set only for the access log */
} client;

typedef enum { STEP_HEAD, STEP_BODY, STEP_WORK, STEP_REPLY } exchange_step;

typedef struct {
    client *from;
    exchange_step step;
    double started;
    request_summary summary;

    request_headers headers;
    uint64_t declared_length;
    bool nul_in_path, is_head, is_options;
    const web_asset *asset;

    arena *memory; /* holds the call and the gzip reader or, once the request is refused, only `refusal` */
    call *call;
    gzip_reader *gzip;
    uint64_t body_length, inflated_this_turn;
    job job;
    bool answered;       /* by call_run */
    size_t piece_offset; /* how much of a streamed reply's current piece has gone */

    problem fault;     /* what this layer finds wrong; the call keeps its own */
    byte_span refusal; /* the problem document, once there is one */
    double discard_until;
    uint64_t discarded;
} exchange;

#endif
