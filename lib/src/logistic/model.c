#include "logistic/model.h"

static void add_dense_column(bern_model *m, size_t place) {
    bern_arrangement *arranged = m->arrangement;
    arranged->column_of_term[m->terms[place].index] = (uint32_t)arranged->dense_count;
    arranged->place_of_column[arranged->dense_count++] = (uint32_t)place;
}

void bern_use_terms(bern_model *m, size_t count) {
    bern_arrangement *arranged = m->arrangement;
    m->space.size = count;
    arranged->coded_count = arranged->dense_count = 0;
    for (size_t term = 0; term <= BERN_NO_TERM; term++)
        arranged->place_of_term[term] = arranged->column_of_term[term] = bern_spare_place(m);
    for (size_t j = 0; j < count; j++) arranged->place_of_term[m->terms[j].index] = (uint32_t)j;

    size_t place = m->design.intercept;
    if (m->design.intercept) add_dense_column(m, 0);
    for (size_t f = 0; f < bern_design_features(&m->design); f++) {
        bern_feature_state *feature = &m->features[f];
        size_t end = feature->recipe.terms.first + feature->recipe.terms.count;
        bool coded = bern_is_coded(&feature->recipe);
        feature->places.first = place;
        for (; place < count && m->terms[place].index < end; place++)
            if (!coded) add_dense_column(m, place);
        feature->places.count = place - feature->places.first;
        if (coded && feature->places.count > 0) arranged->coded_count++;
    }
}
