#include "base/budget.h"

#include <malloc.h>

/* An account that holds less is not worth evicting, and so takes no lock. */
enum { LEAST_EVICTED = 256 << 10 };

budget_account budget_open(memory_budget *budget, void (*evict)(budget_account *self)) {
    uint64_t serial = atomic_fetch_add_explicit(&budget->accounts_opened, 1, memory_order_relaxed);
    return (budget_account){.budget = budget, .serial = serial, .evict = evict};
}

static bool take_if_free(memory_budget *budget, size_t bytes) {
    size_t used = atomic_load_explicit(&budget->used, memory_order_relaxed);
    do {
        if (bytes > budget->limit - used) return false;
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + bytes));
    return true;
}

/* An account in use is in the middle of one piece of its body, so the wait for it is short. Waits go only from older
 * accounts to younger ones, so there is no deadlock. */
static bool take_from_younger(const budget_account *self, size_t bytes) {
    memory_budget *budget = self->budget;
    bool taken;
    pthread_mutex_lock(&budget->lock);
    while (!(taken = take_if_free(budget, bytes)) && budget->evictable && budget->evictable->serial > self->serial) {
        budget_account *youngest = budget->evictable;
        youngest->is_evicted = true;
        if (youngest->is_paused) {
            budget->evictable = youngest->next;
            youngest->evict(youngest);
        } else {
            pthread_cond_wait(&budget->account_left, &budget->lock);
        }
    }
    pthread_mutex_unlock(&budget->lock);
    return taken;
}

/* What one thread frees stays in that thread's heap, where another cannot use it. So it counts against the limit until
 * it has gone back to the system. */
static void return_free_pages(memory_budget *budget) {
    size_t freed = atomic_load_explicit(&budget->freed, memory_order_relaxed);
    size_t unused = budget->limit - atomic_load_explicit(&budget->used, memory_order_relaxed);
    if (freed <= unused + budget->limit / 32) return;
    atomic_store_explicit(&budget->freed, 0, memory_order_relaxed);
    malloc_trim(0);
}

bool budget_charge(budget_account *self, size_t bytes) {
    memory_budget *budget = self->budget;
    if (bytes > budget->limit - self->held) return false;
    if (!take_if_free(budget, bytes) && !take_from_younger(self, bytes)) return false;
    self->held += bytes;
    return_free_pages(budget);
    return true;
}

void budget_refund(budget_account *self, size_t bytes) {
    self->held -= bytes;
    atomic_fetch_add_explicit(&self->budget->freed, bytes, memory_order_relaxed);
    atomic_fetch_sub_explicit(&self->budget->used, bytes, memory_order_relaxed);
}

/* The link to `self` in the list, or to where it would be. */
static budget_account **place_of(const budget_account *self) {
    budget_account **link = &self->budget->evictable;
    while (*link && (*link)->serial > self->serial) link = &(*link)->next;
    return link;
}

static void leave_list(budget_account *self) {
    budget_account **link = place_of(self);
    if (*link == self) *link = self->next;
    pthread_cond_broadcast(&self->budget->account_left);
}

/* Runs one change under the lock, and says whether the account has been spared. */
static bool change(budget_account *self, void (*step)(budget_account *self)) {
    pthread_mutex_lock(&self->budget->lock);
    step(self);
    bool spared = !self->is_evicted;
    pthread_mutex_unlock(&self->budget->lock);
    return spared;
}

static void pause_step(budget_account *self) {
    if (!self->has_paused) {
        budget_account **link = place_of(self);
        self->next = *link;
        *link = self;
    }
    self->has_paused = true;
    self->is_paused = !self->is_evicted;
}

static void resume_step(budget_account *self) { self->is_paused = false; }

static void keep_step(budget_account *self) {
    if (self->is_evicted) self->evict(self);
    leave_list(self);
    self->has_paused = self->is_paused = false;
}

bool budget_pause(budget_account *self) {
    return (!self->has_paused && self->held < LEAST_EVICTED) || change(self, pause_step);
}

bool budget_resume(budget_account *self) { return !self->has_paused || change(self, resume_step); }

bool budget_keep(budget_account *self) { return !self->has_paused || change(self, keep_step); }
