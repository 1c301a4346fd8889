#include "compiler/ir/serialise.h"

static void pack_position(Buffer *out, Position position) {
    pack_number(out, position.file);
    pack_number(out, position.line);
    pack_number(out, position.column);
}

static void pack_type(Buffer *out, const Type *type) {
    pack_number(out, type->kind);
    pack_number(out, type->target ? type->target->id : type->opaque);
    pack_number(out, type->qualifiers);
    pack_number(out, type->count);
    if (type->kind != TYPE_RECORD) return;
    pack_string(out, type->name);
    pack_number(out, type->size);
    pack_number(out, type->alignment);
    pack_number(out, type->is_union);
    pack_number(out, type->is_native);
}

static void pack_fields(Buffer *out, const Type *record) {
    pack_number(out, record->fields.count);
    LIST_EACH (field, record->fields) {
        pack_string(out, field->name);
        pack_number(out, field->type->id);
        pack_number(out, field->bit_offset);
        pack_number(out, field->bit_width);
        pack_number(out, field->qualifiers);
        pack_number(out, field->is_bit_field);
    }
}

static void pack_variable(Buffer *out, const Variable *variable) {
    pack_string(out, variable->name);
    pack_number(out, variable->type->id);
    pack_number(out, variable->space);
    pack_position(out, variable->position);
    pack_string(out, variable->link_name);
    pack_string(out, variable->type_name);
    pack_number(out, variable->alignment);
    pack_number(out, variable->qualifiers);
    pack_number(out, variable->rank);
    pack_number(out, variable->is_restrict);
    pack_number(out, variable->is_grid_constant);
    pack_number(out, variable->is_known);
}

static void pack_function(Buffer *out, const Function *function) {
    pack_string(out, function->name);
    pack_position(out, function->position);
    pack_number(out, function->result->id);
    pack_number(out, function->is_kernel);
    pack_number(out, function->inlining);
    for (size_t i = 0; i < COUNT_OF(function->launch_bounds); i++) pack_number(out, function->launch_bounds[i]);
    for (size_t i = 0; i < COUNT_OF(function->cluster_dims); i++) pack_number(out, function->cluster_dims[i]);
    pack_number(out, function->max_registers);
    pack_number(out, function->needs_cluster);
    pack_number(out, function->label_count);
    pack_number(out, function->effects);
    pack_number(out, function->parameters.count);
    LIST_EACH (parameter, function->parameters) pack_number(out, (*parameter)->id);
}

static void pack_node(Buffer *out, const Node *node) {
    pack_number(out, node ? node->kind : NODE_KIND_COUNT);
    if (!node) return;
    pack_number(out, node->type->id);
    pack_position(out, node->position);
    pack_number(out, node->op);
    switch (node->kind) {
    case NODE_STRING: pack_bytes(out, node->text); break;
    case NODE_VARIABLE:
    case NODE_DECLARE: pack_number(out, node->variable->id); break;
    case NODE_CALL: pack_number(out, node->function->id); break;
    case NODE_UPDATE: pack_number(out, node->computed->id); break;
    default: pack_number(out, node->integer); // the bits of whichever plain member is in use
    }
    pack_number(out, node->children.count);
    LIST_EACH (child, node->children) pack_node(out, *child);
}

// Trees and fields come last, since they may refer to anything.
static void pack_all_but_bodies(const Module *module, Buffer *bytes) {
    pack_number(bytes, module->files.count);
    LIST_EACH (file, module->files) {
        pack_string(bytes, file->name);
        pack_number(bytes, file->is_library);
    }
    pack_number(bytes, module->types.count - TYPE_POINTER);
    for (uint32_t i = TYPE_POINTER; i < module->types.count; i++) pack_type(bytes, module->types.items[i]);
    LIST_EACH (type, module->types)
        if ((*type)->kind == TYPE_RECORD) pack_fields(bytes, *type);
    pack_number(bytes, module->variables.count);
    LIST_EACH (variable, module->variables) pack_variable(bytes, *variable);
    pack_number(bytes, module->functions.count);
    LIST_EACH (function, module->functions) pack_function(bytes, *function);
    LIST_EACH (variable, module->variables) pack_node(bytes, (*variable)->initial);
}

void module_pack(const Module *module, Buffer *bytes) {
    pack_all_but_bodies(module, bytes);
    LIST_EACH (function, module->functions) pack_node(bytes, (*function)->body);
}

void module_pack_apart(const Module *module, Buffer *bytes) {
    Buffer body = {0};
    pack_all_but_bodies(module, bytes);
    LIST_EACH (function, module->functions) {
        buffer_truncate(&body, 0);
        pack_node(&body, (*function)->body);
        pack_bytes(bytes, buffer_bytes(&body));
        bytes->failed |= body.failed;
    }
    buffer_free(&body);
}
