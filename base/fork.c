#include "base/fork.h"

#include <sched.h>

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static ForkGuard *guards;

// Releases the brief locks that come before `end`, and the list.
static void unlock_until(const ForkGuard *end) {
    for (ForkGuard *guard = guards; guard != end; guard = guard->next)
        if (guard->holding == HELD_BRIEFLY) pthread_mutex_unlock(guard->lock);
    pthread_mutex_unlock(&list_lock);
}

// It takes all of them or none, so the order in which other threads nest them cannot deadlock it.
static void before_fork(void) {
    for (;;) {
        pthread_mutex_lock(&list_lock);
        ForkGuard *guard = guards;
        while (guard && (guard->holding == HELD_LONG || pthread_mutex_trylock(guard->lock) == 0)) guard = guard->next;
        if (!guard) return;
        unlock_until(guard);
        sched_yield();
    }
}

static void after_fork_in_parent(void) { unlock_until(NULL); }

static void after_fork_in_child(void) {
    for (ForkGuard *guard = guards; guard; guard = guard->next) {
        bool was_held = guard->holding == HELD_LONG && pthread_mutex_trylock(guard->lock) != 0;
        if (was_held)
            pthread_mutex_init(guard->lock, NULL);
        else
            pthread_mutex_unlock(guard->lock);
        if (guard->in_child) guard->in_child(guard->data, was_held);
    }
    pthread_mutex_unlock(&list_lock);
}

// At load, since a fork that is under way in another thread would skip handlers added later.
__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

void fork_guard_start(ForkGuard *guard, pthread_mutex_t *lock, Holding holding, InChild *in_child, void *data) {
    pthread_mutex_lock(&list_lock);
    *guard = (ForkGuard){lock, holding, in_child, data, .next = guards, .link = &guards};
    if (guards) guards->link = &guard->next;
    guards = guard;
    pthread_mutex_unlock(&list_lock);
}

void fork_guard_stop(ForkGuard *guard) {
    pthread_mutex_lock(&list_lock);
    *guard->link = guard->next;
    if (guard->next) guard->next->link = guard->link;
    pthread_mutex_unlock(&list_lock);
}
