#include "api/frame/reply_members.h"

void write_p_value(writer *out, bern_p_value p_value) {
    write_number(out, "p_value", p_value.value);
    write_number(out, "log_p_value", p_value.log);
}

void write_adjusted_p_values(writer *out, bern_p_value holm, bern_p_value fdr) {
    write_number(out, "p_value_holm", holm.value);
    write_number(out, "log_p_value_holm", holm.log);
    write_number(out, "p_value_fdr", fdr.value);
    write_number(out, "log_p_value_fdr", fdr.log);
}

void write_bounds(writer *out, bern_bounds bounds) {
    write_number(out, "lower", bounds.lower);
    write_number(out, "upper", bounds.upper);
}

void write_scores(writer *out, const bern_scores *scores) {
    write_number(out, "log_likelihood", scores->log_likelihood);
    write_number(out, "cross_entropy", scores->cross_entropy);
    write_number(out, "brier", scores->brier);
}

void write_sample_size(writer *out, const sample *data, warnings *raised) {
    if (data->missing > 0) warn(raised, WARNING_MISSING_VALUES);
    write_count(out, "trials", data->tally.counts.trials);
    write_count(out, "successes", data->tally.counts.successes);
    write_count(out, "missing", data->missing);
}
