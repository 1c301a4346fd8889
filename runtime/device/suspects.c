#include "runtime/device/suspects.h"

#include <stdio.h>

void suspects_add(Suspects *suspects, const char *name) {
    pthread_mutex_lock(&suspects->lock);
    snprintf(suspects->names[suspects->count++ % MOST_SUSPECTS], sizeof suspects->names[0], "%s", name);
    pthread_mutex_unlock(&suspects->lock);
}

unsigned suspects_count(Suspects *suspects) {
    pthread_mutex_lock(&suspects->lock);
    unsigned count = suspects->count;
    pthread_mutex_unlock(&suspects->lock);
    return count;
}

void suspects_clear(Suspects *suspects, unsigned count_before) {
    pthread_mutex_lock(&suspects->lock);
    if (suspects->count == count_before) suspects->count = 0, suspects->round++;
    pthread_mutex_unlock(&suspects->lock);
}

void suspects_list(Suspects *suspects, Buffer *text) {
    pthread_mutex_lock(&suspects->lock);
    for (unsigned i = 0; i < suspects->count && i < MOST_SUSPECTS; i++)
        buffer_printf(text, "%s'%s'", i ? ", " : "", suspects->names[(suspects->count - 1 - i) % MOST_SUSPECTS]);
    if (suspects->count > MOST_SUSPECTS) buffer_printf(text, " and %u earlier ones", suspects->count - MOST_SUSPECTS);
    pthread_mutex_unlock(&suspects->lock);
}
