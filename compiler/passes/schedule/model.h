// The cost model, and the choices that are made with it. It only ranks: the user's own launches decide.
#ifndef COMPILER_PASSES_SCHEDULE_MODEL_H
#define COMPILER_PASSES_SCHEDULE_MODEL_H

#include "compiler/passes/schedule/schedule.h"

enum { SPARE_REGISTERS = 24, MOST_REGISTERS = 200, REGISTERS_OF_MULTIPROCESSOR = 65536, CACHE_LINE = 128 };
// The model must promise this much before a schedule is worth compiling and timing.
#define LEAST_GAIN 1.3
// Of two schedules that are closer than this, the earlier wins.
#define CLEARLY_LESS 0.96
#define NO_GAIN "no schedule is likely to beat the launch as it is"

typedef struct {
    Access access;
    AxisSet varies;
    double turns;             // that one access serves
    uint64_t lanes[MAX_AXES]; // likewise, along each axis
    bool has_neighbour; // an earlier load at a fixed distance, as in a stencil, which brings its data into the L1 cache
} Traffic;

typedef struct {
    Nest *nest;
    Variation variation;
    LIST(Traffic) traffic;
    // Each is by the set of axes on which the work, or the value, varies.
    double operations[1 << MAX_AXES], registers[1 << MAX_AXES];
    LIST(AxisSet) sets;   // that occur
    double loads_in_turn; // that a launched thread makes in loops
} Model;

// model.c
Model *model_of(Nest *nest);
// What one hardware thread takes for its tile.
double operations_of(const Model *model, const Schedule *schedule);
double registers_of(const Model *model, const Schedule *schedule);
// In cycles, for a schedule with no stages. `widens` says whether its loops are widened.
double cost_of(const Model *model, const Schedule *schedule, bool widens);
// Whether a step along `axis` moves no access further than one along `other`, and some less far.
bool takes_shorter_steps(const Model *model, unsigned axis, unsigned other);
// The time that the busiest multiprocessor takes, in blocks.
double rounds_of(const Nest *nest, const Schedule *schedule);

typedef struct {
    Schedule schedule;
    double cost;
} Choice;

// The best schedules of one kind, best first.
typedef struct {
    Schedule schedules[2];
    unsigned count;
    bool is_sure; // that the first beats any of another kind
} Shortlist;

// choose_stages.c and choose_merges.c
Shortlist staged_schedules(Nest *nest);
Shortlist merged_schedules(Nest *nest);
// A launched block in each warp. Returns why that is not worth timing, or NULL.
const char *choose_warps(Nest *nest, Schedule *schedule);

#endif
