// Walks over trees, and the questions that several passes ask of them.
#ifndef COMPILER_IR_WALK_H
#define COMPILER_IR_WALK_H

#include "base/map.h"
#include "compiler/ir/ir.h"

// Visits `node`, which may be NULL, and then what is under it.
void walk(Node *node, void (*visit)(void *data, Node *node), void *data);
// Replaces each node, children first, with what `replace` returns.
Node *rewrite(Node *node, Node *(*replace)(void *data, Node *node), void *data);
uint32_t tree_size(const Node *node);
// The size of the arrays and structs that it declares, which may not fit in registers.
uint64_t tree_local_bytes(const Node *node);
bool tree_contains(const Node *node, bool (*matches)(const Node *node));
bool tree_mentions(const Node *node, const Variable *variable);

// Whether the two expressions are written alike.
bool trees_match(const Node *a, const Node *b);
// Visits every node of `tree`, and of the functions that it reaches, each of those once.
void walk_with_callees(const Module *module, Node *tree, void (*visit)(void *data, Node *node), void *data);
// The expressions whose values nothing reads, in the tree and the functions that it calls.
Map discarded_values(const Module *module, Node *tree);

// Whether evaluating it twice, or at another moment, could be noticed. Every call counts.
bool has_side_effects(const Node *node);

#endif
