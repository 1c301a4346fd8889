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
    struct CompileJob *next;
    atomic_bool is_done; // after which the rest may be read
    kjit_output *output; // NULL on failure
    char failure[FAILURE_SIZE];
} CompileJob;

typedef struct Background {
    kjit_context *context;
    pthread_mutex_t lock;
    pthread_cond_t wanted;
    pthread_t thread;
    pid_t owner; // zero until the thread starts
    CompileJob *first;
    bool is_stopping;
} Background;

void background_start(Background *background, kjit_context *context);
// Abandons whatever is being compiled.
void background_stop(Background *background);

// Returns false if no thread can be started.
bool background_add(Background *background, CompileJob *job);
void compile_job_run(CompileJob *job, kjit_context *context);
void compile_job_free(CompileJob *job);

#endif
