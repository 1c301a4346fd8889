// Puts constants, copies and the addresses of locals where they are used, and writes each affine value in one way.
//
//     int n = 64, *p = &sum;
//     *p += x[(i + 1) * n - n];            sum += x[i * 64];
#include "compiler/analysis/accesses.h"
#include "compiler/passes/normal/normal.h"

typedef struct {
    Nest *nest;
    bool changed;
} Propagator;

static Node *propagate(Propagator *p, Node *node);

static Node *changed_to(Propagator *p, Node *node) {
    p->changed = true;
    return node;
}

static bool is_fixed(const Nest *nest, const Variable *variable) {
    return variable->space == SPACE_LOCAL && use_is_fixed(&nest->uses[variable->id]);
}

// Less any conversion that only adds or drops const.
static Node *unqualified(Node *pointer) {
    while (pointer->kind == NODE_CONVERT && pointer->type->kind == TYPE_POINTER &&
           OPERAND(pointer)->type->kind == TYPE_POINTER && OPERAND(pointer)->type->target == pointer->type->target)
        pointer = OPERAND(pointer);
    return pointer;
}

static bool is_same_anywhere(const Nest *nest, Node *value) {
    value = unqualified(value);
    if (value->kind == NODE_ADDRESS) return place_variable(OPERAND(value)) && !place_is_in_memory(OPERAND(value));
    if (value->kind == NODE_VARIABLE) return is_fixed(nest, value->variable);
    return value->kind == NODE_INTEGER || value->kind == NODE_REAL;
}

static Node *substitute(Propagator *p, Node *read) {
    const Nest *nest = p->nest;
    // The threads and blocks of a dimension must stay as they are until they have been joined.
    if (!is_fixed(nest, read->variable) || nest->extents[read->variable->id]) return read;
    const Node *declaration = nest->uses[read->variable->id].declaration;
    Node *value = declaration ? INITIAL(declaration) : NULL;
    return value && is_same_anywhere(nest, value) ? changed_to(p, node_clone(nest->module, value)) : read;
}

// Gives -1 if the range of the difference leaves it open.
static int outcome_of(Operator op, Range range) {
    bool below = range.least < 0, above = range.most > 0, equal = range_holds(range, 0);
    bool may_hold =
        (below && comparison_holds(op, -1)) || (equal && comparison_holds(op, 0)) || (above && comparison_holds(op, 1));
    bool may_fail = (below && !comparison_holds(op, -1)) || (equal && !comparison_holds(op, 0)) ||
                    (above && !comparison_holds(op, 1));
    return may_hold && may_fail ? -1 : may_hold;
}

static Node *fold_logic(Propagator *p, Node *node) {
    for (uint32_t i = 0; i < 2; i++)
        if (CHILD(node, i)->kind == NODE_INTEGER)
            return changed_to(p, CHILD(node, CHILD(node, i)->integer == (node->op == OP_OR) ? i : 1 - i));
    return node;
}

static Node *fold_choice(Propagator *p, Node *node) {
    const Node *condition = CONDITION(node);
    return condition && condition->kind == NODE_INTEGER ? changed_to(p, CHILD(node, condition->integer ? 1 : 2)) : node;
}

static Node *fold_truth(Propagator *p, Node *node) {
    Nest *nest = p->nest;
    if (!node->children.count) return node;
    Node *first = CHILD(node, 0);
    if (node->kind == NODE_BINARY && operator_info[node->op].group == GROUP_LOGIC) return fold_logic(p, node);
    if (node->kind == NODE_UNARY && first->kind == NODE_INTEGER)
        return changed_to(p, build_bool(nest->module, !first->integer, node->position));
    // As a comparison, `while (n)` can be counted and `if (i)` can be an edge.
    if (node->kind == NODE_CONVERT && type_is_integer(first->type))
        return changed_to(
            p, build_binary(nest->module, OP_NOT_EQUAL, first, build_zero(nest->module, first->type, node->position)));
    Affine difference = affine_difference(nest, node);
    int outcome = difference.is_known ? outcome_of(node->op, affine_range(nest, &difference)) : -1;
    return outcome < 0 ? node : changed_to(p, build_bool(nest->module, outcome, node->position));
}

Node *affine_place(Nest *nest, const Node *place) {
    if (place->kind != NODE_INDEX && place->kind != NODE_DEREFERENCE) return NULL;
    Module *module = nest->module;
    Affine address = affine_address(nest, place);
    int64_t size = (int64_t)place->type->size;
    if (!address.is_known || !size || address.constant % size) return NULL;
    address.constant /= size;
    for (Term *term = address.terms; term < address.terms + address.count; term++) {
        if (term->factor % size) return NULL;
        term->factor /= size;
    }
    Node *base = build_variable(module, address.base, place->position);
    if (address.base->space == SPACE_SHARED)
        base = (base->type->kind == TYPE_ARRAY ? build_decay : build_address)(module, base);
    base = build_convert(module, base, POINTER(place)->type);
    return build_index(module, base, affine_build(nest, &address, type_scalar(module, TYPE_LONG), place->position));
}

static Node *propagate_into_place(Propagator *p, Node *place) {
    if (place->kind == NODE_MEMBER) {
        Node **whole = &OPERAND(place);
        *whole = (*whole)->kind == NODE_VARIABLE ? substitute(p, *whole) : propagate_into_place(p, *whole);
    }
    if (place->kind != NODE_INDEX && place->kind != NODE_DEREFERENCE) return place;
    Node *rebuilt = affine_place(p->nest, place);
    if (rebuilt) return rebuilt;
    LIST_EACH (child, place->children) *child = propagate(p, *child);
    Node *pointer = unqualified(POINTER(place));
    if (place->kind != NODE_DEREFERENCE || pointer->kind != NODE_ADDRESS) return place;
    return changed_to(p, OPERAND(pointer));
}

static Node *propagate(Propagator *p, Node *node) {
    if (!node || node->kind == NODE_INTEGER) return node;
    bool is_truth = node->type->kind == TYPE_BOOL;
    Affine form = type_is_integer(node->type) && !is_truth ? affine_of(p->nest, node) : (Affine){0};
    p->changed |= form.is_known && !form.count;
    if (form.is_known) return affine_build(p->nest, &form, node->type, node->position);
    if (node->kind == NODE_VARIABLE) return substitute(p, node);
    if (node_is_place(node)) return propagate_into_place(p, node);
    bool takes_place = node->kind == NODE_ASSIGN || node->kind == NODE_ADDRESS || node->kind == NODE_DECAY;
    // A counted loop keeps its condition and its step as they are.
    for (uint32_t i = loop_turns(node) ? 2 : 0; i < node->children.count; i++)
        CHILD(node, i) = takes_place && !i ? propagate_into_place(p, CHILD(node, i)) : propagate(p, CHILD(node, i));
    if (node->kind == NODE_SELECT) return fold_choice(p, node);
    return is_truth ? fold_truth(p, node) : node;
}

bool propagate_values(Nest *nest) {
    Propagator p = {nest, false};
    propagate(&p, nest->kernel->body);
    return p.changed;
}
