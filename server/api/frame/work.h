/* Turns work into seconds of one core. A forecast picks a request's thread and its place in the queue, and may refuse
 * it, but never changes a result. */
#ifndef API_FRAME_WORK_H
#define API_FRAME_WORK_H

typedef enum {
    WORK_STEP,        /* the unit in which the library counts: a few dependent operations on doubles */
    WORK_HELD_CELL,   /* to replay one cell of a held table into its sink */
    WORK_STORED_CELL, /* to settle one cell of a typed column */
    WORK_NUMBER,      /* to print one */
    WORK_KIND_COUNT
} work_kind;

double work_seconds(work_kind kind, double count);

/* Less than this is done on the spot, where handing it to a worker would cost about as much. */
#define CHEAP_SECONDS 0.5e-3

#endif
