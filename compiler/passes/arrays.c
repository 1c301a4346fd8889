// A kjit::array parameter becomes a pointer and its extents and strides, as separate parameters with the same bytes.
// The other passes then treat it like any pointer and sizes. Its accessors become arithmetic.
//
//     void k(kjit::array<float, 2> a)        void k(float *a, rows, columns, row_stride, column_stride)
//     a(i, j)                                a[i * row_stride + j * column_stride]
#include "compiler/ir/build.h"
#include "compiler/ir/uses.h"
#include "compiler/ir/walk.h"
#include "compiler/passes/passes.h"

#include <string.h>

enum { FIELD_DATA, FIELD_SHAPE, FIELD_STRIDES };

typedef struct {
    Module *module;
    bool checks;
    VariableList temporaries;
    const Variable *whole; // the parameter being split
    Variable **parts;
    unsigned mentions;
    bool may_change;
} Splitter;

static bool is_array(const Type *type) {
    return type->kind == TYPE_RECORD && type->fields.count == 3 &&
           strcmp(type->fields.items[FIELD_STRIDES].name, "__strides") == 0 && starts_with(type->name, "kjit::array");
}

static uint32_t rank_of(const Type *array) { return (uint32_t)array->fields.items[FIELD_SHAPE].type->count; }

static Node *size_at(Module *module, const Node *array, uint32_t field, Node *axis) {
    return build_index(module, build_decay(module, build_member(module, node_clone(module, array), field)), axis);
}

static Node *size_of_axis(Module *module, const Node *array, uint32_t field, uint32_t axis) {
    return size_at(module, array, field, build_integer(module, type_scalar(module, TYPE_INT), axis, array->position));
}

static const char *name_of(const Node *array) {
    while (array->kind != NODE_VARIABLE && array->children.count) array = OPERAND(array);
    return array->kind == NODE_VARIABLE ? array->variable->name : "?";
}

static Node *element_address(Splitter *s, const Node *array, Node *call) {
    Module *module = s->module;
    Node *offset = NULL, *steps = NULL;
    for (uint32_t axis = 0; axis < rank_of(array->type); axis++) {
        Node **index = &ARGUMENT(call, 1 + axis);
        if (s->checks) {
            Variable *kept = variable_new(module, "index", (*index)->type, SPACE_LOCAL, call->position);
            LIST_ADD(module->arena, s->temporaries, kept);
            steps =
                build_comma(module, steps, build_assign(module, build_variable(module, kept, call->position), *index));
            *index = build_variable(module, kept, call->position);
        }
        Node *term = build_binary(module, OP_MULTIPLY, *index, size_of_axis(module, array, FIELD_STRIDES, axis));
        offset = offset ? build_binary(module, OP_ADD, offset, term) : term;
    }
    Node *address =
        build_address(module, build_index(module, build_member(module, node_clone(module, array), FIELD_DATA), offset));
    for (uint32_t axis = 0; s->checks && axis < rank_of(array->type); axis++) {
        Node *check = build_builtin(module, BUILTIN___kjit_check_index, address->type, call->position);
        const char *what = arena_printf(module->arena, "axis %u of the array '%s'", axis, name_of(array));
        node_append(module, check, address);
        node_append(module, check, node_clone(module, ARGUMENT(call, 1 + axis)));
        node_append(module, check, size_of_axis(module, array, FIELD_SHAPE, axis));
        node_append(module, check, build_decay(module, build_string(module, bytes_of(what), call->position)));
        address = check;
    }
    return build_comma(module, steps, address);
}

static Node *expand_accessor(void *data, Node *node) {
    Splitter *s = data;
    Module *module = s->module;
    if (node->kind == NODE_DEREFERENCE) return build_dereference(module, POINTER(node));
    Node *self = node->kind == NODE_CALL && node->children.count ? ARGUMENT(node, 0) : NULL;
    if (!self || self->type->kind != TYPE_POINTER || !is_array(self->type->target) ||
        !module->files.items[node->function->position.file].is_library || has_side_effects(self))
        return node;
    if (self->kind == NODE_CONVERT && OPERAND(self)->type->target == self->type->target) self = OPERAND(self);
    const Node *array = build_dereference(module, self);
    const char *name = node->function->name;
    if (strcmp(name, "operator()") == 0) return element_address(s, array, node);
    if (strcmp(name, "data") == 0) return build_member(module, node_clone(module, array), FIELD_DATA);
    if (strcmp(name, "shape") == 0 || strcmp(name, "stride") == 0)
        return size_at(module, array, name[1] == 'h' ? FIELD_SHAPE : FIELD_STRIDES, ARGUMENT(node, 1));
    if (strcmp(name, "size") != 0) return node;
    Node *size = size_of_axis(module, array, FIELD_SHAPE, 0);
    for (uint32_t axis = 1; axis < rank_of(array->type); axis++)
        size = build_binary(module, OP_MULTIPLY, size, size_of_axis(module, array, FIELD_SHAPE, axis));
    return size;
}

static bool is_field(const Splitter *s, const Node *node) {
    return node->kind == NODE_MEMBER && OBJECT(node)->kind == NODE_VARIABLE && OBJECT(node)->variable == s->whole;
}

static void note_mention(void *data, Node *node) {
    Splitter *s = data;
    s->mentions += node->kind == NODE_VARIABLE && node->variable == s->whole;
    s->may_change |= node_changes_place(node) && place_variable(TARGET(node)) == s->whole;
    bool keeps_const = node->kind == NODE_CONVERT && node->type->qualifiers & QUALIFIER_CONST;
    LIST_EACH (child, node->children)
        s->may_change |= *child && (*child)->kind == NODE_ADDRESS && place_variable(OPERAND(*child)) == s->whole &&
                         !keeps_const && !(s->whole->qualifiers & QUALIFIER_CONST);
}

static Node *use_part(void *data, Node *node) {
    const Splitter *s = data;
    uint32_t rank = rank_of(s->whole->type);
    if (is_field(s, node) && node->field == FIELD_DATA) return build_variable(s->module, s->parts[0], node->position);
    if (node->kind != NODE_INDEX || POINTER(node)->kind != NODE_DECAY || !is_field(s, OPERAND(POINTER(node))))
        return node;
    const Node *axis = SUBSCRIPT(node);
    if (axis->kind != NODE_INTEGER || axis->integer >= rank) return node;
    return build_variable(s->module,
                          s->parts[1 + axis->integer + (OPERAND(POINTER(node))->field == FIELD_STRIDES ? rank : 0)],
                          node->position);
}

// The whole array remains, as a local, only for what still needs it.
static void split_parameter(Splitter *s, Function *kernel, Variable *whole, VariableList *parameters) {
    Module *module = s->module;
    const Field *fields = whole->type->fields.items;
    uint32_t rank = rank_of(whole->type);
    Position at = whole->position;
    Node *sizes[2] = {node_leaf(module, NODE_AGGREGATE, fields[FIELD_SHAPE].type, at),
                      node_leaf(module, NODE_AGGREGATE, fields[FIELD_STRIDES].type, at)};
    s->whole = whole, s->parts = ARENA_ARRAY(module->arena, Variable *, 1 + 2 * rank), s->may_change = false;
    s->parts[0] = variable_new(module, whole->name, fields[FIELD_DATA].type, SPACE_LOCAL, at);
    whole->is_grid_constant = false;
    s->parts[0]->type_name = whole->type_name, s->parts[0]->rank = rank;
    for (uint32_t i = 0; i < 2 * rank; i++) {
        const char *name =
            arena_printf(module->arena, "%s.%s(%u)", whole->name, i < rank ? "shape" : "stride", i % rank);
        s->parts[1 + i] = variable_new(module, name, type_scalar(module, TYPE_LLONG), SPACE_LOCAL, at);
        node_append(module, sizes[i / rank], build_variable(module, s->parts[1 + i], at));
    }
    for (uint32_t i = 0; i <= 2 * rank; i++) LIST_ADD(module->arena, *parameters, s->parts[i]);
    walk(kernel->body, note_mention, s);
    if (!s->may_change) rewrite(kernel->body, use_part, s);
    s->mentions = 0;
    walk(kernel->body, note_mention, s);
    Node *value =
        NODE_OF(module, NODE_AGGREGATE, whole->type, at, build_variable(module, s->parts[0], at), sizes[0], sizes[1]);
    if (s->mentions) function_begin_with(module, kernel, build_declare(module, whole, value));
}

void pass_arrays(Compilation *compilation) {
    Module *module = compilation->module;
    Splitter splitter = {.module = module, .checks = compilation->request->checks};
    bool has_arrays = false;
    LIST_EACH (type, module->types) has_arrays |= is_array(*type);
    if (!has_arrays) return;
    LIST_EACH (each, module->functions) {
        Function *function = *each;
        VariableList parameters = {0};
        splitter.temporaries = (VariableList){0};
        rewrite(function->body, expand_accessor, &splitter);
        function_declare_first(module, function, splitter.temporaries);
        LIST_EACH (parameter, function->parameters) {
            if (function->is_kernel && is_array((*parameter)->type))
                split_parameter(&splitter, function, *parameter, &parameters);
            else
                LIST_ADD(module->arena, parameters, *parameter);
        }
        function->parameters = parameters;
    }
}
