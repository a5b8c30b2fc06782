#include "api/frame/work.h"

double work_seconds(work_kind kind, double count) {
    static const double nanoseconds[WORK_KIND_COUNT] = {
        [WORK_STEP] = 1,
        [WORK_HELD_CELL] = 10,
        [WORK_STORED_CELL] = 2,
        [WORK_NUMBER] = 50,
    };
    return 1e-9 * nanoseconds[kind] * count;
}
