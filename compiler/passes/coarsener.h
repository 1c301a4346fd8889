// What the files of the coarsening pass share. One hardware thread runs `lanes` neighbours along x in lockstep. That is
// one of the orders in which threads that never synchronise may run, so it needs no proof that their accesses are
// apart.
#ifndef COMPILER_PASSES_COARSENER_H
#define COMPILER_PASSES_COARSENER_H

#include "compiler/analysis/ranges.h"
#include "compiler/ir/origins.h"

// How a value differs between the lanes: by `stride` from each to the next (in bytes, for a pointer), or in no known
// way.
typedef struct {
    bool varies;
    uint64_t stride;
    unsigned zeros; // the first lane's value ends in this many zero bits
} Shape;

typedef struct {
    Shape shape;
    bool has_shape;
    Variable *copies; // an array, if it varies and all lanes live through its declaration together
} Held;

typedef struct {
    Module *module;
    Function *kernel;
    Pointers pointers;
    Ranges ranges;
    uint32_t lanes;
    Held *held; // by variable

    // The state of one attempt. It is repeated until no shape changes.
    bool shapes_changed, is_too_wide;
    const char *refusal;
    unsigned wide_accesses, guesses, loop_depth;
    VariableList live;
} Coarsener;

#define VARYING ((Shape){.varies = true})

// coarsen_shapes.c
Shape shape_of(const Coarsener *c, const Node *value);
Shape address_shape(const Coarsener *c, const Node *place);
static inline bool is_uniform(Shape shape) { return !shape.varies && !shape.stride; }
// Whether the lanes differ only in bits that are zero in the first, so that no conversion or wrap can part them.
bool is_grouped(const Coarsener *c, Shape shape);
// Records one more value of a variable.
void hold(Coarsener *c, const Variable *variable, Shape shape);

// coarsen_lanes.c. In what these return, threadIdx.x is the first lane's.
Node *in_lane(Coarsener *c, const Node *tree, const Node *lane);
Node *loop_over_lanes(Coarsener *c, Variable *lane, Node *block, bool unrolls);
Variable *new_lane(Coarsener *c, Position position);
// Runs a statement for each lane in turn, between wide loads and wide stores.
Node *run_each_lane(Coarsener *c, Node *statement);

#endif
