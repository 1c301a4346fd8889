// A check reports the position of the access. For one inside kjit's own headers, as in std::swap(x[i], x[j]), that
// would be a line which the user never saw. So each call of such a function gets a copy that stands at the call.
#include "compiler/ir/copy.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

typedef struct {
    Module *module;
    bool *is_copied; // by function, for those that the module began with
    Position site;
    Map copies; // for that site, by original
} Copier;

enum { CHECKED_EFFECTS = EFFECT_READS | EFFECT_WRITES | EFFECT_CLUSTER | EFFECT_TEXTURE };

static void note_access(void *data, Node *node) {
    bool *accesses = data;
    *accesses |= node->kind == NODE_DEREFERENCE || node->kind == NODE_INDEX;
    *accesses |= node->kind == NODE_BUILTIN && builtins[node->builtin].effects & CHECKED_EFFECTS;
}

static bool needs_copies(const Module *module, const Function *function) {
    if (function->is_kernel || !module->files.items[function->position.file].is_library) return false;
    bool accesses = false;
    walk_with_callees(module, function->body, note_access, &accesses);
    return accesses;
}

static void move_to_site(void *data, Node *node);

static Function *copy_of(Copier *copier, const Function *original) {
    Module *module = copier->module;
    Function *copy = map_get(&copier->copies, KEY_OF(original));
    if (copy) return copy;
    copy = function_new(module, original->name, copier->site);
    map_put(module->arena, &copier->copies, KEY_OF(original), copy);
    copy->result = original->result;
    copy->inlining = original->inlining;
    copy->label_count = original->label_count;
    copy->effects = original->effects;
    Map renames = {0};
    LIST_EACH (parameter, original->parameters)
        LIST_ADD(module->arena, copy->parameters, variable_rename(module, &renames, *parameter));
    copy->body = tree_copy(module, &renames, original->body);
    walk(copy->body, move_to_site, copier);
    return copy;
}

static void move_to_site(void *data, Node *node) {
    Copier *copier = data;
    node->position = copier->site;
    if (node->kind == NODE_CALL && copier->is_copied[node->function->id])
        node->function = copy_of(copier, node->function);
}

static void visit_site(void *data, Node *node) {
    Copier *copier = data;
    if (node->kind != NODE_CALL || !copier->is_copied[node->function->id]) return;
    copier->site = node->position;
    copier->copies = (Map){0};
    node->function = copy_of(copier, node->function);
}

void pass_call_sites(Compilation *compilation) {
    if (!compilation->request->checks) return;
    Module *module = compilation->module;
    uint32_t count = module->functions.count;
    Copier copier = {.module = module, .is_copied = ARENA_ARRAY(module->arena, bool, count)};
    for (uint32_t i = 0; i < count; i++) copier.is_copied[i] = needs_copies(module, module->functions.items[i]);
    for (uint32_t i = 0; i < count; i++)
        if (!copier.is_copied[i]) walk(module->functions.items[i]->body, visit_site, &copier);

    uint32_t kept = 0;
    LIST_EACH (function, module->functions) {
        if ((*function)->id < count && copier.is_copied[(*function)->id]) continue;
        (*function)->id = kept;
        module->functions.items[kept++] = *function;
    }
    module->functions.count = kept;
}
