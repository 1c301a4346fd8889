#include "runtime/profile/printing.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Pending {
    struct Pending *next;
    kjit_context *context;
    pid_t owner; // the child of a fork does not print its parent's table
    char destination[];
} Pending;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Pending *pending;

static void print(const Pending *table) {
    kjit_profile *profile;
    if (table->owner != getpid() || kjit_profile_take(&profile, table->context) != KJIT_OK) return;
    if (kjit_profile_at(profile, 0)) append_to_log(table->destination, bytes_of(kjit_profile_text(profile)));
    kjit_profile_free(profile);
}

// With no context, it prints them all.
void profile_print_now(const kjit_context *context) {
    if (context && !context->ledger) return;
    pthread_mutex_lock(&lock);
    for (Pending **link = &pending, *table; (table = *link);) {
        if (context && table->context != context) {
            link = &table->next;
            continue;
        }
        *link = table->next;
        print(table);
        free(table);
    }
    pthread_mutex_unlock(&lock);
}

static void print_all(void) { profile_print_now(NULL); }

static void guard_lock(void) {
    static ForkGuard guard;
    fork_guard_start(&guard, &lock, HELD_LONG, NULL, NULL);
}

bool profile_print_later(kjit_context *context, const char *destination) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    size_t size = strlen(destination) + 1;
    // It is registered for each context, so that it runs before the driver that this one started shuts down.
    Pending *table = atexit(print_all) == 0 ? malloc(sizeof *table + size) : NULL;
    if (!table) return false;
    table->context = context;
    table->owner = getpid();
    memcpy(table->destination, destination, size);
    pthread_once(&once, guard_lock);
    pthread_mutex_lock(&lock);
    table->next = pending;
    pending = table;
    pthread_mutex_unlock(&lock);
    return true;
}
