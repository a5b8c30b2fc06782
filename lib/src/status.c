#include "bernoulli/types.h"

const char *bern_strerror(bern_status status) {
    /* The switch has no default, so that the compiler warns of any status that is left out. */
    switch (status) {
    case BERN_OK:
        return "success";
    case BERN_EDOMAIN:
        return "an argument is outside the function's domain";
    case BERN_ENOCONVERGE:
        return "an iteration did not converge";
    case BERN_ESEPARATION:
        return "the likelihood has no maximum";
    case BERN_ESTOPPED:
        return "stopped at the caller's request";
    }
    return "unknown status";
}
