/* The fitted model on new rows. */
#include <math.h>

#include "logistic/pass.h"
#include "logistic/work.h"

static double logistic(double logit) {
    double e = exp(-fabs(logit));
    return (logit > 0 ? 1 : e) / (1 + e);
}

/* A block leaves out collinear terms, so a NaN in one of those would not reach the logit. */
static void mark_unknown_rows(const bern_design *design, const bern_new_rows *data, const bern_rows *rows,
                              double *logits) {
    for (size_t j = 0; j < design->column_count; j++)
        for (size_t i = 0; !bern_is_factor(design, j) && i < rows->count; i++)
            if (isnan(data->columns[j][rows->first + i])) logits[i] = NAN;
}

/* The variance of a logit is taken in the working basis. In the caller's terms it would cancel to nothing for a column
 * of timestamps. */
bern_status bern_logistic_predict_rows(const bern_logistic_result *fit, const bern_new_rows *data, bern_stop stop,
                                       bern_prediction *out) {
    bern_model m = *fit->model;
    if (!bern_codes_are_valid(&m.design, data) || (m.design.offsets && !data->offsets)) return BERN_EDOMAIN;
    bern_source source = {.data = *data};
    double logits[BERN_BLOCK_ROWS], variances[BERN_BLOCK_ROWS];
    m.stop = stop;
    for (size_t first = 0; first < data->rows; first += BERN_BLOCK_ROWS) {
        if (bern_should_stop(&m)) return BERN_ESTOPPED;
        bern_rows rows = bern_working_rows(&m, &source, first);
        bern_row_logits(&m, &rows, data->offsets, logits);
        bern_row_variances(&m, &rows, m.errors, variances);
        if (fit->rank < fit->terms || m.design.factors) mark_unknown_rows(&m.design, data, &rows, logits);
        for (size_t i = 0; i < rows.count; i++) {
            double logit = logits[i], margin = m.critical * sqrt(fabs(variances[i]));
            out[first + i] = (bern_prediction){logistic(logit), {logistic(logit - margin), logistic(logit + margin)}};
        }
    }
    return BERN_OK;
}

bern_status bern_logistic_predict(const bern_logistic_result *fit, const double *const *columns, size_t rows,
                                  bern_stop stop, bern_prediction *out) {
    return bern_logistic_predict_rows(fit, &(bern_new_rows){.rows = rows, .columns = columns}, stop, out);
}
