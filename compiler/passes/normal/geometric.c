// Has NVRTC unroll the small innermost loops that halve or double a constant, as those of a reduction or a scan do.
//
//     for (step = 128; step > 0; step /= 2)        #pragma unroll
//                                                  for (step = 128; step > 0; step /= 2)
#include "compiler/ir/walk.h"
#include "compiler/passes/normal/normal.h"

enum { LARGEST_BODY = 200 };

// Less its conversions, and the names that it has had on the way.
static const Node *source_of(const Nest *nest, const Node *value) {
    if (value->kind == NODE_CONVERT) return source_of(nest, OPERAND(value));
    const Node *named = fixed_value(nest->uses, value);
    return named ? source_of(nest, named) : value;
}

// Such as `step = step / 2`, where that is the only change to a variable that starts as a constant.
static bool scales_by_constant(const Nest *nest, const Node *statement) {
    if (statement->kind != NODE_ASSIGN || TARGET(statement)->kind != NODE_VARIABLE) return false;
    const Use *use = &nest->uses[TARGET(statement)->variable->id];
    const Node *start = use->declaration ? INITIAL(use->declaration) : NULL,
               *next = source_of(nest, ASSIGNED(statement));
    if (use->changes != 1 || !start || start->kind != NODE_INTEGER || next->kind != NODE_BINARY) return false;
    bool scales = next->op == OP_MULTIPLY || next->op == OP_DIVIDE || operator_info[next->op].group == GROUP_SHIFT;
    return scales && RIGHT(next)->kind == NODE_INTEGER && trees_match(source_of(nest, LEFT(next)), TARGET(statement));
}

static void unroll_if_geometric(void *data, Node *loop) {
    const Nest *nest = data;
    if (loop->kind != NODE_LOOP || loop->unroll != UNROLL_UNSTATED) return;
    if (tree_size(LOOP_BODY(loop)) > LARGEST_BODY || tree_contains(LOOP_BODY(loop), is_loop)) return;
    const Node *test = CONDITION(loop);
    if (test->kind != NODE_BINARY || RIGHT(test)->kind != NODE_INTEGER) return;
    LIST_EACH (statement, LOOP_BODY(loop)->children)
        if (scales_by_constant(nest, *statement) && trees_match(source_of(nest, LEFT(test)), TARGET(*statement)))
            loop->unroll = UNROLL_FULLY;
}

void unroll_geometric_loops(Nest *nest) { walk(nest->kernel->body, unroll_if_geometric, nest); }
