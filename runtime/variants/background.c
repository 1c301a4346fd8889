#include "runtime/variants/background.h"

#include "runtime/compile.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Thread_local bool is_background;

bool is_background_thread(void) { return is_background; }

void errand_run(Errand *errand, kjit_context *context) {
    if (compile_packed(&errand->output, context, buffer_bytes(&errand->request), errand->no_cache) != KJIT_OK)
        snprintf(errand->failure, sizeof errand->failure, "%s", kjit_error_message());
    atomic_store_explicit(&errand->is_done, true, memory_order_release);
}

void errand_free(Errand *errand) {
    if (!errand || !release(&errand->references)) return;
    buffer_free(&errand->request);
    kjit_output_free(errand->output);
    free(errand);
}

static void *serve(void *data) {
    Background *background = data;
    is_background = true;
    for (;;) {
        pthread_mutex_lock(&background->lock);
        while (!background->first && !background->is_stopping)
            pthread_cond_wait(&background->wanted, &background->lock);
        Errand *errand = background->first;
        if (errand) background->first = errand->next;
        pthread_mutex_unlock(&background->lock);
        if (!errand) return NULL;
        if (errand->references > 1) errand_run(errand, background->context);
        errand_free(errand);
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

bool background_add(Background *background, Errand *errand) {
    pthread_mutex_lock(&background->lock);
    bool is_running = background->owner || start_thread(background);
    Errand **end = &background->first;
    while (*end) end = &(*end)->next;
    if (is_running) retain(&errand->references), *end = errand;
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
    pool_interrupt(&background->context->pool);
    pthread_join(background->thread, NULL);
}
