// Copies of trees that declare variables of their own.
#ifndef COMPILER_IR_COPY_H
#define COMPILER_IR_COPY_H

#include "compiler/ir/ir.h"

// Makes a local like `variable`, and records in `renames` that it stands for it.
Variable *variable_rename(Module *module, Map *renames, const Variable *variable);
// Each variable that the tree declares is renamed too.
Node *tree_copy(Module *module, Map *renames, const Node *tree);

// The function's parameter `index` becomes a local of the same name, which starts as `value`. With no value, it starts
// as the argument, and a grid constant, which never changes, stays where it is.
void parameter_to_local(Module *module, Function *function, uint32_t index, Node *value);

#endif
