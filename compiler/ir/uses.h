// How each variable is set, and the loops that count.
#ifndef COMPILER_IR_USES_H
#define COMPILER_IR_USES_H

#include "compiler/ir/ir.h"

typedef struct {
    Node *declaration; // NULL for a parameter, and for what is not a local
    uint32_t changes;  // assignments and updates, to it or to a member
    bool is_addressed; // so it may change in other ways too
} Use;

// Gives an array by variable.
Use *uses_in_module(const Module *module);

static inline bool use_is_fixed(const Use *use) { return !use->changes && !use->is_addressed; }
// What a local was declared as, if the node reads one that never changes. Otherwise NULL.
static inline const Node *fixed_value(const Use *uses, const Node *node) {
    const Use *use = node->kind == NODE_VARIABLE ? &uses[node->variable->id] : NULL;
    return use && use_is_fixed(use) && use->declaration ? INITIAL(use->declaration) : NULL;
}
static inline bool node_changes_place(const Node *node) {
    return node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE || node->kind == NODE_POSTFIX;
}
// The variable that a place is, or is a member of. NULL if it lies behind a pointer.
Variable *place_variable(const Node *place);

// `for (; counter < limit; counter += step)`, and its kin. Only the step changes the counter, and no jump enters it.
typedef struct {
    Variable *counter;
    Node *compared;     // the counter, perhaps converted
    Node *limit, *step; // no step stands for 1
    bool rises, is_strict;
} Counting;

bool loop_counts(const Node *loop, const Use *uses, Counting *counting);

// For `threadIdx.y` and the like: gives the builtin and the axis.
bool is_launch_index(const Node *node, BuiltinId *builtin, unsigned *axis);

#endif
