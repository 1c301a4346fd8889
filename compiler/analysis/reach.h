// The bytes that a nest of counting loops can touch, as expressions to evaluate before it starts.
#ifndef COMPILER_ANALYSIS_REACH_H
#define COMPILER_ANALYSIS_REACH_H

#include "compiler/ir/uses.h"

// Two values of the type long long.
typedef struct {
    Node *least, *most;
} Span;

typedef struct {
    Node *place;   // an index or dereference inside the loop
    Node *pointer; // it has one value throughout the loop
    Span offset;   // of the place from that pointer, in bytes
    Node *holds;   // the offsets are right only if this is true
} Reach;

typedef LIST(Reach) ReachList;

// One for each place whose address follows from counters and from what the loop does not change. `uses` is the
// module's.
ReachList loop_reaches(Module *module, const Use *uses, Node *loop);

#endif
