#include "base/rlimits.h"

#include "base/arena.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

static const struct {
    int resource;
    const char *what, *unit;
    int shift;
    char flag;
} limits[] = {
    {RLIMIT_AS, "memory", "MiB", 20, 'v'},
    {RLIMIT_DATA, "data memory", "MiB", 20, 'd'},
    {RLIMIT_CPU, "processor time", "s", 0, 't'},
};

LimitsNote rlimits_note(void) {
    LimitsNote note = {""};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        struct rlimit limit;
        if (getrlimit(limits[i].resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
        size_t used = strlen(note.text);
        unsigned long long amount = limit.rlim_cur >> limits[i].shift;
        snprintf(note.text + used, sizeof note.text - used, "; %s is limited to %llu %s (ulimit -%c)", limits[i].what,
                 amount, limits[i].unit, limits[i].flag);
    }
    return note;
}
