#include "http/heap.h"

#include <malloc.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

static const double KEEP_SECONDS = 2;
/* A larger buffer gets a mapping of its own, which grows without a copy. A copy would hold up the I/O thread. */
static const double MOST_COPIED_BYTES = 12 << 20;

/* Each thread has a heap of its own. malloc_trim leaves the free top of those alone: only freeing a block of 64 KiB or
 * more in that heap trims it. So each thread that is in use leaves such a block here, for the sweep to free. */
typedef struct handle {
    struct handle *next;
    char unused[64 << 10];
} handle;

static _Atomic(handle *) handles;
static atomic_uint round_number = 1;
static int kept_bytes;

/* What all threads keep at the tops of their heaps comes to at most a sixteenth of --max-memory. */
void heap_configure(const http_options *options) {
    double share = (double)options->max_memory / 16 / (2 * (double)options->threads);
    kept_bytes = (int)fmax(512 << 10, fmin(share, 64 << 20));
    mallopt(M_TRIM_THRESHOLD, kept_bytes);
    mallopt(M_MMAP_THRESHOLD, (int)fmin(kept_bytes / 2.0, MOST_COPIED_BYTES));
    mallopt(M_MXFAST, 0); /* otherwise freeing each arena would first consolidate the fast bins */
}

void heap_note_use(void) {
    static _Thread_local unsigned noted_round;
    if (noted_round == round_number) return;
    noted_round = round_number;
    handle *mine = malloc(sizeof *mine);
    if (!mine) return;
    mine->next = handles;
    while (!atomic_compare_exchange_weak(&handles, &mine->next, mine)) continue;
}

void heap_sweep(double now) {
    static double due;
    if (!handles) due = now + KEEP_SECONDS;
    if (now < due) return;
    handle *block = atomic_exchange(&handles, NULL);
    round_number++;
    due = now + KEEP_SECONDS;
    mallopt(M_TRIM_THRESHOLD, 0);
    for (handle *next; block; block = next) {
        next = block->next;
        free(block);
    }
    mallopt(M_TRIM_THRESHOLD, kept_bytes);
    malloc_trim(0);
}
