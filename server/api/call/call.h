/* One call of an endpoint, as the HTTP layer sees it: bytes in, bytes out. In order:
 *
 *   call_begin, call_add_query for each parameter, call_end_query, call_feed for each piece of the body,
 *   call_end_body, call_run (on any thread), then call_reply and, while the reply is not `complete`, call_continue.
 *
 * Once a step returns false the request is refused: skip the other steps, and take the refusal from call_problem. */
#ifndef API_CALL_CALL_H
#define API_CALL_CALL_H

#include "api/frame/endpoints.h"
#include "base/problem.h"
#include "base/span.h"
#include "bernoulli/types.h"

typedef struct call call;

/* The call lives in `memory`. NULL when that has no room. `content_type` may be NULL, and lasts as long as the call. */
call *call_begin(const endpoint *target, const char *content_type, arena *memory);
/* Both are percent-decoded, and may hold any bytes. `value` is NULL where there was no `=`. */
bool call_add_query(call *self, const char *key, size_t key_length, const char *value, size_t value_length);
bool call_end_query(call *self);
/* Optional: the length that the body is said to have. It only guides how memory grows. */
void call_expect_body(call *self, uint64_t length);
/* Optional: the most bytes that the body may have once its files are inflated. */
void call_limit_body(call *self, uint64_t most);
bool call_feed(call *self, const char *piece, size_t length);
/* The same from the front of `piece`. It leaves a rest only after enough work for one turn of the thread. */
bool call_feed_some(call *self, byte_span *piece);
/* Checks the request as a whole, in little time, and estimates the `seconds` of one core that call_run will take. */
bool call_end_body(call *self, double *seconds);
/* Gives up with `too_much_work` once `stop` asks it to. */
bool call_run(call *self, bern_stop stop);

/* Its text lives in the call's arena, or is static. */
const problem *call_problem(call *self);
bool call_is_pretty(const call *self);

typedef struct {
    const char *text; /* lasts until call_continue, or as long as the arena */
    size_t length;
    bool complete; /* whether this is the last piece */
} reply_piece;

reply_piece call_reply(const call *self);
/* Replaces the piece that call_reply gives with the next, of some tens of kilobytes, in about a millisecond at most.
 * False when memory ran out, and the reply cannot be finished. */
bool call_continue(call *self);

#endif
