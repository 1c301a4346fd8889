// The library's side of the helper processes: started on demand, kept warm, and replaced when they die.
#ifndef RUNTIME_COMPILE_POOL_H
#define RUNTIME_COMPILE_POOL_H

#include "base/fork.h"
#include "compiler/protocol/protocol.h"
#include "compiler/protocol/request.h"
#include "runtime/compile/process.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MAX_WORKERS = 16 };

typedef struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t freed;
    ForkGuard guard;
    Worker idle[MAX_WORKERS];
    unsigned idle_count, busy_count;
    uint64_t finished;          // requests so far
    int waited_on[MAX_WORKERS]; // sockets, or zero
    atomic_bool is_interrupted;
} Pool;

void pool_start(Pool *pool);
void pool_stop(Pool *pool);
// Fails the requests that are under way, and all later ones.
void pool_interrupt(Pool *pool);
// Has a helper answer the request, and leaves its packed reply in `reply`.
kjit_status pool_ask(Pool *pool, const char *program, const char *nvrtc, const Request *request, Buffer *reply);

#endif
