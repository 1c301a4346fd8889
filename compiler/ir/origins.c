#include "compiler/ir/origins.h"

#include "compiler/ir/walk.h"

static const Origins space_origins[SPACE_COUNT] = {ORIGIN_LOCAL, ORIGIN_SHARED, ORIGIN_SHARED, ORIGIN_MODULE,
                                                   ORIGIN_MODULE};

Origins place_origins(const Pointers *pointers, const Node *place) {
    while (place->kind == NODE_MEMBER) place = OBJECT(place);
    if (place->kind == NODE_INDEX || place->kind == NODE_DEREFERENCE) return pointer_origins(pointers, POINTER(place));
    if (place->kind != NODE_VARIABLE) return 0;
    const Variable *variable = place->variable;
    return variable->space != SPACE_LOCAL || pointers->uses[variable->id].is_addressed ? space_origins[variable->space]
                                                                                       : 0;
}

Origins pointer_origins(const Pointers *pointers, const Node *pointer) {
    if (pointer->type->kind != TYPE_POINTER) return ORIGIN_UNKNOWN;
    switch (pointer->kind) {
    case NODE_INTEGER: return pointer->integer ? ORIGIN_UNKNOWN : 0;
    case NODE_VARIABLE:
        return place_origins(pointers, pointer) ? ORIGIN_UNKNOWN : pointers->of_variable[pointer->variable->id];
    case NODE_ADDRESS:
    case NODE_DECAY: return place_origins(pointers, OPERAND(pointer));
    case NODE_BINARY: return pointer_origins(pointers, CHILD(pointer, LEFT(pointer)->type->kind != TYPE_POINTER));
    case NODE_CONVERT:
    case NODE_UPDATE:
    case NODE_POSTFIX: return pointer_origins(pointers, OPERAND(pointer));
    case NODE_ASSIGN:
    case NODE_COMMA: return pointer_origins(pointers, RIGHT(pointer));
    case NODE_SELECT: return pointer_origins(pointers, THEN(pointer)) | pointer_origins(pointers, ELSE(pointer));
    case NODE_CALL: return pointers->of_result[pointer->function->id];
    default: return ORIGIN_UNKNOWN;
    }
}

typedef struct {
    Pointers pointers;
    const Function *function;
    bool changed;
} Solver;

static void flow(Solver *solver, Origins *into, const Node *value) {
    Origins origins = value && value->type->kind == TYPE_POINTER ? pointer_origins(&solver->pointers, value) : 0;
    solver->changed |= (origins & ~*into) != 0;
    *into |= origins;
}

static void follow(void *data, Node *node) {
    Solver *solver = data;
    Origins *of_variable = solver->pointers.of_variable;
    if (node->kind == NODE_DECLARE) flow(solver, &of_variable[node->variable->id], INITIAL(node));
    if (node->kind == NODE_ASSIGN && TARGET(node)->kind == NODE_VARIABLE)
        flow(solver, &of_variable[TARGET(node)->variable->id], ASSIGNED(node));
    if (node->kind == NODE_RETURN) flow(solver, &solver->pointers.of_result[solver->function->id], RETURNED(node));
    for (uint32_t i = 0; node->kind == NODE_CALL && i < node->children.count; i++)
        flow(solver, &of_variable[node->function->parameters.items[i]->id], ARGUMENT(node, i));
}

Pointers pointers_of(const Module *module, const Use *uses) {
    Solver solver = {.pointers = {module, uses, ARENA_ARRAY(module->arena, Origins, module->variables.count),
                                  ARENA_ARRAY(module->arena, Origins, module->functions.count)}};
    LIST_EACH (function, module->functions)
        for (uint32_t i = 0; (*function)->is_kernel && i < (*function)->parameters.count; i++)
            solver.pointers.of_variable[(*function)->parameters.items[i]->id] =
                i < MAX_ASSUMED_PARAMETERS ? ORIGIN(i) : ORIGIN_UNKNOWN;
    do {
        solver.changed = false;
        LIST_EACH (function, module->functions) solver.function = *function, walk((*function)->body, follow, &solver);
    } while (solver.changed);
    return solver.pointers;
}

typedef struct {
    const Pointers *pointers;
    Accesses found;
} Gatherer;

static void gather_builtin(Gatherer *gatherer, const Node *call) {
    unsigned effects = builtins[call->builtin].effects;
    if (effects & EFFECT_TEXTURE) gatherer->found.read |= ORIGIN_UNKNOWN;
    if (effects & EFFECT_SURFACE_WRITE) gatherer->found.written |= ORIGIN_UNKNOWN;
    LIST_EACH (argument, call->children) {
        if ((*argument)->type->kind != TYPE_POINTER) continue;
        Origins origins = pointer_origins(gatherer->pointers, *argument);
        if (effects & EFFECT_READS) gatherer->found.read |= origins;
        if (effects & EFFECT_WRITES && !((*argument)->type->qualifiers & QUALIFIER_CONST))
            gatherer->found.written |= origins;
        if (effects & (EFFECT_ATOMIC | EFFECT_ASYNC)) gatherer->found.exchanged |= origins;
    }
}

// A place is looked at from its parent, which knows what is done with it.
static void gather(void *data, Node *node) {
    Gatherer *gatherer = data;
    const Pointers *pointers = gatherer->pointers;
    if (node->kind == NODE_BUILTIN) gather_builtin(gatherer, node);
    // The distance between two objects leads from one into the other.
    bool bridges = node->kind == NODE_BINARY && node->op == OP_SUBTRACT && RIGHT(node)->type->kind == TYPE_POINTER &&
                   pointer_origins(pointers, LEFT(node)) != pointer_origins(pointers, RIGHT(node));
    if (node->kind == NODE_ASSEMBLY || bridges) gatherer->found.written |= ORIGIN_UNKNOWN;
    if (node->kind == NODE_ADDRESS || node->kind == NODE_DECAY || node->kind == NODE_MEMBER) return;
    for (uint32_t i = 0; i < node->children.count; i++) {
        Origins origins = CHILD(node, i) ? place_origins(pointers, CHILD(node, i)) : 0;
        if (i == 0 && node_changes_place(node)) gatherer->found.written |= origins;
        if (i != 0 || node->kind != NODE_ASSIGN) gatherer->found.read |= origins;
    }
}

Accesses tree_accesses(const Pointers *pointers, Node *tree) {
    Gatherer gatherer = {pointers, {.read = place_origins(pointers, tree)}};
    walk_with_callees(pointers->module, tree, gather, &gatherer);
    return gatherer.found;
}
