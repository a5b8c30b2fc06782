/* Reads a body of JSON as it arrives: each bulk field into its own form, and the rest into the settings. */
#ifndef API_CALL_JSON_BODY_H
#define API_CALL_JSON_BODY_H

#include "api/frame/fields.h"
#include "formats/json/sample_reader.h"
#include "formats/records/record_paths.h"

typedef struct {
    request *req;
    bool is_bare_array; /* that has had no element yet */
    json_parser json;
    const field *current, *previous; /* the first is that whose value is being read, or comes next */
    value_reader *reader;            /* NULL between values */
    unsigned value_depth;            /* the containers around that value */
    uint64_t bulk_start, bulk_bytes; /* the offset of the current bulk value, and the size of all before it */
    uint64_t keepable;               /* how many more outcomes may be kept as bits */
    option_reader option;
    sample_reader list;
    sample samples;
    group_list groups;
    /* A refused body may be some other document, with records inside. These members search it for them, so that the
     * refusal can suggest `records`. */
    record_paths *search;
    uint64_t search_end;
    problem search_fault;
    json_parser *searching; /* `json`, or the scout; NULL until the refusal */
    bool is_table_meant;    /* by the query string */
    /* An object called `data` is read as columns. In case it holds records instead, a second parser, the scout,
     * searches it. */
    json_parser *scout;
    bool has_ended;
} json_body;

void json_body_start(json_body *body, request *req);
bool json_body_feed(json_body *body, const char *piece, size_t length);
bool json_body_finish(json_body *body);
/* For a refusal that came after the body's end. */
void json_body_explain_refusal(json_body *body);

#endif
