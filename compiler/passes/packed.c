// NVRTC (seen in 13.0) initialises an array in a packed struct with stores that take it to be aligned, and they fault.
// It gets assignments right:
//
//     Packed p = {1, {x, y}};        Packed p = (t = {}, t.tag = 1, t.cells[0] = x, t.cells[1] = y, t);
#include "compiler/ir/build.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

typedef struct {
    Module *module;
    VariableList temporaries;
} Assigner;

static uint32_t field_of(const Node *aggregate, uint32_t index) {
    return aggregate->type->is_union ? aggregate->field : index;
}

static bool has_misaligned_braces(const Node *value) {
    if (!value || value->kind != NODE_AGGREGATE || value->type->kind != TYPE_RECORD) return false;
    for (uint32_t i = 0; i < value->children.count; i++) {
        const Field *field = &value->type->fields.items[field_of(value, i)];
        uint64_t alignment = field->type->alignment;
        bool is_misaligned = alignment > value->type->alignment || field->bit_offset % (8 * alignment);
        if (is_misaligned && CHILD(value, i) && CHILD(value, i)->kind == NODE_AGGREGATE) return true;
    }
    return false;
}

static Node *part_of(Module *module, const Node *place, const Node *aggregate, uint32_t index) {
    Node *whole = node_clone(module, place);
    if (place->type->kind == TYPE_RECORD) return build_member(module, whole, field_of(aggregate, index));
    Node *subscript = build_integer(module, type_scalar(module, TYPE_INT), index, place->position);
    return build_index(module, build_decay(module, whole), subscript);
}

// The steps are joined as a balanced tree, since a long array would nest too deeply.
static Node *assign_parts(Module *module, const Node *place, const Node *aggregate, uint32_t start, uint32_t end) {
    if (start == end) return NULL;
    if (end - start > 1) {
        Node *first = assign_parts(module, place, aggregate, start, (start + end) / 2);
        Node *second = assign_parts(module, place, aggregate, (start + end) / 2, end);
        return second ? build_comma(module, first, second) : first;
    }
    Node *value = CHILD(aggregate, start);
    if (!value) return NULL;
    Node *part = part_of(module, place, aggregate, start);
    if (value->kind == NODE_AGGREGATE) return assign_parts(module, part, value, 0, value->children.count);
    return build_assign(module, part, value);
}

static Node *assign_temporary(void *data, Node *node) {
    Assigner *assigner = data;
    if (!has_misaligned_braces(node)) return node;
    Module *module = assigner->module;
    Variable *temporary = variable_new(module, "packed", node->type, SPACE_LOCAL, node->position);
    LIST_ADD(module->arena, assigner->temporaries, temporary);
    Node *place = build_variable(module, temporary, node->position);
    Node *steps = build_assign(module, node_clone(module, place), build_zero(module, node->type, node->position));
    Node *parts = assign_parts(module, place, node, 0, node->children.count);
    return build_comma(module, parts ? build_comma(module, steps, parts) : steps, place);
}

void pass_packed(Compilation *compilation) {
    Module *module = compilation->module;
    LIST_EACH (function, module->functions) {
        Assigner assigner = {.module = module};
        rewrite((*function)->body, assign_temporary, &assigner);
        function_declare_first(module, *function, assigner.temporaries);
    }
}
