// Compares a tuple's candidates on launches that the user makes anyway. Nothing waits for the results.
#include "runtime/launch/variants/specialiser.h"

#include <stdlib.h>

enum { SAMPLES = 5, TURNS = SAMPLES * CANDIDATES };
// Launches of several sizes can be compared only roughly.
#define EXACT_MARGIN 1.005f
#define ROUGH_MARGIN 1.15f

struct Trial {
    unsigned launched, read;
    void *events[TURNS][2];
    float share[TURNS]; // of the first launch's blocks
    uint64_t first_blocks;
};

void trial_free(Device *device, Trial *trial) {
    for (unsigned i = 0; trial && i < 2 * TURNS; i++)
        if (trial->events[i / 2][i % 2]) device->operations->event_free(device, trial->events[i / 2][i % 2]);
    free(trial);
}

// Returns the winner.
static int conclude(Device *device, Tuple *tuple, float margin) {
    float best = tuple->ms[GENERAL];
    int winner = GENERAL;
    for (int candidate = GENERAL + 1; candidate < CANDIDATES && best > 0; candidate++) {
        tuple->is_dropped[candidate] =
            tuple->ms[candidate] > margin * best || (candidate < PLAIN && tuple->ms[candidate] == 0);
        if (tuple->ms[candidate] > 0 && tuple->ms[candidate] < best) best = tuple->ms[candidate];
        if (tuple->ms[candidate] > 0 && !tuple->is_dropped[candidate]) winner = candidate;
    }
    trial_free(device, tuple->trial);
    tuple->trial = NULL;
    tuple->stage = TUPLE_SETTLED;
    return winner;
}

// The least of the times counts, since whatever disturbs a launch makes it slower.
static bool read_results(Device *device, Tuple *tuple) {
    Trial *trial = tuple->trial;
    for (; trial->read < TURNS; trial->read++) {
        void **events = trial->events[trial->read];
        double ms;
        if (trial->share[trial->read] == 0 ||
            device->operations->event_elapsed(device, events[0], events[1], &ms) != KJIT_OK)
            continue;
        if (ms < 0) return false;
        float *least = &tuple->ms[trial->read % CANDIDATES], scaled = (float)ms / trial->share[trial->read];
        if (*least == 0 || scaled < *least) *least = scaled;
    }
    return true;
}

bool trial_advance(Specialiser *specialiser, Tuple *tuple, const Assumptions *assumptions, Launch *launch,
                   kjit_status *status) {
    Device *device = specialiser->kernel->device;
    const DeviceOperations *operations = device->operations;
    Trial *trial = tuple->trial ? tuple->trial : (tuple->trial = calloc(1, sizeof *trial));
    if (!trial) return false;
    while (trial->launched < TURNS && trial->launched % CANDIDATES != GENERAL &&
           !variant_suits(tuple->variants[trial->launched % CANDIDATES], launch))
        trial->launched++;
    if (trial->launched == TURNS) {
        if (!read_results(device, tuple)) return false;
        int winner = conclude(device, tuple, assumptions->grid[0] ? EXACT_MARGIN : ROUGH_MARGIN);
        if (tuple->ms[GENERAL] == 0) return false;
        tuple->gain = tuple->ms[GENERAL] / tuple->ms[winner];
        verdict_store(specialiser, assumptions, winner, tuple->gain);
        return false;
    }
    unsigned turn = trial->launched++;
    void **events = trial->events[turn];
    Variant *variant = tuple->variants[turn % CANDIDATES];
    if (!trial->first_blocks) trial->first_blocks = launch_blocks(launch);
    if (operations->event_new(device, true, &events[0]) || operations->event_new(device, true, &events[1]) ||
        operations->event_record(device, events[0], launch->stream))
        return false;
    *status = variant_launch(specialiser, variant, launch);
    if (variant) variant->launches++;
    if (*status == KJIT_OK && operations->event_record(device, events[1], launch->stream) == KJIT_OK)
        trial->share[turn] = (float)launch_blocks(launch) / (float)trial->first_blocks;
    return true;
}

bool trial_estimate(Specialiser *specialiser, Tuple *tuple, const Assumptions *assumptions, Launch *launch,
                    kjit_status *status) {
    const Trial *trial = tuple->trial;
    if (!trial) return trial_advance(specialiser, tuple, assumptions, launch, status);
    Device *device = specialiser->kernel->device;
    double ms = 0;
    if (trial->share[0] > 0 &&
        device->operations->event_elapsed(device, trial->events[0][0], trial->events[0][1], &ms) != KJIT_OK)
        ms = 0;
    if (ms >= 0) tuple->waiting_ms = ms > SHORTEST_LAUNCH_MS ? (float)ms : SHORTEST_LAUNCH_MS;
    return false;
}
