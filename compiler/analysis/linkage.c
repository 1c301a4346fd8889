// A copy of constant data holds the same values at another address. That shows only if the address leaves the kernel,
// or is compared with one that came into it.
#include "compiler/analysis/linkage.h"

#include "compiler/analysis/joins.h"
#include "compiler/ir/walk.h"

typedef struct {
    const Pointers *pointers;
    bool *is_pointed_to; // by variable: in any way other than to be indexed on the spot
    bool addresses_show;
} Survey;

static const Variable *enclosing_variable(const Node *place) {
    while (place->kind == NODE_MEMBER || place->kind == NODE_INDEX || place->kind == NODE_DECAY) place = OPERAND(place);
    return place->kind == NODE_VARIABLE ? place->variable : NULL;
}

static bool compares_with_outsider(const Pointers *pointers, const Node *node) {
    if (node->kind != NODE_BINARY || LEFT(node)->type->kind != TYPE_POINTER || RIGHT(node)->type->kind != TYPE_POINTER)
        return false;
    Origins origins = pointer_origins(pointers, LEFT(node)) | pointer_origins(pointers, RIGHT(node));
    return origins & ORIGIN_MODULE && origins_are_several(origins);
}

static void survey_node(void *data, Node *node) {
    Survey *survey = data;
    survey->addresses_show |= compares_with_outsider(survey->pointers, node);
    for (uint32_t i = 0; i < node->children.count; i++) {
        const Node *child = CHILD(node, i);
        bool is_indexed = node->kind == NODE_INDEX && i == 0;
        if (!child || (child->kind != NODE_ADDRESS && (child->kind != NODE_DECAY || is_indexed))) continue;
        const Variable *variable = enclosing_variable(OPERAND(child));
        if (variable) survey->is_pointed_to[variable->id] = true;
    }
}

static bool is_object(const Node *node) { return node->kind == NODE_VARIABLE || node->kind == NODE_STRING; }

bool *variables_to_link(const Module *module) {
    Pointers pointers = pointers_of(module, uses_in_module(module));
    Survey survey = {&pointers, ARENA_ARRAY(module->arena, bool, module->variables.count), false};
    LIST_EACH (function, module->functions) {
        walk((*function)->body, survey_node, &survey);
        if ((*function)->is_kernel && tree_joins(&pointers, (*function)->body).escaped & ORIGIN_MODULE)
            survey.addresses_show = true;
    }
    bool *is_linked = ARENA_ARRAY(module->arena, bool, module->variables.count);
    LIST_EACH (each, module->variables) {
        const Variable *variable = *each;
        if (variable->space < SPACE_GLOBAL) continue;
        bool holds_address = tree_contains(variable->initial, is_object);
        is_linked[variable->id] = kernels_may_write(variable) || holds_address ||
                                  (survey.addresses_show && survey.is_pointed_to[variable->id]);
    }
    return is_linked;
}
