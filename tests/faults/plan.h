/* What the test shares with the server that it runs, through the file that $FAULT_PLAN names. */
#ifndef TESTS_FAULTS_PLAN_H
#define TESTS_FAULTS_PLAN_H

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    atomic_long calls;               /* allocations so far; the test resets it */
    atomic_long first_bad, last_bad; /* these fail, counted from 1 */
    atomic_long blocks, responses;   /* that are not yet freed */
    atomic_bool breaks_streams;      /* a streamed reply fails after its first piece */
} fault_plan;

static inline fault_plan *fault_plan_open(const char *path) {
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    void *plan = mmap(NULL, sizeof(fault_plan), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (plan == MAP_FAILED) abort();
    close(file);
    return plan;
}

#endif
