/* The memory that all requests may hold together. When it is spent, an older request takes the memory of younger ones
 * that are still uploading (the wound-wait rule), so the oldest finishes where otherwise all might fail in turn. */
#ifndef BASE_BUDGET_H
#define BASE_BUDGET_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct budget_account budget_account;

/* In bytes. Start from zeros and a limit, which is how glibc initialises the lock and the condition too. */
typedef struct {
    size_t limit;
    atomic_size_t used;
    atomic_size_t freed; /* since the allocator last returned its free pages to the system */
    _Atomic uint64_t accounts_opened;
    pthread_mutex_t lock;
    pthread_cond_t account_left;
    budget_account *evictable; /* the youngest first */
} memory_budget;

/* One request's part of a budget. One thread at a time owns it. */
struct budget_account {
    memory_budget *budget;
    uint64_t serial;
    size_t held;
    void (*evict)(budget_account *self); /* frees what it holds; called on another's thread, while this is paused */
    bool has_paused;
    /* Once `has_paused` is set, the budget's lock guards these. */
    bool is_paused, is_evicted;
    budget_account *next;
};

budget_account budget_open(memory_budget *budget, void (*evict)(budget_account *self));
/* False if the bytes cannot be had, even from younger accounts. */
bool budget_charge(budget_account *self, size_t bytes);
void budget_refund(budget_account *self, size_t bytes);

/* See arena_pause. */
bool budget_pause(budget_account *self);
bool budget_resume(budget_account *self);
bool budget_keep(budget_account *self);

#endif
