#include "base/error.h"

#include "base/buffer.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_key_t message_key;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static bool key_made;
static _Thread_local bool message_lost;

static void make_key(void) { key_made = pthread_key_create(&message_key, free) == 0; }

void error_set(const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    pthread_once(&key_once, make_key);
    void *previous = key_made ? pthread_getspecific(message_key) : NULL;
    message_lost = text.failed || !key_made || pthread_setspecific(message_key, text.data);
    free(message_lost ? text.data : previous);
}

const char *kjit_error_message(void) {
    if (message_lost) return "out of host memory";
    pthread_once(&key_once, make_key);
    const char *message = key_made ? pthread_getspecific(message_key) : NULL;
    return message ? message : "";
}
