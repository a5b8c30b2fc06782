#include "logistic/objective.h"

#include "logistic/firth.h"
#include "logistic/newton.h"

const bern_objective bern_plain_likelihood = {
    .maximize = bern_maximize,
    .concave = true,
    .passes = 1,
    .default_inference = BERN_INFERENCE_WALD,
};

const bern_objective bern_firth_likelihood = {
    .maximize = bern_maximize_firth,
    .add_penalty = bern_add_firth_penalty,
    .passes = 2,
    .default_inference = BERN_INFERENCE_LIKELIHOOD,
};

const bern_objective *bern_objective_of(bern_penalty penalty) {
    static const bern_objective *const objectives[] = {
        [BERN_PENALTY_NONE] = &bern_plain_likelihood,
        [BERN_PENALTY_FIRTH] = &bern_firth_likelihood,
    };
    return (size_t)penalty < sizeof objectives / sizeof objectives[0] ? objectives[penalty] : NULL;
}

bern_inference bern_inference_of(const bern_logistic_options *options) {
    if (options->inference != BERN_INFERENCE_DEFAULT) return options->inference;
    return bern_objective_of(options->penalty)->default_inference;
}
