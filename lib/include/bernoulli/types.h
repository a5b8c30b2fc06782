/* What every part of libbernoulli shares. The library does no I/O, works in its caller's memory and has no mutable
 * globals, so any function may be called from any thread. A value that is undefined is NaN. */
#ifndef BERNOULLI_TYPES_H
#define BERNOULLI_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BERN_MAX_TRIALS ((UINT64_C(1) << 53) - 1) /* every count is exact as a double */

typedef enum {
    BERN_OK,
    BERN_EDOMAIN,     /* an argument is outside the function's stated domain; outputs are untouched */
    BERN_ENOCONVERGE, /* an iteration did not settle */
    BERN_ESEPARATION, /* the likelihood has no maximum */
    BERN_ESTOPPED     /* the caller's bern_stop asked for it */
} bern_status;

/* What a status means, as static text in English. Never NULL. */
const char *bern_strerror(bern_status status);

typedef struct {
    uint64_t successes, trials;
} bern_counts;

/* `log` is the natural logarithm, and stays right after `value` underflows. */
typedef struct {
    double value, log;
} bern_p_value;

typedef struct {
    double lower, upper;
} bern_bounds;

typedef enum { BERN_TWO_SIDED, BERN_LESS, BERN_GREATER } bern_alternative;

/* Long computations call `asked` every few milliseconds, and give up with BERN_ESTOPPED once it returns true.
 * A zeroed bern_stop never stops. */
typedef struct {
    bool (*asked)(void *context);
    void *context;
} bern_stop;

static inline bool bern_stop_asked(bern_stop stop) { return stop.asked && stop.asked(stop.context); }

#ifdef __cplusplus
}
#endif

#endif
