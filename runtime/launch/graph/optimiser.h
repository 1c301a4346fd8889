// Takes a graph from the form in which it was captured to the fastest that gives the same bits.
#ifndef RUNTIME_LAUNCH_GRAPH_OPTIMISER_H
#define RUNTIME_LAUNCH_GRAPH_OPTIMISER_H

#include "runtime/launch/graph/plan.h"

// The ways to run a graph. All but the first have the plan's variants and fused kernels.
typedef enum {
    FORM_CAPTURED,
    FORM_IN_ORDER,
    FORM_SIDE_BY_SIDE,
    FORM_OVERLAPPED_LATE,
    FORM_OVERLAPPED_EARLY,
    FORM_OVERLAPPED_IN_ORDER,
    FORM_COUNT
} FormId;

typedef struct {
    const char *name;
    Order order;
    Overlap overlap;
} FormInfo;

extern const FormInfo form_info[FORM_COUNT];

static inline Edges edges_of(const Plan *plan, FormId id) { return plan->edges[form_info[id].order]; }

typedef struct {
    bool exists;
    void *handle;     // on a device that keeps graphs
    void **nodes;     // there, by group
    uint32_t *turns;  // elsewhere, the groups in the order in which they are run
    uint64_t version; // of the updates that it has had
    float ms;         // zero until it has been timed
} Form;

enum { FORM_SAMPLES = 5, FORM_TURNS = FORM_SAMPLES * FORM_COUNT };

typedef struct {
    unsigned launched, read;
    void *events[FORM_TURNS][2];
} Race;

struct Optimiser {
    kjit_graph *graph;
    pthread_mutex_t lock; // guards all of this, and the graph's steps once it is finished
    ForkGuard guard;
    kjit_specialize mode;
    Step **launches; // by number
    uint32_t launch_count;

    enum { STAGE_NEW, STAGE_SURVEYING, STAGE_COMPILING, STAGE_TIMING, STAGE_SETTLED } stage;
    char why_left[256]; // as it was captured, for good
    Topology topology;
    Plan *plan;
    Form forms[FORM_COUNT];
    FormId chosen;
    Race race;

    uint64_t version; // counts the updates
    bool is_stale;    // one of them may have broken what the plan assumes
    unsigned dropped_plans;

    bool has_run;
    FormId latest_form;     // that was launched; FORM_COUNT if it has been dropped since
    uint64_t latest_stream; // its serial
    void *latest_end;       // an event
    bool is_end_recorded;   // after the latest launch
    uint64_t replays, verified_replays, unverified_replays;
    char why_unverified[256];
    Account *account; // NULL unless it is profiled
};

// optimiser.c
kjit_status optimiser_new(kjit_graph *graph);
// At the end of the capture.
kjit_status optimiser_start(Optimiser *optimiser);
void optimiser_free(Optimiser *optimiser);
// For the rest, the caller holds the lock. This compiles and loads all that the graph asks for.
void optimiser_prepare(Optimiser *optimiser);
kjit_status optimiser_launch(Optimiser *optimiser, kjit_stream *stream);

// forms.c. Makes each form that differs from the others.
kjit_status forms_build(Optimiser *optimiser, bool overlaps);
// The captured one stays, though it no longer exists.
void form_drop(Optimiser *optimiser, FormId id);
// The best guess, until they have been timed.
FormId form_preferred(const Optimiser *optimiser);
bool edge_overlaps(const Plan *plan, FormId id, const Edge *edge);
kjit_status form_launch(Optimiser *optimiser, FormId id, kjit_stream *stream);

// race.c. Launches the next form in turn between two events, and settles on the fastest once all have been read.
kjit_status race_launch(Optimiser *optimiser, kjit_stream *stream);
void race_end(Optimiser *optimiser);

// explain.c. After each replay of a graph that is profiled.
void graph_report_outcome(const Optimiser *optimiser);

// verify.c
kjit_status graph_verify_and_launch(Optimiser *optimiser, kjit_stream *stream);

#endif
