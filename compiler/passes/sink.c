// Takes a sum out of the two arms of a branch, where one is fused and the other is not and both add the same term.
// NVRTC shares the work on that term only if the arms end alike. The bits are the same, since x * 1 is exact.
//
//     if (c) s = fma(s, scale, exp(x));        if (c) a = s, b = scale, term = exp(x);
//     else s += exp(x);                        else a = s, b = 1, term = exp(x);
//                                              s = fma(a, b, term);
#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

enum { FACTOR, MULTIPLIER, TERM, OPERANDS };

// The last statement of an arm, as `variable = factor * multiplier + term`.
typedef struct {
    Variable *variable;       // NULL if it is no such statement
    Node *operands[OPERANDS]; // with no multiplier unless it is fused
} Sum;

static bool is_builtin(const Node *node) { return node->kind == NODE_BUILTIN; }

static Sum sum_ending(const Node *arm) {
    const Node *last = arm && arm->children.count ? CHILD(arm, arm->children.count - 1) : NULL;
    if (!last || (last->kind != NODE_ASSIGN && last->kind != NODE_UPDATE)) return (Sum){0};
    Node *place = TARGET(last), *value = ASSIGNED(last);
    if (place->kind != NODE_VARIABLE || place->variable->space != SPACE_LOCAL || place->variable->qualifiers ||
        !type_is_real(place->type) || value->type != place->type || has_side_effects(value))
        return (Sum){0};
    if (last->kind == NODE_UPDATE) return last->op == OP_ADD ? (Sum){place->variable, {place, NULL, value}} : (Sum){0};
    if (value->kind == NODE_BINARY && value->op == OP_ADD)
        return (Sum){place->variable, {LEFT(value), NULL, RIGHT(value)}};
    if (is_builtin(value) && (value->builtin == BUILTIN_fmaf || value->builtin == BUILTIN_fma))
        return (Sum){place->variable, {ARGUMENT(value, 0), ARGUMENT(value, 1), ARGUMENT(value, 2)}};
    return (Sum){0};
}

// Turns the plain sum round if need be. A term with no call is too cheap to share.
static bool have_common_term(const Sum *fused, Sum *plain) {
    if (!fused->operands[MULTIPLIER] || plain->operands[MULTIPLIER]) return false;
    Node *term = fused->operands[TERM], *first = plain->operands[FACTOR];
    if (trees_match(term, first)) {
        plain->operands[FACTOR] = plain->operands[TERM];
        plain->operands[TERM] = first;
    }
    return trees_match(term, plain->operands[TERM]) && tree_contains(term, is_builtin);
}

static Node *sink_sum(void *data, Node *branch) {
    static const char *const names[OPERANDS] = {"factor", "multiplier", "term"};
    Module *module = data;
    if (branch->kind != NODE_IF) return branch;
    Sum sums[] = {sum_ending(THEN(branch)), sum_ending(ELSE(branch))};
    Variable *variable = sums[0].variable;
    if (!variable || variable != sums[1].variable) return branch;
    if (!have_common_term(&sums[0], &sums[1]) && !have_common_term(&sums[1], &sums[0])) return branch;

    const Type *type = variable->type;
    Position at = branch->position;
    Node *whole = node_statement(module, NODE_BLOCK, at);
    Node *fma = build_builtin(module, type->kind == TYPE_FLOAT ? BUILTIN_fmaf : BUILTIN_fma, type, at);
    for (uint32_t arm = 0; arm < 2; arm++) CHILD(branch, arm + 1)->children.count--;
    for (int i = 0; i < OPERANDS; i++) {
        Variable *operand = variable_new(module, names[i], type, SPACE_LOCAL, at);
        node_append(module, whole, build_declare(module, operand, NULL));
        node_append(module, fma, build_variable(module, operand, at));
        for (uint32_t arm = 0; arm < 2; arm++) {
            Node *value = sums[arm].operands[i] ? sums[arm].operands[i] : build_real(module, type, 1, at);
            node_append(module, CHILD(branch, arm + 1),
                        build_assign(module, build_variable(module, operand, at), value));
        }
    }
    node_append(module, whole, branch);
    node_append(module, whole, build_assign(module, build_variable(module, variable, at), fma));
    return whole;
}

void pass_sink(Compilation *compilation) {
    if (compilation->request->fmad != KJIT_FMAD_KJIT) return;
    LIST_EACH (function, compilation->module->functions) rewrite((*function)->body, sink_sum, compilation->module);
}
