/* Compares replies to one question that was sent in different ways. */
#ifndef TESTS_FIGURES_H
#define TESTS_FIGURES_H

#include "support/client.h"

/* Status 200, and the same reply but for what tells how it was read: `table`, `labels` and the warnings' messages. */
void expect_same_figures(const reply *got, const reply *want);

#endif
