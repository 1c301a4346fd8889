// Makes well-typed nodes. Each takes its position from its first operand unless one is given.
#ifndef COMPILER_IR_BUILD_H
#define COMPILER_IR_BUILD_H

#include "compiler/ir/ir.h"

Node *node_make(Module *module, NodeKind kind, const Type *type, Position position, Node *const *children,
                size_t count);
#define NODE_OF(module, kind, type, position, ...) \
    node_make(module, kind, type, position, (Node *[]){__VA_ARGS__}, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *))
#define STATEMENT_OF(module, kind, position, ...) \
    NODE_OF(module, kind, type_scalar(module, TYPE_VOID), position, __VA_ARGS__)

Node *node_leaf(Module *module, NodeKind kind, const Type *type, Position position);
// A statement with no children yet.
Node *node_statement(Module *module, NodeKind kind, Position position);
void node_append(Module *module, Node *parent, Node *child);
Node *node_clone(Module *module, const Node *node);

Node *build_integer(Module *module, const Type *type, uint64_t value, Position position);
Node *build_real(Module *module, const Type *type, double value, Position position);
Node *build_string(Module *module, Bytes text, Position position);
Node *build_zero(Module *module, const Type *type, Position position);
Node *build_variable(Module *module, Variable *variable, Position position);
Node *build_declare(Module *module, Variable *variable, Node *initial);
Node *build_dereference(Module *module, Node *pointer);
Node *build_index(Module *module, Node *pointer, Node *index);
Node *build_member(Module *module, Node *record, uint32_t field);
Node *build_address(Module *module, Node *place);
Node *build_decay(Module *module, Node *array);
// Returns `value` itself if it has the type already, and folds a literal where that is exact.
Node *build_convert(Module *module, Node *value, const Type *type);
// These apply C's conversions to their operands.
Node *build_unary(Module *module, Operator op, Node *operand);
Node *build_binary(Module *module, Operator op, Node *left, Node *right);
Node *build_assign(Module *module, Node *place, Node *value);
Node *build_update(Module *module, Operator op, Node *place, Node *value);
Node *build_select(Module *module, Node *condition, Node *chosen, Node *otherwise);
// With no `first`, returns `second`.
Node *build_comma(Module *module, Node *first, Node *second);
// A logical and that does not branch. With no `first`, returns `second`.
Node *build_both(Module *module, Node *first, Node *second);
// Such as threadIdx.y.
Node *build_launch_index(Module *module, BuiltinId builtin, unsigned axis, Position position);
// The caller appends the arguments.
Node *build_builtin(Module *module, BuiltinId builtin, const Type *type, Position position);

void function_begin_with(Module *module, Function *function, Node *statement);
// Puts a declaration of each variable at the start of the function.
void function_declare_first(Module *module, Function *function, VariableList variables);

#endif
