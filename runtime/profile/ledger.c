// A launch is timed between two events, which are read once it has ended. Nothing waits for them.
#include "runtime/profile/ledger.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Timing {
    Timing *next;
    Account *account;
    void *start, *end;
};

Ledger *ledger_new(Device *device) {
    Ledger *ledger = calloc(1, sizeof *ledger);
    if (!ledger) return NULL;
    ledger->device = device;
    ledger->end = &ledger->oldest;
    pthread_mutex_init(&ledger->lock, NULL);
    fork_guard_start(&ledger->guard, &ledger->lock, HELD_BRIEFLY, NULL, NULL);
    return ledger;
}

static void free_timings(Device *device, Timing *timing) {
    for (Timing *next; timing; timing = next) {
        next = timing->next;
        if (timing->start) device->operations->event_free(device, timing->start);
        if (timing->end) device->operations->event_free(device, timing->end);
        free(timing);
    }
}

void ledger_free(Ledger *ledger) {
    if (!ledger) return;
    fork_guard_stop(&ledger->guard);
    free_timings(ledger->device, ledger->oldest);
    free_timings(ledger->device, ledger->spare);
    for (Account *account = ledger->accounts, *next; account; account = next) {
        next = account->next;
        free(account);
    }
    free(ledger);
}

Account *account_open(Ledger *ledger, const char *name, double compile_ms) {
    size_t name_size = strlen(name) + 1;
    Account *account = calloc(1, sizeof *account + name_size);
    if (!account) return NULL;
    memcpy(account->name, name, name_size);
    account->ledger = ledger;
    account->row = (kjit_profile_row){.name = account->name, .compile_ms = compile_ms, .reasons = account->reasons};
    pthread_mutex_lock(&ledger->lock);
    account->next = ledger->accounts;
    ledger->accounts = account;
    pthread_mutex_unlock(&ledger->lock);
    return account;
}

// Returns false if the launch has not ended. After a fault its time is lost.
static bool read_timing(Device *device, const Timing *timing) {
    double ms;
    if (device->operations->event_elapsed(device, timing->start, timing->end, &ms) != KJIT_OK) return true;
    if (ms < 0) return false;
    timing->account->row.gpu_ms += ms;
    timing->account->row.timed_launches++;
    return true;
}

static void keep_spare(Ledger *ledger, Timing *timing) {
    timing->next = ledger->spare;
    ledger->spare = timing;
}

// Streams end their launches in any order, but looking past an unfinished one at every launch would be quadratic.
static void collect(Ledger *ledger, bool looks_past_unfinished) {
    Timing **link = &ledger->oldest;
    while (*link) {
        Timing *timing = *link;
        if (read_timing(ledger->device, timing)) {
            *link = timing->next;
            keep_spare(ledger, timing);
        } else if (looks_past_unfinished) {
            link = &timing->next;
        } else {
            return;
        }
    }
    ledger->end = link;
}

void ledger_collect(Ledger *ledger) { collect(ledger, true); }

static Timing *unused_timing(Ledger *ledger) {
    Device *device = ledger->device;
    pthread_mutex_lock(&ledger->lock);
    if (!ledger->spare) collect(ledger, false);
    Timing *timing = ledger->spare;
    if (timing) ledger->spare = timing->next;
    pthread_mutex_unlock(&ledger->lock);
    if (timing) return timing;
    timing = calloc(1, sizeof *timing);
    if (timing && device->operations->event_new(device, true, &timing->start) == KJIT_OK &&
        device->operations->event_new(device, true, &timing->end) == KJIT_OK)
        return timing;
    free_timings(device, timing);
    return NULL;
}

static void put_away(Timing *timing, bool is_recorded) {
    Ledger *ledger = timing->account->ledger;
    pthread_mutex_lock(&ledger->lock);
    if (is_recorded) {
        timing->next = NULL;
        *ledger->end = timing;
        ledger->end = &timing->next;
    } else {
        keep_spare(ledger, timing);
    }
    pthread_mutex_unlock(&ledger->lock);
}

Timing *timing_begin(Account *account, void *stream) {
    if (!account) return NULL;
    Device *device = account->ledger->device;
    int saved;
    if (!device->operations->aside_begin(device, stream, &saved)) return NULL;
    device->operations->aside_end(device, saved);
    Timing *timing = unused_timing(account->ledger);
    if (!timing) return NULL;
    timing->account = account;
    if (device->operations->event_record(device, timing->start, stream) == KJIT_OK) return timing;
    put_away(timing, false);
    return NULL;
}

void timing_end(Timing *timing, void *stream, kjit_status launched) {
    if (!timing) return;
    Device *device = timing->account->ledger->device;
    put_away(timing, launched == KJIT_OK && device->operations->event_record(device, timing->end, stream) == KJIT_OK);
}

kjit_status launch_timed(Device *device, void *entry, const Launch *launch) {
    Timing *timing = timing_begin(launch->account, launch->stream);
    kjit_status status = device->operations->launch(device, entry, launch);
    timing_end(timing, launch->stream, status);
    return status;
}

void account_count(Account *account, uint64_t repeats, double gain, const char *reasons) {
    pthread_mutex_lock(&account->ledger->lock);
    account->row.launches++;
    if (repeats >= account->described_launches) {
        account->described_launches = repeats;
        account->row.gain = gain;
        snprintf(account->reasons, sizeof account->reasons, "%s", reasons);
    }
    pthread_mutex_unlock(&account->ledger->lock);
}

void account_add_variant(Account *account, double compile_ms) {
    if (!account) return;
    pthread_mutex_lock(&account->ledger->lock);
    account->row.variant_compile_ms += compile_ms;
    pthread_mutex_unlock(&account->ledger->lock);
}
