// Each variable, result and field collects the parameters that flow into it, whatever the order of the statements. A
// value that has been hashed with `^`, made a float or stored in an array is no longer taken for a size.
#include "compiler/analysis/sizes.h"

#include "compiler/ir/walk.h"

typedef struct {
    const Module *module;
    Origins *of_variable, *of_result, **of_field; // the last by type
    Origins sizes;
    bool changed;
} Tracker;

static Origins *field_sources(Tracker *t, const Type *record, uint32_t field) {
    Origins **fields = &t->of_field[record->id];
    if (!*fields) *fields = ARENA_ARRAY(t->module->arena, Origins, record->fields.count);
    return &(*fields)[field];
}

// NULL unless the place is a variable or a member.
static Origins *sources_of_place(Tracker *t, const Node *place) {
    if (place->kind == NODE_VARIABLE) return &t->of_variable[place->variable->id];
    return place->kind == NODE_MEMBER ? field_sources(t, OBJECT(place)->type, place->field) : NULL;
}

static Origins sources_of(Tracker *t, const Node *value) {
    if (!value || !type_is_integer(value->type) || value->op == OP_BIT_XOR || value->kind == NODE_INDEX) return 0;
    if (value->kind == NODE_CALL) return t->of_result[value->function->id];
    if (sources_of_place(t, value)) return *sources_of_place(t, value);
    Origins sources = 0;
    LIST_EACH (operand, value->children) sources |= sources_of(t, *operand);
    return sources;
}

static void flow(Tracker *t, Origins *into, const Node *value) {
    Origins sources = into ? sources_of(t, value) : 0;
    if (!sources) return;
    t->changed |= (sources & ~*into) != 0;
    *into |= sources;
}

// Taking an integer's address counts, since what becomes of it then is not followed.
static bool takes_sizes(const Node *node) {
    bool tests = node->kind == NODE_IF || node->kind == NODE_LOOP || node->kind == NODE_DO || node->kind == NODE_SWITCH;
    bool addresses = node->kind == NODE_INDEX || (node->type->kind == TYPE_POINTER && node->kind != NODE_CALL);
    return tests || addresses || operator_info[node->op].group == GROUP_COMPARE;
}

typedef struct {
    Tracker *tracker;
    const Function *function;
} Visit;

static void follow(void *data, Node *node) {
    const Visit *visit = data;
    Tracker *t = visit->tracker;
    if (node->kind == NODE_DECLARE) flow(t, &t->of_variable[node->variable->id], INITIAL(node));
    if (node_changes_place(node))
        flow(t, sources_of_place(t, TARGET(node)), node->kind == NODE_ASSIGN ? ASSIGNED(node) : node);
    if (node->kind == NODE_RETURN) flow(t, &t->of_result[visit->function->id], RETURNED(node));
    if (node->op == OP_DIVIDE || node->op == OP_REMAINDER) t->sizes |= sources_of(t, RIGHT(node));
    for (uint32_t i = 0; i < node->children.count; i++) {
        if (takes_sizes(node) && CHILD(node, i) && node_is_expression(CHILD(node, i)))
            t->sizes |= sources_of(t, CHILD(node, i));
        if (node->kind == NODE_CALL)
            flow(t, &t->of_variable[node->function->parameters.items[i]->id], ARGUMENT(node, i));
        if (node->kind == NODE_AGGREGATE && node->type->kind == TYPE_RECORD && !node->type->is_union)
            flow(t, field_sources(t, node->type, i), CHILD(node, i));
    }
}

static void note_callee(void *data, Node *node) {
    bool *is_reached = data;
    if (node->kind == NODE_CALL) is_reached[node->function->id] = true;
}

Origins size_parameters(const Module *module, const Function *kernel) {
    Arena *arena = module->arena;
    Tracker t = {.module = module,
                 .of_variable = ARENA_ARRAY(arena, Origins, module->variables.count),
                 .of_result = ARENA_ARRAY(arena, Origins, module->functions.count),
                 .of_field = ARENA_ARRAY(arena, Origins *, module->types.count)};
    for (uint32_t i = 0; i < kernel->parameters.count && i < MAX_ASSUMED_PARAMETERS; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        if (type_is_integer(parameter->type)) t.of_variable[parameter->id] = ORIGIN(i), t.changed = true;
    }
    bool *is_reached = ARENA_ARRAY(arena, bool, module->functions.count);
    is_reached[kernel->id] = true;
    if (t.changed) walk_with_callees(module, kernel->body, note_callee, is_reached);
    while (t.changed) {
        t.changed = false;
        LIST_EACH (function, module->functions)
            if (is_reached[(*function)->id]) walk((*function)->body, follow, &(Visit){&t, *function});
    }
    return t.sizes;
}
