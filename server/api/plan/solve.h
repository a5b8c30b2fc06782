/* Finds what a plan leaves out. */
#ifndef API_PLAN_SOLVE_H
#define API_PLAN_SOLVE_H

#include "api/plan/study.h"

/* Fills in the question's `trials`, and its study's `p` and `half_width`. Where there is no answer it refuses, and says
 * what is within reach. */
bool plan_solve(request *req, plan_question *question);

#endif
