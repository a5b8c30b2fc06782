/* What the code of an endpoint sees of a call, and how it describes itself. */
#ifndef API_FRAME_ENDPOINT_H
#define API_FRAME_ENDPOINT_H

#include "api/frame/endpoints.h"
#include "api/frame/settings.h"
#include "api/frame/warnings.h"
#include "formats/records/held_table.h"
#include "formats/rows/sample.h"

typedef struct table_input table_input;

typedef struct {
    const char *name;
    table_layout layout;
    bool is_empty; /* it has no bytes, and so no layout */
} table_file;

typedef struct {
    table_file *items;
    size_t count;
} file_list;

/* The bulk fields. Each is NULL unless it was given. */
typedef struct {
    const sample *samples;
    const group_list *groups;
    table_input *data;
    file_list files; /* of a multipart body */
    held_table *predict, *probabilities;
    /* In place of `data`, for an endpoint with `open_sink`: that sink, or a table that waits for it. */
    row_sink *sink;
    held_table *held;
    first_rows *first_rows; /* of the first CSV file */
} bulk_data;

/* In bytes. `expected` is 0 where it is not known. */
typedef struct body_progress {
    uint64_t read, expected;
} body_progress;

enum { FULL_PIECE = 64 << 10 }; /* of a streamed reply, roughly */

typedef struct request {
    const endpoint *target;
    arena *memory;
    problem fault;
    settings settings;
    bulk_data bulk;
    body_progress progress;
    uint64_t max_body; /* once inflated */
    bern_stop stop;
    writer out;
    warnings warnings;
    /* To stream a long reply, a form's `answer` sets these. `write_more` is then called for each further piece of some
     * tens of kilobytes, and returns whether there is yet more. */
    bool (*write_more)(struct request *req);
    void *stream;
} request;

/* One of the things that an endpoint can be asked. */
typedef struct {
    const char *description; /* completes "... does not apply to " */
    /* A request gets the first form for its `model` whose `chosen_by` is empty or has a field that was given. */
    field_set chosen_by;
    unsigned model;
    field_set allowed, required; /* `allowed` need not repeat `chosen_by` or `required`, nor hold `pretty` */
    /* Seconds of one core that `answer` will take, worked out in next to no time once any table is read. NULL for
     * microseconds. */
    double (*estimate_seconds)(const request *req);
    const char *remedy; /* how to ask for less, where that estimate can pass the limit */
    /* Writes the reply's members, all but `warnings`. Whatever it wrote is dropped if it then returns false. */
    bool (*answer)(request *req);
} form;

struct endpoint {
    const char *path;
    const form *const *forms; /* ends with NULL */
    /* NULL where api/data reads the table. Otherwise it does for a body what table_open_sink does. */
    row_sink *(*open_sink)(request *req);
};

static inline bool is_given(const request *req, field_set fields) { return (req->settings.given & fields) != 0; }

/* Refuses with `too_much_work` what is estimated to take over the limit. `remedy` says how to ask for less. */
bool request_afford(request *req, double seconds, const char *remedy);
/* Refuses a one-sided level whose bound would lie on the wrong side of the estimate. */
bool request_check_level(request *req);
/* Refuses a listed sample whose outcomes were only tallied, and says which field to send first. */
bool request_needs_bits(request *req, const sample *listed, const char *pointer);
/* Refuses with `too_much_work` once the client has left or the deadline has passed. */
bool request_may_go_on(request *req);

/* Turns a status of the library into true, or into the problem that fits it. */
bool request_check(request *req, bern_status status);

#endif
