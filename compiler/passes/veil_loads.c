// Once kernels are fused, NVRTC forwards what one stores to the next one's load, with all that it knows of the value.
// It would then fold or rewrite what it left alone when the kernel stood by itself. So each load is hidden again.
//
//     z[i] = __expf(y[i]);        z[i] = __expf(__kjit_opaque(y[i]));
#include "compiler/ir/build.h"
#include "compiler/ir/origins.h"
#include "compiler/passes/veil.h"

typedef struct {
    Module *module;
    Pointers pointers;
    VariableList temporaries; // of the function
    bool has_failed;
} Hider;

static Node *hide_parts(Hider *h, Node *place) {
    const Type *type = place->type;
    if (type_is_number(type)) return hide_number(h->module, place, 0);
    if (type->kind == TYPE_POINTER) return place;
    if (!type_can_split(type) || type_has_padding(type)) {
        h->has_failed = true;
        return place;
    }
    Node *rebuilt = node_leaf(h->module, NODE_AGGREGATE, type, place->position);
    for (uint32_t i = 0; i < type->fields.count; i++)
        node_append(h->module, rebuilt, hide_parts(h, build_member(h->module, node_clone(h->module, place), i)));
    return rebuilt;
}

static Node *hide_value(Hider *h, Node *value) {
    if (type_is_scalar(value->type)) return hide_parts(h, value);
    Variable *whole = variable_new(h->module, "loaded", value->type, SPACE_LOCAL, value->position);
    LIST_ADD(h->module->arena, h->temporaries, whole);
    Node *load = build_assign(h->module, build_variable(h->module, whole, value->position), value);
    return build_comma(h->module, load, hide_parts(h, build_variable(h->module, whole, value->position)));
}

// A place is looked at from its parent, which knows what is done with it.
static void hide_loads_under(Hider *h, Node *node) {
    bool reads =
        node->kind != NODE_ADDRESS && node->kind != NODE_DECAY && node->kind != NODE_MEMBER && node->kind != NODE_BLOCK;
    for (uint32_t i = 0; i < node->children.count; i++) {
        Node *child = CHILD(node, i);
        if (!child) continue;
        bool is_update = child->kind == NODE_UPDATE || child->kind == NODE_POSTFIX;
        bool loads = place_origins(&h->pointers, is_update ? TARGET(child) : child) & (ORIGIN_LOCAL - 1);
        hide_loads_under(h, child);
        if (loads && reads && (i || !node_changes_place(node))) CHILD(node, i) = hide_value(h, child);
    }
}

bool veil_loads(Module *module) {
    Hider h = {.module = module, .pointers = pointers_of(module, uses_in_module(module))};
    LIST_EACH (function, module->functions) {
        h.temporaries = (VariableList){0};
        hide_loads_under(&h, (*function)->body);
        function_declare_first(module, *function, h.temporaries);
    }
    return !h.has_failed;
}
