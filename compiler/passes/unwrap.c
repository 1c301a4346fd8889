// Brings a kernel that keeps a pointer in a local struct to the normal form, where restrict can follow the pointer.
//
//     View v = {out}; v.data[i] = 0;        out[i] = 0;
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"
#include "compiler/passes/passes.h"

static bool holds_pointer(const Type *type) {
    if (!type_can_split(type)) return false;
    LIST_EACH (field, type->fields)
        if (field->type->kind == TYPE_POINTER || holds_pointer(field->type)) return true;
    return false;
}

static bool hides_pointer(const Node *node) {
    return (node->kind == NODE_DECLARE && holds_pointer(node->variable->type)) ||
           (node->kind == NODE_AGGREGATE && holds_pointer(node->type));
}

void pass_unwrap(Compilation *compilation) {
    const Assumptions *assumptions = compilation->request->assumptions;
    Nest nest = {.module = compilation->module, .kernel = variant_kernel(compilation), .assumptions = assumptions};
    Node *as_written = nest.kernel->body;
    if (assumptions->rewrite != REWRITE_NONE || !tree_contains(as_written, hides_pointer)) return;
    // Each call that is inlined gets local arrays of its own.
    if (flatten(nest.module, nest.kernel) || threads_cooperate(nest.kernel) ||
        tree_local_bytes(nest.kernel->body) > MOST_COPIED_BYTES)
        nest.kernel->body = as_written;
    else
        simplify(&nest);
}
