#include "runtime/launch/variants/background.h"

#include "runtime/compile/compile.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void compile_job_run(CompileJob *job, kjit_context *context) {
    if (compile_packed(&job->output, context, buffer_bytes(&job->request), job->no_cache) != KJIT_OK)
        snprintf(job->failure, sizeof job->failure, "%s", kjit_error_message());
    atomic_store_explicit(&job->is_done, true, memory_order_release);
}

void compile_job_free(CompileJob *job) {
    if (!job || !release(&job->references)) return;
    buffer_free(&job->request);
    kjit_output_free(job->output);
    free(job);
}

static void *serve(void *data) {
    Background *background = data;
    is_background_thread = true;
    for (;;) {
        pthread_mutex_lock(&background->lock);
        while (!background->first && !background->is_stopping)
            pthread_cond_wait(&background->wanted, &background->lock);
        CompileJob *job = background->first;
        if (job) background->first = job->next;
        pthread_mutex_unlock(&background->lock);
        if (!job) return NULL;
        if (job->references > 1) compile_job_run(job, background->context);
        compile_job_free(job);
    }
}

void background_start(Background *background, kjit_context *context) {
    *background =
        (Background){.context = context, .lock = PTHREAD_MUTEX_INITIALIZER, .wanted = PTHREAD_COND_INITIALIZER};
}

// The host's signals are not this thread's.
static bool start_thread(Background *background) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&background->thread, NULL, serve, background) == 0) background->owner = getpid();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return background->owner;
}

bool background_add(Background *background, CompileJob *job) {
    pthread_mutex_lock(&background->lock);
    bool is_running = background->owner || start_thread(background);
    CompileJob **end = &background->first;
    while (*end) end = &(*end)->next;
    if (is_running) retain(&job->references), *end = job;
    pthread_cond_signal(&background->wanted);
    pthread_mutex_unlock(&background->lock);
    return is_running;
}

void background_stop(Background *background) {
    // After a fork, the thread is the parent's.
    if (background->owner != getpid()) return;
    pthread_mutex_lock(&background->lock);
    background->is_stopping = true;
    pthread_cond_signal(&background->wanted);
    pthread_mutex_unlock(&background->lock);
    pool_interrupt(background->context->pool);
    pthread_join(background->thread, NULL);
}
