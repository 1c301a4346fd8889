// What a profiled context keeps of each kernel and graph. An account outlives its kernel or graph.
#ifndef RUNTIME_PROFILE_LEDGER_H
#define RUNTIME_PROFILE_LEDGER_H

#include "runtime/context.h"

typedef struct Timing Timing;

typedef struct Account {
    struct Account *next;
    Ledger *ledger;
    kjit_profile_row row;
    uint64_t described_launches; // how often the kind of launch that `gain` and `reasons` describe has come
    char reasons[1024];
    char name[];
} Account;

struct Ledger {
    Device *device;
    atomic_uint graphs; // numbers their rows
    ForkGuard guard;
    pthread_mutex_t lock; // guards what follows, and the accounts. No other lock of kjit's is taken under it.
    Account *accounts;
    Timing *oldest, **end; // those that are still to be read
    Timing *spare;
};

// These give NULL if memory is short.
Ledger *ledger_new(Device *device);
Account *account_open(Ledger *ledger, const char *name, double compile_ms);
void ledger_free(Ledger *ledger);
// Adds the times of the launches that have ended. The caller holds the lock.
void ledger_collect(Ledger *ledger);

// These two bracket a launch. One that is being captured, or has no account, gets no timing.
Timing *timing_begin(Account *account, void *stream);
void timing_end(Timing *timing, void *stream, kjit_status launched);

// Counts a launch, of a kind that has now come `repeats` times. The account describes the most frequent kind.
void account_count(Account *account, uint64_t repeats, double gain, const char *reasons);
// The account may be NULL.
void account_add_variant(Account *account, double compile_ms);

kjit_status launch_timed(Device *device, void *entry, const Launch *launch);

static PART_OF_EVERY_LAUNCH kjit_status device_launch(Device *device, void *entry, const Launch *launch) {
    return launch->account ? launch_timed(device, entry, launch) : device->operations->launch(device, entry, launch);
}

#endif
