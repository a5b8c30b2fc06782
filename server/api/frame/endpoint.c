#include "api/frame/endpoint.h"

#include "base/limits.h"

bool request_afford(request *req, double seconds, const char *remedy) {
    return seconds <= MAX_WORK_SECONDS || refuse(&req->fault, PROBLEM_TOO_MUCH_WORK, NULL,
                                                 "this would take about %.3g s of one core, and the limit is %d s; %s",
                                                 seconds, MAX_WORK_SECONDS, remedy);
}

bool request_check_level(request *req) {
    const settings *asked = &req->settings;
    return asked->alternative == BERN_TWO_SIDED || asked->level > 0.5 ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/level",
                  "level is %g; for one side it must be above 0.5, such as 0.95", asked->level);
}

bool request_check(request *req, bern_status status) {
    static const struct {
        problem_code code;
        const char *detail;
    } failures[] = {
        [BERN_EDOMAIN] = {PROBLEM_INVALID_VALUE, "a value lies outside the range in which this can be computed"},
        [BERN_ENOCONVERGE] = {PROBLEM_NO_CONVERGENCE,
                              "the iteration did not settle; try fewer terms, or \"penalty\": \"firth\""},
        [BERN_ESEPARATION] = {PROBLEM_SEPARATION, "the likelihood has no maximum; use \"penalty\": \"firth\""},
        [BERN_ESTOPPED] = {PROBLEM_TOO_MUCH_WORK, "the work ran past its deadline; ask for less in one request"},
    };
    return status == BERN_OK || refuse(&req->fault, failures[status].code, NULL, "%s", failures[status].detail);
}

bool request_may_go_on(request *req) { return !bern_stop_asked(req->stop) || request_check(req, BERN_ESTOPPED); }

bool request_needs_bits(request *req, const sample *listed, const char *pointer) {
    return listed->ones ||
           refuse(
               &req->fault, PROBLEM_TOO_LARGE, pointer,
               "past %d (2^25) outcomes a request they are only tallied, unless paired, model, data or probabilities "
               "comes first; put that field before the outcomes, or in the query string",
               MAX_KEPT_OUTCOMES);
}
