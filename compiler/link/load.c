// Copies functions and variables from the objects into the module, each when something first reaches it.
#include "compiler/ir/build.h"
#include "compiler/ir/serialise.h"
#include "compiler/link/linker.h"

static bool is_retyped(const Node *node) { return node->kind == NODE_VARIABLE && node->type != node->variable->type; }

// An array that was declared with no size now has its definition's, and its address is converted back.
static void fit_to_definition(Module *module, Node *parent, Node **child) {
    Node *array = *child;
    const Type *pointer = type_pointer(module, array->type, array->variable->qualifiers);
    array->type = array->variable->type;
    if (parent->kind == NODE_DECAY) return;
    if (parent->kind == NODE_ADDRESS)
        *parent = *build_convert(module, build_address(module, array), parent->type);
    else
        *child = build_dereference(module, build_convert(module, build_address(module, array), pointer));
}

static void link_tree(Linker *linker, Input *input, Node *node) {
    if (!node) return;
    node->type = link_type(linker, input, node->type);
    node->position = linked_position(input, node->position);
    if (node->kind == NODE_UPDATE) node->computed = link_type(linker, input, node->computed);
    if (node->kind == NODE_CALL) node->function = link_function(linker, input, node->function->id, node->position);
    if (node->kind == NODE_VARIABLE || node->kind == NODE_DECLARE)
        node->variable = link_variable(linker, input, node->variable->id, node->position);
    for (uint32_t i = 0; i < node->children.count; i++) {
        link_tree(linker, input, CHILD(node, i));
        if (CHILD(node, i) && is_retyped(CHILD(node, i))) fit_to_definition(linker->module, node, &CHILD(node, i));
    }
}

// A name that the host can look up, and that is the same in every compile of the sources.
static void name_private_variable(Linker *linker, const Input *input, Variable *variable) {
    bool may_change = variable->space == SPACE_GLOBAL && !(variable->qualifiers & QUALIFIER_CONST);
    if (linker->compilation->request->is_instance && may_change && strstr(variable->link_name, "$_"))
        REFUSE(linker->compilation, variable->position,
               "a static that depends on a lambda's type cannot be shared with a kernel that is made later; name this "
               "kernel when the module is compiled");
    variable->link_name = arena_printf(linker->arena, "%s:%s", input->name, variable->link_name);
}

static Variable *copy_variable(Linker *linker, Input *input, const Variable *own, bool is_private) {
    const Type *type = link_type(linker, input, own->type);
    Variable *copy = variable_new(linker->module, own->name, type, own->space, NOWHERE);
    uint32_t id = copy->id;
    *copy = *own;
    copy->id = id;
    copy->type = type;
    copy->position = linked_position(input, own->position);
    input->variables[own->id] = copy;
    if (is_private && own->space != SPACE_LOCAL) name_private_variable(linker, input, copy);
    link_tree(linker, input, copy->initial);
    return copy;
}

// `extern __shared__ float s[];` is the launch's dynamic memory, unless a source defines a shared variable so named.
static bool is_dynamic_shared(const Linker *linker, const Variable *variable, const Symbol *symbol) {
    if (variable->space != SPACE_DYNAMIC_SHARED) return false;
    for (const Definition *each = map_get(&linker->definitions, bytes_of(symbol->mangled)); each; each = each->next) {
        const Symbol *other = each->symbol;
        if (other->kind != SYMBOL_VARIABLE || other->id == NO_ID) continue;
        if (each->input->module->variables.items[other->id]->space == SPACE_SHARED) return false;
    }
    return true;
}

Variable *link_variable(Linker *linker, Input *input, uint32_t id, Position user) {
    if (input->variables[id]) return input->variables[id];
    const Variable *own = input->module->variables.items[id];
    const Symbol *symbol = input->symbols[SYMBOL_VARIABLE][id];
    if (!symbol || symbol->binding == BINDING_LOCAL || is_dynamic_shared(linker, own, symbol))
        return copy_variable(linker, input, own, true);
    const Definition *definition = resolve(linker, input, symbol, user);
    if (definition->symbol == symbol) return copy_variable(linker, input, own, false);
    check_variable(linker, input, symbol, definition);
    return input->variables[id] = link_variable(linker, definition->input, definition->symbol->id, user);
}

static Function *copy_function(Linker *linker, Input *input, const Function *own) {
    Function *copy = function_new(linker->module, own->name, NOWHERE);
    uint32_t id = copy->id;
    *copy = *own;
    copy->id = id;
    copy->position = linked_position(input, own->position);
    copy->result = link_type(linker, input, own->result);
    copy->parameters = (VariableList){0};
    LIST_EACH (parameter, own->parameters)
        LIST_ADD(linker->arena, copy->parameters, link_variable(linker, input, (*parameter)->id, NOWHERE));
    LIST_ADD(linker->arena, linker->bodies, ((PendingBody){input, own->id}));
    return input->functions[own->id] = copy;
}

Function *link_function(Linker *linker, Input *input, uint32_t id, Position user) {
    if (input->functions[id]) return input->functions[id];
    const Function *own = input->module->functions.items[id];
    const Symbol *symbol = input->symbols[SYMBOL_FUNCTION][id];
    const Definition *definition =
        symbol && symbol->binding != BINDING_LOCAL ? resolve(linker, input, symbol, user) : NULL;
    if (definition && symbol->binding == BINDING_INLINE) check_inline_function(linker, input, symbol, definition);
    // An inline function may use its source's statics, so each source keeps its own body, as if it were inlined.
    if (definition && definition->symbol != symbol && (symbol->binding != BINDING_INLINE || own->is_kernel)) {
        if (definition->symbol->refusal.size) pass_on_refusal(linker, definition->symbol->refusal, NULL, user);
        check_function(linker, input, symbol, definition);
        return input->functions[id] = link_function(linker, definition->input, definition->symbol->id, user);
    }
    if (symbol && symbol->refusal.size) pass_on_refusal(linker, symbol->refusal, NULL, user);
    return copy_function(linker, input, own);
}

void link_bodies(Linker *linker) {
    // Each body may add to the list.
    for (uint32_t i = 0; i < linker->bodies.count; i++) {
        PendingBody job = linker->bodies.items[i];
        Function *function = job.input->functions[job.id];
        function->body = module_unpack_body(job.input->module, job.input->bodies[job.id]);
        if (!function->body)
            REFUSE(linker->compilation, function->position,
                   "'%s' nests too deeply to be linked; split it into smaller statements", function->name);
        link_tree(linker, job.input, function->body);
    }
}
