#include "runtime/launch/variants/background.h"

#include "runtime/compile/compile.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void compile_job_run(CompileJob *job, kjit_context *context) {
    if (compile_packed(&job->output, context, buffer_bytes(&job->request), job->no_cache) != KJIT_OK)
        snprintf(job->failure, sizeof job->failure, "%s", kjit_error_message());
    buffer_free(&job->request);
    atomic_store_explicit(&job->is_done, true, memory_order_release);
}

void compile_job_free(CompileJob *job) {
    if (!job || !release(&job->references)) return;
    buffer_free(&job->request);
    kjit_output_free(job->output);
    free(job);
}

static void cancel_stale(Background *background) {
    for (CompileJob **link = &background->first, *job; (job = *link);) {
        if (job->references > 1 && (job->is_urgent || background->clock - job->wanted_at < STALE_AFTER)) {
            link = &job->next;
            continue;
        }
        *link = job->next;
        job->is_queued = false;
        job->is_cancelled = true;
        compile_job_free(job);
    }
}

static bool goes_before(const CompileJob *a, const CompileJob *b) {
    return a->is_urgent != b->is_urgent ? a->is_urgent : a->waited_ms > b->waited_ms;
}

CompileJob *background_take(Background *background) {
    cancel_stale(background);
    CompileJob **best = &background->first;
    for (CompileJob **link = best; *link; link = &(*link)->next)
        if (goes_before(*link, *best)) best = link;
    CompileJob *job = *best;
    if (job) *best = job->next;
    return job;
}

static void *serve(void *data) {
    Background *background = data;
    is_background_thread = true;
    pthread_mutex_lock(&background->lock);
    for (;;) {
        CompileJob *job = background_take(background);
        background->is_busy = job;
        if (job) {
            pthread_mutex_unlock(&background->lock);
            compile_job_run(job, background->context);
            compile_job_free(job);
            pthread_mutex_lock(&background->lock);
            continue;
        }
        pthread_cond_broadcast(&background->idle);
        if (background->is_stopping) break;
        pthread_cond_wait(&background->wanted, &background->lock);
    }
    pthread_mutex_unlock(&background->lock);
    return NULL;
}

void background_start(Background *background, kjit_context *context) {
    *background = (Background){.context = context,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .wanted = PTHREAD_COND_INITIALIZER,
                               .idle = PTHREAD_COND_INITIALIZER};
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

static void enqueue(Background *background, CompileJob *job) {
    CompileJob **end = &background->first;
    while (*end) end = &(*end)->next;
    retain(&job->references);
    *end = job;
    job->next = NULL;
    job->is_queued = true;
    job->is_cancelled = false;
    pthread_cond_signal(&background->wanted);
}

bool background_want(Background *background, CompileJob *job, double ms) {
    pthread_mutex_lock(&background->lock);
    bool is_running = background->owner || start_thread(background);
    job->waited_ms += ms;
    job->wanted_at = ++background->clock;
    if (is_running && !job->is_queued && !job->is_done) enqueue(background, job);
    pthread_mutex_unlock(&background->lock);
    return is_running;
}

void background_wait(Background *background) {
    // After a fork, the thread is the parent's.
    if (background->owner != getpid()) return;
    pthread_mutex_lock(&background->lock);
    while (background->first || background->is_busy) pthread_cond_wait(&background->idle, &background->lock);
    pthread_mutex_unlock(&background->lock);
}

void background_stop(Background *background) {
    if (background->owner != getpid()) return;
    pthread_mutex_lock(&background->lock);
    background->is_stopping = true;
    pthread_cond_signal(&background->wanted);
    pthread_mutex_unlock(&background->lock);
    pool_interrupt(background->context->pool);
    pthread_join(background->thread, NULL);
}
