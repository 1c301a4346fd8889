// The parts of a variable that lie at a fixed offset in it, such as `job.rows[2].count`.
#ifndef COMPILER_IR_MEMBERS_H
#define COMPILER_IR_MEMBERS_H

#include "compiler/ir/ir.h"

// The variable that the place is, or is such a part of. NULL for a bit-field, for what is volatile, and for a part of a
// union or of a library's number.
Variable *member_root(const Node *place);
// These need a place that has a root.
uint64_t member_offset(const Node *place);
const char *member_name(const Module *module, const Node *place);

// Whether it is the variable, or any member or element of that.
bool place_lies_in(const Node *place, const Variable *whole);
// Whether a part of it is assigned, or has its address taken for more than to read an element.
bool tree_may_change(const Node *node, const Variable *whole);

// Such as `__half`, whose members are only its bits.
bool type_is_library_number(const Type *type);

#endif
