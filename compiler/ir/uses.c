#include "compiler/ir/uses.h"

#include "compiler/ir/walk.h"

Variable *place_variable(const Node *place) {
    while (place->kind == NODE_MEMBER) place = CHILD(place, 0);
    return place->kind == NODE_VARIABLE ? place->variable : NULL;
}

static void note_use(void *data, Node *node) {
    Use *uses = data;
    if (node->kind == NODE_DECLARE) uses[node->variable->id].declaration = node;
    const Variable *changed = node_changes_place(node) ? place_variable(CHILD(node, 0)) : NULL;
    if (changed) uses[changed->id].changes++;
    if (node->kind != NODE_ADDRESS && node->kind != NODE_DECAY && node->kind != NODE_ASSEMBLY) return;
    LIST_EACH (child, node->children)
        if (place_variable(*child)) uses[place_variable(*child)->id].is_addressed = true;
}

Use *uses_in_module(const Module *module) {
    Use *uses = ARENA_ARRAY(module->arena, Use, module->variables.count);
    LIST_EACH (function, module->functions) walk((*function)->body, note_use, uses);
    return uses;
}

static bool disturbs(const Node *node, const Variable *counter, bool in_own_switch) {
    if (!node) return false;
    if (node->kind == NODE_LABEL || (node->kind == NODE_CASE && !in_own_switch)) return true;
    if (node_changes_place(node) && place_variable(CHILD(node, 0)) == counter) return true;
    LIST_EACH (child, node->children)
        if (disturbs(*child, counter, in_own_switch || node->kind == NODE_SWITCH)) return true;
    return false;
}

bool loop_counts(const Node *loop, const Use *uses, Counting *counting) {
    const Node *condition = loop->kind == NODE_LOOP ? CHILD(loop, 0) : NULL, *step = condition ? CHILD(loop, 1) : NULL;
    if (!step || condition->kind != NODE_BINARY || (step->kind != NODE_UPDATE && step->kind != NODE_POSTFIX))
        return false;
    Operator op = condition->op;
    bool rises = op == OP_LESS || op == OP_LESS_EQUAL;
    if ((!rises && op != OP_GREATER && op != OP_GREATER_EQUAL) || step->op != (rises ? OP_ADD : OP_SUBTRACT))
        return false;
    Node *compared = CHILD(condition, 0), *named = compared->kind == NODE_CONVERT ? CHILD(compared, 0) : compared;
    if (named->kind != NODE_VARIABLE || CHILD(step, 0)->kind != NODE_VARIABLE) return false;
    *counting = (Counting){named->variable,
                           compared,
                           CHILD(condition, 1),
                           step->kind == NODE_UPDATE ? CHILD(step, 1) : NULL,
                           rises,
                           op == OP_LESS || op == OP_GREATER};
    const Variable *counter = counting->counter;
    return CHILD(step, 0)->variable == counter && counter->space == SPACE_LOCAL && !uses[counter->id].is_addressed &&
           type_is_integer(counter->type) && counter->type->kind >= TYPE_INT && type_is_integer(compared->type) &&
           compared->type->size >= counter->type->size && (!counting->step || type_is_integer(counting->step->type)) &&
           !tree_mentions(counting->limit, counter) && !tree_mentions(counting->step, counter) &&
           !disturbs(CHILD(loop, 2), counter, false);
}

bool is_launch_index(const Node *node, BuiltinId *builtin, unsigned *axis) {
    if (node->kind != NODE_MEMBER || CHILD(node, 0)->kind != NODE_BUILTIN) return false;
    *builtin = CHILD(node, 0)->builtin;
    *axis = node->field;
    return builtins[*builtin].scope == SCOPE_VARIABLE;
}
