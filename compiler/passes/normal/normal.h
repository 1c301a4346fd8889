// The normal form of a kernel whose threads, or at least whose blocks, are independent. However the kernel was spelled,
// it is then made of:
//
//     T v = load;    T v = x / y;    T v = builtin(...);    the only steps that may fault or have an effect
//     T v = pure;    place = pure;
//     if (pure) {...} else {...}
//     while (pure) {...}
//     { int k = 0; for (; k < 64; k += 1) {...} }           where the number of turns is known
//
// It has no calls and no jumps, and it reads axes where it read the launch's indices.
#ifndef COMPILER_PASSES_NORMAL_NORMAL_H
#define COMPILER_PASSES_NORMAL_NORMAL_H

#include "compiler/analysis/affine.h"
#include "compiler/ir/build.h"

// Needs a kernel that is flat, and a bound block. Returns why it could not, or NULL.
const char *normalise(Nest *nest);
// Its last step, which splits each axis that the kernel takes apart.
void split_axes(Nest *nest);

// Inlines calls, lifts effects out of expressions and turns jumps into flags. Returns why it could not, or NULL. The
// kernel gets a new body, which shares nothing with the old one.
const char *flatten(Module *module, Function *kernel);
// Of a kernel that is flat: whether they synchronise, share memory or use atomics.
bool threads_cooperate(const Function *kernel);
// Gives NULL if it is not so simple. The result shares nodes with the switch, and is only for flattening.
Node *switch_as_branches(Module *module, const Node *choice);

// Each of these needs a fresh survey, and returns whether it changed anything that could help another.
bool propagate_values(Nest *nest);
bool remove_dead_code(Nest *nest);
bool rename_assigned(Nest *nest);
bool split_structs(Nest *nest);
bool count_loops(Nest *nest);
bool promote_sums(Nest *nest);
bool reuse_loads(Nest *nest);
bool carry_stores(Nest *nest);
bool merge_branches(Nest *nest);
// Runs them all until none does, and leaves a fresh survey. The nest may have no axes.
void simplify(Nest *nest);

// elements.c and geometric.c. Each needs a fresh survey, and leaves one.
void load_elements_whole(Nest *nest);
void unroll_geometric_loops(Nest *nest);

// rotate.c. The value before the block's statement at `position`, from what the variables held at the block's start.
// NULL if it depends on a load, or on a branch.
Node *value_from_start(const Nest *nest, const Node *block, uint32_t position, const Node *value);
// For a `do` loop, the condition under which another turn follows, from the start of this one. Otherwise NULL.
Node *last_test_of(const Nest *nest, const Node *block, const Node *loop);
// Moves the test to the top of a loop whose condition has an effect, if that is at `position`. Returns whether it did.
bool rotate_loop(Nest *nest, Node *block, uint32_t position);

// Is given the counted loop at `position` in the block, and returns whether it changed it.
typedef bool LoopRewrite(Nest *nest, Node *block, uint32_t position);
// Tries the counted loops, inner ones first. It stops at the first change, which outdates the survey.
bool rewrite_first_loop(Nest *nest, Node *node, LoopRewrite *attempt);
// Puts the children of `statements` in the place of one of the block's.
void replace_statement(Module *module, Node *block, uint32_t position, const Node *statements);
// In the node's children from `start` to below `end`.
void rename_reads(Node *block, uint32_t start, uint32_t end, const Variable *from, Variable *to);
// Makes the whole body depend on `axis < extent`.
void guard_axis(Nest *nest, Variable *axis, int64_t extent);
// An element or dereference as `base[index]`, which names only a parameter, axes and counters. NULL if it cannot be.
Node *affine_place(Nest *nest, const Node *place);

// By one of the block's own statements, ahead of the position `before`.
static inline bool is_declared_in(const Node *block, uint32_t before, const Variable *variable) {
    for (uint32_t i = 0; i < before; i++)
        if (CHILD(block, i)->kind == NODE_DECLARE && CHILD(block, i)->variable == variable) return true;
    return false;
}

// Of one of the block's own statements.
static inline uint32_t position_in(const Node *block, const Node *statement) {
    uint32_t position = 0;
    while (CHILD(block, position) != statement) position++;
    return position;
}

static inline bool is_loop(const Node *node) { return node->kind == NODE_LOOP; }

static inline bool holds_counted_loop(const Node *node) {
    return node && node->kind == NODE_BLOCK && node->children.count == 2 && loop_turns(FOR_LOOP(node));
}

// `{ int counter = 0; for (; counter < turns; counter += 1) body }`
Node *build_counted_loop(Module *module, Variable *counter, int64_t turns, Node *body);

static inline Variable *new_local(Module *module, const char *name, const Type *type, Position position) {
    return variable_new(module, name, type, SPACE_LOCAL, position);
}

// It is a long if it must be.
static inline Node *build_int(Module *module, int64_t value, Position position) {
    TypeKind kind = value == (int32_t)value ? TYPE_INT : TYPE_LONG;
    return build_integer(module, type_scalar(module, kind), (uint64_t)value, position);
}

static inline Node *build_with_int(Module *module, Operator op, Node *left, int64_t right) {
    return build_binary(module, op, left, build_int(module, right, left->position));
}

static inline Node *build_bool(Module *module, bool value, Position position) {
    return build_integer(module, type_scalar(module, TYPE_BOOL), value, position);
}

static inline Node *build_if(Module *module, Node *condition, Node *chosen, Node *otherwise) {
    return STATEMENT_OF(module, NODE_IF, condition->position, condition, chosen, otherwise);
}

// Declares a variable at the end of the block, and returns its value.
static inline Node *append_local(Module *module, Node *block, const char *name, Node *value) {
    Variable *variable = new_local(module, name, value->type, value->position);
    node_append(module, block, build_declare(module, variable, value));
    return build_variable(module, variable, value->position);
}

#endif
