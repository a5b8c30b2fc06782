#include "logistic/work.h"

#include <math.h>

#define WORK_BETWEEN_ASKS 1e6

bool bern_should_stop(bern_model *m) {
    if (m->work - m->work_when_asked > WORK_BETWEEN_ASKS && !m->stopped) {
        m->work_when_asked = m->work;
        m->stopped = bern_stop_asked(m->stop);
    }
    return m->stopped;
}

void bern_keep_pace(bern_model *m, double needed) {
    if (m->most_work <= 0 || needed <= m->most_work) return;
    m->needed_work = needed;
    m->stopped = true;
}

bern_multimodality bern_multimodality_of(double rows, double terms, bool separated) {
    const double crowded_rows = 20; /* with fewer rows a term, one row can make a local maximum */
    if (separated) return BERN_LIKELY;
    return rows < crowded_rows * terms ? BERN_POSSIBLE : BERN_UNLIKELY;
}

size_t bern_restart_count(double size, bern_multimodality multimodality) {
    static const size_t starts[] = {[BERN_UNLIKELY] = BERN_PLAIN_STARTS, [BERN_POSSIBLE] = 16, [BERN_LIKELY] = 48};
    const double largest_with_random_starts = 3e4;
    if (size <= largest_with_random_starts) return starts[multimodality];
    return multimodality != BERN_UNLIKELY && size <= BERN_LARGEST_SEARCHED ? BERN_PLAIN_STARTS : 0;
}

double bern_light_pass_work(bern_shape s) {
    double rows = ceil(s.rows / BERN_ROW_MULTIPLE) * BERN_ROW_MULTIPLE;
    return rows * (bern_load_work(s.dense, s.coded) + BERN_LINK_WORK + 3 * bern_vector_work(s.dense, s.coded));
}

double bern_full_pass_work(bern_shape s) {
    return bern_light_pass_work(s) + s.rows * bern_matrix_work(s.dense, s.coded) + bern_algebra_work(s.terms);
}

static bern_shape shape_in_use(const bern_model *m) {
    const bern_arrangement *arranged = m->arrangement;
    return (bern_shape){(double)m->totals.rows, (double)m->space.size, (double)arranged->dense_count,
                        (double)arranged->coded_count};
}

double bern_pass_work(const bern_model *m) { return bern_full_pass_work(shape_in_use(m)); }
double bern_score_pass_work(const bern_model *m) { return bern_light_pass_work(shape_in_use(m)); }
