/* /simulate: the summary of an experiment. api/simulate/simulate_include.c adds its replicates. */
#include <sys/random.h>

#include "api/frame/work.h"
#include "api/simulate/simulate_include.h"
#include "base/limits.h"

static const double STEPS_PER_INCLUDED_REPLICATE = 20, STEPS_PER_INCLUDED_SAMPLE = 1;

static bern_experiment experiment_of(const settings *asked) {
    return (bern_experiment){.p = asked->p.count == 1 ? asked->p.items[0] : 0,
                             .trials = asked->trials,
                             .replicates = asked->replicates,
                             .seed = asked->seed,
                             .method = asked->method,
                             .level = asked->level};
}

static double included_estimates(const settings *asked) {
    return asked->include & INCLUDE_ESTIMATES ? (double)asked->replicates : 0;
}

static double included_samples(const settings *asked) {
    return asked->include & INCLUDE_SAMPLES ? (double)asked->replicates * (double)asked->trials : 0;
}

static bool check_settings(const settings *asked, problem *fault) {
    if (asked->p.count != 1)
        return refuse(fault, PROBLEM_INVALID_VALUE, "/p",
                      "p holds %zu numbers; a simulation takes one, so send a request for each", asked->p.count);
    if (asked->trials == 0)
        return refuse(fault, PROBLEM_INVALID_VALUE, "/trials", "trials is 0; each sample needs at least 1");
    if (asked->replicates == 0 || asked->replicates > BERN_MAX_REPLICATES)
        return refuse(fault, PROBLEM_INVALID_VALUE, "/replicates", "replicates is %.0f; it must be from 1 to 1e12",
                      (double)asked->replicates);
    if (asked->include & INCLUDE_EFFECTS)
        return refuse(fault, PROBLEM_INVALID_VALUE, "/include",
                      "include has \"effects\", which belongs to a regression; a simulation can include \"estimates\" "
                      "and \"samples\"");
    if (included_estimates(asked) > MAX_INCLUDED_ESTIMATES)
        return refuse(fault, PROBLEM_TOO_LARGE, "/include",
                      "include asks for %.0f estimates, and the limit is %d; lower replicates, or leave include out "
                      "and read the histogram",
                      included_estimates(asked), MAX_INCLUDED_ESTIMATES);
    if (included_samples(asked) > MAX_INCLUDED_SAMPLES)
        return refuse(fault, PROBLEM_TOO_LARGE, "/include",
                      "include asks for %.15g samples (replicates times trials), and the limit is %d; lower either, or "
                      "include only the estimates",
                      included_samples(asked), MAX_INCLUDED_SAMPLES);
    return true;
}

static double estimate_seconds(const request *req) {
    const settings *asked = &req->settings;
    if (!check_settings(asked, &(problem){.memory = req->memory})) return 0; /* a refusal needs no work */
    bern_experiment experiment = experiment_of(asked);
    double replicates = asked->include ? (double)asked->replicates : 0;
    double to_include = replicates * STEPS_PER_INCLUDED_REPLICATE + included_samples(asked) * STEPS_PER_INCLUDED_SAMPLE;
    return work_seconds(WORK_STEP, bern_simulate_work(&experiment) + to_include);
}

/* Below 2^53, so that any JSON reader can send it back. */
static bool draw_seed(request *req, uint64_t *seed) {
    if (getentropy(seed, sizeof *seed) != 0)
        return refuse(&req->fault, PROBLEM_BUSY, "/seed", "the system gave no random seed; send one as seed");
    *seed %= UINT64_C(1) << 53;
    return true;
}

static void write_histogram(writer *out, const bern_simulation *result, double trials) {
    write_array(out, "histogram");
    for (const bern_bin *bin = result->bins; bin < result->bins + result->bin_count; bin++) {
        write_object(out, NULL);
        write_number(out, "from", (double)bin->first / trials);
        write_number(out, "to", (double)bin->last / trials);
        write_count(out, "count", bin->count);
        write_number(out, "expected", bin->expected);
        write_object_end(out);
    }
    write_array_end(out);
}

static void write_coverage(writer *out, const char *key, const char *method, bern_simulated coverage) {
    write_object(out, key);
    if (method) write_text(out, "method", method);
    write_number(out, "simulated", coverage.simulated);
    write_number(out, "exact", coverage.exact);
    write_object_end(out);
}

static void write_summary(writer *out, const bern_experiment *experiment, const bern_simulation *result) {
    write_number(out, "p", experiment->p);
    write_count(out, "trials", experiment->trials);
    write_count(out, "replicates", experiment->replicates);
    write_count(out, "seed", experiment->seed);
    write_text(out, "generator", BERN_GENERATOR);
    write_number(out, "level", experiment->level);
    write_number(out, "mean", result->mean.simulated);
    write_number(out, "variance", result->variance.simulated);
    write_number(out, "bias", result->mean.simulated - experiment->p);
    write_number(out, "share_at_p", result->share_at_p.simulated);
    write_object(out, "theory");
    write_number(out, "mean", result->mean.exact);
    write_number(out, "variance", result->variance.exact);
    write_number(out, "share_at_p", result->share_at_p.exact);
    write_object_end(out);
    write_histogram(out, result, (double)experiment->trials);
    write_object(out, "coverage");
    write_coverage(out, "wald", NULL, result->wald_coverage);
    write_coverage(out, "interval", bern_method_name(experiment->method), result->method_coverage);
    write_object_end(out);
}

static bool answer(request *req) {
    if (!check_settings(&req->settings, &req->fault)) return false;
    bern_experiment experiment = experiment_of(&req->settings);
    if (!is_given(req, FIELD(SEED)) && !draw_seed(req, &experiment.seed)) return false;
    bern_simulation result;
    if (!request_check(req, bern_simulate(&experiment, req->stop, &result))) return false;
    write_summary(&req->out, &experiment, &result);
    return !req->settings.include || include_replicates(req, &experiment, &result);
}

static const form simulation_form = {
    .description = "a simulation",
    .required = FIELD(P) | FIELD(TRIALS),
    .allowed = FIELD(REPLICATES) | FIELD(SEED) | FIELD(LEVEL) | FIELD(METHOD) | FIELD(INCLUDE),
    .estimate_seconds = estimate_seconds,
    .remedy = "lower replicates or trials",
    .answer = answer,
};

const endpoint simulate_endpoint = {"/simulate", .forms = (const form *const[]){&simulation_form, NULL}};
