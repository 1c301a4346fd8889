#include "compiler/ir/uses.h"

#include "compiler/ir/walk.h"

Variable *place_variable(const Node *place) {
    while (place->kind == NODE_MEMBER) place = OBJECT(place);
    return place->kind == NODE_VARIABLE ? place->variable : NULL;
}

static void note_use(void *data, Node *node) {
    Use *uses = data;
    if (node->kind == NODE_DECLARE) uses[node->variable->id].declaration = node;
    const Variable *changed = node_changes_place(node) ? place_variable(TARGET(node)) : NULL;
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
    if (node_changes_place(node) && place_variable(TARGET(node)) == counter) return true;
    LIST_EACH (child, node->children)
        if (disturbs(*child, counter, in_own_switch || node->kind == NODE_SWITCH)) return true;
    return false;
}

bool loop_counts(const Node *loop, const Use *uses, Counting *counting) {
    const Node *condition = loop->kind == NODE_LOOP ? CONDITION(loop) : NULL,
               *step = condition ? LOOP_STEP(loop) : NULL;
    if (!step || condition->kind != NODE_BINARY || (step->kind != NODE_UPDATE && step->kind != NODE_POSTFIX))
        return false;
    Operator op = condition->op;
    bool rises = op == OP_LESS || op == OP_LESS_EQUAL;
    if ((!rises && op != OP_GREATER && op != OP_GREATER_EQUAL) || step->op != (rises ? OP_ADD : OP_SUBTRACT))
        return false;
    Node *compared = LEFT(condition), *named = compared->kind == NODE_CONVERT ? OPERAND(compared) : compared;
    if (named->kind != NODE_VARIABLE || TARGET(step)->kind != NODE_VARIABLE) return false;
    *counting = (Counting){named->variable,
                           compared,
                           RIGHT(condition),
                           step->kind == NODE_UPDATE ? ASSIGNED(step) : NULL,
                           rises,
                           op == OP_LESS || op == OP_GREATER};
    const Variable *counter = counting->counter;
    return TARGET(step)->variable == counter && counter->space == SPACE_LOCAL && !uses[counter->id].is_addressed &&
           type_is_integer(counter->type) && type_is_promoted(counter->type) && type_is_integer(compared->type) &&
           compared->type->size >= counter->type->size && (!counting->step || type_is_integer(counting->step->type)) &&
           !tree_mentions(counting->limit, counter) && !tree_mentions(counting->step, counter) &&
           !disturbs(LOOP_BODY(loop), counter, false);
}

bool is_launch_index(const Node *node, BuiltinId *builtin, unsigned *axis) {
    if (node->kind != NODE_MEMBER || OBJECT(node)->kind != NODE_BUILTIN) return false;
    *builtin = OBJECT(node)->builtin;
    *axis = node->field;
    return builtins[*builtin].scope == SCOPE_VARIABLE;
}
