/* The fitted model on new rows. */
#include <math.h>

#include "logistic/df.h"
#include "logistic/pass.h"
#include "logistic/wald.h"
#include "logistic/work.h"

/* A block leaves out collinear terms, so a NaN in one of those would not reach the logit. */
static void mark_unknown_rows(const bern_design *design, const bern_new_rows *data, const bern_rows *rows,
                              double *logits) {
    for (size_t j = 0; j < design->column_count; j++)
        for (size_t i = 0; !bern_is_factor(design, j) && i < rows->count; i++)
            if (isnan(data->columns[j][rows->first + i])) logits[i] = NAN;
}

/* The rows are copied first, since a pass over the design would overwrite their block. */
static void find_df(bern_model *m, const bern_source *source, size_t first, bool many, double *out) {
    bern_space s = m->space;
    bern_rows rows = bern_working_rows(m, source, first);
    double *contrasts = m->scratch.prediction.contrasts;
    memset(contrasts, 0, rows.count * s.stride * sizeof *contrasts);
    for (size_t i = 0; i < rows.count; i++) bern_add_row(m, &rows, i, 1, contrasts + i * s.stride);
    if (many)
        bern_bound_df(m, contrasts, rows.count, out);
    else
        bern_find_df(m, contrasts, rows.count, out, NULL);
}

/* The variance of a logit is taken in the working basis. In the caller's terms it would cancel to nothing for a column
 * of timestamps. */
bern_status bern_logistic_predict_rows(const bern_logistic_result *fit, const bern_new_rows *data, bern_stop stop,
                                       bern_prediction *out) {
    bern_model m = *fit->model;
    if (!bern_codes_are_valid(&m.design, data) || (m.design.offsets && !data->offsets)) return BERN_EDOMAIN;
    bern_source source = {.data = *data};
    double logits[BERN_BLOCK_ROWS], variances[BERN_BLOCK_ROWS], df[BERN_BLOCK_ROWS];
    m.stop = stop;
    m.space.kernel->fill(df, BERN_BLOCK_ROWS, INFINITY);
    bool many = m.units && bern_prepare_for_contrasts(&m, data->rows);
    for (size_t first = 0; first < data->rows; first += BERN_BLOCK_ROWS) {
        if (bern_should_stop(&m)) return BERN_ESTOPPED;
        bern_rows rows = bern_working_rows(&m, &source, first);
        bern_row_logits(&m, &rows, m.at.beta, data->offsets, logits);
        bern_row_variances(&m, &rows, m.errors, variances);
        if (fit->rank < fit->terms || m.design.factors) mark_unknown_rows(&m.design, data, &rows, logits);
        if (m.units) find_df(&m, &source, first, many, df);
        for (size_t i = 0; i < rows.count; i++) {
            double logit = logits[i], error = sqrt(fabs(variances[i]));
            double margin = error == 0 ? 0 : bern_critical_value(&m, df[i]) * error;
            out[first + i] = (bern_prediction){bern_logistic(logit),
                                               {bern_logistic(logit - margin), bern_logistic(logit + margin)},
                                               isnan(logit) ? NAN : df[i]};
        }
    }
    return m.stopped ? BERN_ESTOPPED : BERN_OK;
}

bern_status bern_logistic_predict(const bern_logistic_result *fit, const double *const *columns, size_t rows,
                                  bern_stop stop, bern_prediction *out) {
    return bern_logistic_predict_rows(fit, &(bern_new_rows){.rows = rows, .columns = columns}, stop, out);
}
