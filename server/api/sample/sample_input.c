#include "api/sample/sample_input.h"

#include <inttypes.h>

#include "api/clusters/unit_fits.h"
#include "api/frame/fields.h"
#include "api/frame/work.h"

#define COUNT_FIELDS (FIELD(SUCCESSES) | FIELD(TRIALS))

static bool sample_from_counts(request *req, sample *found) {
    const settings *given = &req->settings;
    if (!is_given(req, COUNT_FIELDS))
        return refuse(
            &req->fault, PROBLEM_MISSING_FIELD, "/samples",
            "there is no sample; give \"samples\": [1, 0, 1], or \"successes\" and \"trials\", or a table as \"data\"");
    field_set lacking = COUNT_FIELDS & ~given->given;
    if (lacking)
        return refuse(&req->fault, PROBLEM_MISSING_FIELD, pointer_to_field(req->memory, first_field(lacking)->name),
                      "%s is missing; counts need both successes and trials", first_field(lacking)->name);
    if (given->successes > given->trials)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/successes",
                      "successes is %" PRIu64 ", more than the %" PRIu64
                      " trials, which count successes and failures together",
                      given->successes, given->trials);
    *found = (sample){.tally.counts = {given->successes, given->trials}};
    return given->trials > 0 || refuse(&req->fault, PROBLEM_NO_DATA, "/trials", "trials is 0; at least one is needed");
}

static bool refuse_no_trials(request *req, const sample *found) {
    const char *source = req->bulk.data ? "data" : "samples";
    const table_column *emptiest = req->bulk.data ? source_most_missing(table_source_of(req)) : NULL;
    return refuse(&req->fault, PROBLEM_NO_DATA, pointer_to_field(req->memory, source),
                  "%s %s%s; at least one 0 or 1 is needed", source,
                  found->missing > 0 ? "holds only missing values" : "is empty",
                  emptiest ? phrase(req->memory, ", such as in column \"%s\"", column_name(emptiest)) : "");
}

bool request_sample(request *req, sample *found) {
    const bulk_data *bulk = &req->bulk;
    if (!bulk->samples && !bulk->data) return sample_from_counts(req, found);

    if (bulk->data && !units_fit(req, table_tallies_of(req))) return false;
    *found = bulk->data ? table_tallies_of(req)->groups->samples[0] : *bulk->samples;
    return found->tally.counts.trials > 0 || refuse_no_trials(req, found);
}

double sample_seconds(const request *req) {
    const unit_tallies *units = req->bulk.data ? table_tallies_of(req)->units : NULL;
    return units ? work_seconds(WORK_STEP, unit_steps(&req->settings, units)) : 0;
}
