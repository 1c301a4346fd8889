// Along which axes each value differs between launched threads that run in lockstep, in the normal form.
//
// A branch or loop on which they may disagree is a region. In it, a thread that is not active must change nothing that
// outlives the region, and must do nothing that could fault.
#ifndef COMPILER_ANALYSIS_VARIATION_H
#define COMPILER_ANALYSIS_VARIATION_H

#include "compiler/analysis/accesses.h"

typedef unsigned AxisSet;
#define AXIS(number) (1u << (number))

typedef struct {
    Nest *nest;
    AxisSet axes;            // on which the threads lie
    int64_t tiles[MAX_AXES]; // they are this many in a row, from a multiple of it; zero for any number
    AxisSet *of_variable;
    const Node **region_of;        // the block of the region in which each variable is declared
    const Node **joint_assignment; // to the whole of each variable, that all threads make together, if there is one
} Variation;

// Fills in the last three members. Needs a fresh survey.
void variation_solve(Variation *variation);
AxisSet variation_of(const Variation *variation, const Node *value);
static inline bool is_asked_of_all(const Nest *nest, const Node *condition) {
    return nest->asked_of_all.count && map_get(&nest->asked_of_all, KEY_OF(condition));
}
static inline int64_t copies_in_tile(const Schedule *schedule, AxisSet varies) {
    return (int64_t)(varies & AXIS(schedule->axes[0]) ? schedule->tile[0] : 1) *
           (varies & AXIS(schedule->axes[1]) ? schedule->tile[1] : 1);
}
Variation variation_in_tile(Nest *nest, const Schedule *schedule);

#endif
