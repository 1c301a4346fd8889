#include "base/error.h"

#include "base/buffer.h"

#include <pthread.h>
#include <stdlib.h>

enum { MESSAGE, WARNINGS, TEXT_COUNT };

static pthread_key_t keys[TEXT_COUNT];
static pthread_once_t keys_once = PTHREAD_ONCE_INIT;
static bool keys_made;
static _Thread_local bool is_lost[TEXT_COUNT];

static void make_keys(void) {
    keys_made = pthread_key_create(&keys[MESSAGE], free) == 0 && pthread_key_create(&keys[WARNINGS], free) == 0;
}

static char *current(int which) {
    pthread_once(&keys_once, make_keys);
    return keys_made ? pthread_getspecific(keys[which]) : NULL;
}

static void replace(int which, Buffer text) {
    char *previous = current(which);
    is_lost[which] = text.failed || !keys_made || pthread_setspecific(keys[which], text.data);
    free(is_lost[which] ? text.data : previous);
}

static const char *recall(int which) {
    return is_lost[which] ? "out of host memory" : current(which) ? current(which) : "";
}

void error_set(const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    replace(MESSAGE, text);
}

void warnings_set(const char *warnings) {
    Buffer text = {0};
    if (warnings[0]) buffer_text(&text, warnings);
    replace(WARNINGS, text);
}

const char *kjit_error_message(void) { return recall(MESSAGE); }

const char *kjit_check_warnings(void) { return recall(WARNINGS); }
