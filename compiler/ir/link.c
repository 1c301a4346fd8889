#include "compiler/ir/link.h"

#include "compiler/ir/walk.h"

#include <string.h>

typedef struct {
    Module *module;
    const Type **types; // by their ids in the other module
    uint32_t first_file;
    Map moved; // the nodes, since a tree may hold one twice
} Linker;

static const Type *linked_type(Linker *linker, const Type *type);

// A struct that points to a struct may point to itself, and is not worth comparing.
static bool points_to_record(const Type *type) {
    if (type->kind == TYPE_ARRAY) return points_to_record(type->target);
    if (type->kind == TYPE_POINTER) return type->target->kind == TYPE_RECORD || points_to_record(type->target);
    LIST_EACH (field, type->fields)
        if (points_to_record(field->type)) return true;
    return false;
}

static bool is_alike(Linker *linker, const Type *known, const Type *record) {
    if (known->kind != TYPE_RECORD || strcmp(known->name, record->name) != 0) return false;
    if (known->size != record->size || known->alignment != record->alignment) return false;
    if (known->is_union != record->is_union || known->is_native != record->is_native) return false;
    if (known->fields.count != record->fields.count) return false;
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Field *a = &known->fields.items[i], *b = &record->fields.items[i];
        if (strcmp(a->name, b->name) != 0 || a->type != linked_type(linker, b->type)) return false;
        if (a->bit_offset != b->bit_offset || a->bit_width != b->bit_width) return false;
        if (a->qualifiers != b->qualifiers || a->is_bit_field != b->is_bit_field) return false;
    }
    return true;
}

static const Type *link_record(Linker *linker, const Type *record) {
    Module *module = linker->module;
    for (uint32_t i = 0; !points_to_record(record) && i < module->types.count; i++)
        if (is_alike(linker, module->types.items[i], record)) return module->types.items[i];
    Type *made = type_new_record(module, record->name);
    linker->types[record->id] = made;
    made->size = record->size;
    made->alignment = record->alignment;
    made->is_union = record->is_union;
    made->is_native = record->is_native;
    LIST_EACH (field, record->fields) {
        Field linked = *field;
        linked.type = linked_type(linker, field->type);
        LIST_ADD(module->arena, made->fields, linked);
    }
    return made;
}

static const Type *link_type(Linker *linker, const Type *type) {
    Module *module = linker->module;
    switch (type->kind) {
    case TYPE_POINTER: return type_pointer(module, linked_type(linker, type->target), type->qualifiers);
    case TYPE_ARRAY: return type_array(module, linked_type(linker, type->target), type->count);
    case TYPE_OPAQUE: return type_opaque(module, type->opaque, type->count);
    case TYPE_RECORD: return link_record(linker, type);
    default: return type_scalar(module, type->kind);
    }
}

static const Type *linked_type(Linker *linker, const Type *type) {
    if (!linker->types[type->id]) linker->types[type->id] = link_type(linker, type);
    return linker->types[type->id];
}

static void link_node(void *data, Node *node) {
    Linker *linker = data;
    if (map_get(&linker->moved, KEY_OF(node))) return;
    map_put(linker->module->arena, &linker->moved, KEY_OF(node), node);
    node->type = linked_type(linker, node->type);
    node->position.file += linker->first_file;
    if (node->kind == NODE_UPDATE) node->computed = linked_type(linker, node->computed);
}

void module_link(Module *module, Module *other) {
    Arena *arena = module->arena;
    Linker linker = {module, ARENA_ARRAY(arena, const Type *, other->types.count), module->files.count, {0}};
    LIST_EACH (file, other->files) LIST_ADD(arena, module->files, *file);
    LIST_EACH (each, other->variables) {
        Variable *variable = *each;
        variable->id = module->variables.count;
        variable->type = linked_type(&linker, variable->type);
        variable->position.file += linker.first_file;
        walk(variable->initial, link_node, &linker);
        LIST_ADD(arena, module->variables, variable);
    }
    LIST_EACH (each, other->functions) {
        Function *function = *each;
        function->id = module->functions.count;
        function->result = linked_type(&linker, function->result);
        function->position.file += linker.first_file;
        walk(function->body, link_node, &linker);
        LIST_ADD(arena, module->functions, function);
    }
}
