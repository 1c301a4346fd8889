#include "compiler/ir/copy.h"

#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"

static Variable *twin_of(Module *module, const Variable *variable) {
    Variable *twin = variable_new(module, variable->name, variable->type, SPACE_LOCAL, variable->position);
    uint32_t id = twin->id;
    *twin = *variable;
    twin->id = id;
    return twin;
}

Variable *variable_rename(Module *module, Map *renames, const Variable *variable) {
    Variable *twin = twin_of(module, variable);
    // What restrict promises holds for one block, and the copy may live longer.
    twin->is_restrict = false;
    map_put(module->arena, renames, KEY_OF(variable), twin);
    return twin;
}

typedef struct {
    Module *module;
    Map *renames;
} Copier;

static void rename_use(void *data, Node *node) {
    const Copier *copier = data;
    if (node->kind == NODE_DECLARE) variable_rename(copier->module, copier->renames, node->variable);
    Variable *twin = node->kind == NODE_DECLARE || node->kind == NODE_VARIABLE
                         ? map_get(copier->renames, KEY_OF(node->variable))
                         : NULL;
    if (twin) node->variable = twin;
}

Node *tree_copy(Module *module, Map *renames, const Node *tree) {
    Node *copy = node_clone(module, tree);
    walk(copy, rename_use, &(Copier){module, renames});
    return copy;
}

void parameter_to_local(Module *module, Function *function, uint32_t index, Node *value) {
    if (function->parameters.items[index]->is_grid_constant && !value) return;
    Variable *local = function->parameters.items[index], *parameter = twin_of(module, local);
    function->parameters.items[index] = parameter;
    parameter->name = arena_printf(module->arena, "%s_argument", local->name);
    local->is_restrict = local->is_grid_constant = false;
    function_begin_with(
        module, function,
        build_declare(module, local, value ? value : build_variable(module, parameter, local->position)));
}
