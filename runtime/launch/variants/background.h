// A context's thread for compiling variants. It never calls the driver, so the program may exit or capture at any
// moment.
#ifndef RUNTIME_LAUNCH_VARIANTS_BACKGROUND_H
#define RUNTIME_LAUNCH_VARIANTS_BACKGROUND_H

#include "base/buffer.h"
#include "kjit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

enum { FAILURE_SIZE = 256 };

// It owns all that it needs, since its kernel may be freed meanwhile.
typedef struct CompileJob {
    atomic_uint references;
    Buffer request;
    bool no_cache;
    bool is_urgent; // it is quick, and others depend on it, so it goes first and is never cancelled

    // The queue's lock guards these four.
    struct CompileJob *next;
    bool is_queued;     // or being compiled
    double waited_ms;   // the GPU time of the launches that have gone without it
    uint64_t wanted_at; // on the queue's clock

    atomic_bool is_cancelled; // until it is wanted again
    atomic_bool is_done;      // after which the rest may be read
    kjit_output *output;      // NULL on failure
    char failure[FAILURE_SIZE];
} CompileJob;

typedef struct Background {
    kjit_context *context;
    pthread_mutex_t lock;
    pthread_cond_t wanted, idle;
    pthread_t thread;
    _Atomic(pid_t) owner; // zero until the thread starts
    CompileJob *first;
    uint64_t clock; // counts the times that any job has been wanted
    bool is_busy, is_stopping;
} Background;

void background_start(Background *background, kjit_context *context);
// Abandons whatever is being compiled.
void background_stop(Background *background);

// A job that no launch has asked for while others were asked for this often is cancelled.
enum { STALE_AFTER = 4096 };

// Says that a launch which takes `ms` has gone without the job, and queues that unless it is queued or done. The job
// whose launches have taken longest is compiled first. Returns false if no thread can be started.
bool background_want(Background *background, CompileJob *job, double ms);
// For the thread, which holds the lock. Gives the next job, with the queue's reference to it, or NULL.
CompileJob *background_take(Background *background);
// Until no job is queued.
void background_wait(Background *background);

static inline bool compile_job_is_pending(const CompileJob *job) { return !job->is_done && !job->is_cancelled; }
void compile_job_run(CompileJob *job, kjit_context *context);
void compile_job_free(CompileJob *job);

#endif
