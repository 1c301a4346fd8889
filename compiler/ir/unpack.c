#include "compiler/ir/build.h"
#include "compiler/ir/serialise.h"
#include "compiler/ir/verify.h"

typedef struct {
    Reader in;
    Module *module;
} Loader;

static bool unpack_flag(Loader *loader) { return unpack_below(&loader->in, 2); }
static uint32_t unpack_word(Loader *loader) { return unpack_below(&loader->in, UINT64_MAX); }
static unsigned unpack_qualifiers(Loader *loader) { return unpack_below(&loader->in, QUALIFIER_ALL + 1); }

static uint64_t unpack_alignment(Loader *loader) {
    uint32_t alignment = unpack_word(loader);
    if (alignment && !(alignment & (alignment - 1))) return alignment;
    loader->in.failed = true;
    return 1;
}

static const Type *type_by_id(Loader *loader) {
    return loader->module->types.items[unpack_below(&loader->in, loader->module->types.count)];
}

static Variable *variable_by_id(Loader *loader) {
    uint32_t id = unpack_below(&loader->in, loader->module->variables.count);
    return loader->in.failed ? NULL : loader->module->variables.items[id];
}

static Position unpack_position(Loader *loader) {
    Position position = {.file = unpack_below(&loader->in, loader->module->files.count)};
    position.line = unpack_word(loader);
    position.column = unpack_word(loader);
    return position;
}

static void unpack_type(Loader *loader) {
    Module *module = loader->module;
    uint32_t id = module->types.count;
    TypeKind kind = unpack_below(&loader->in, TYPE_KIND_COUNT);
    uint32_t target = unpack_below(&loader->in, kind == TYPE_OPAQUE ? OPAQUE_COUNT : id);
    unsigned qualifiers = unpack_qualifiers(loader);
    uint64_t count = unpack_number(&loader->in);
    if (kind == TYPE_POINTER) type_pointer(module, module->types.items[target], qualifiers);
    if (kind == TYPE_ARRAY) type_array(module, module->types.items[target], count);
    if (kind == TYPE_OPAQUE) type_opaque(module, target, count);
    if (kind == TYPE_RECORD) {
        Type *record = type_new_record(module, unpack_string(&loader->in));
        record->size = unpack_number(&loader->in);
        record->alignment = unpack_alignment(loader);
        record->is_union = unpack_flag(loader);
        record->is_native = unpack_flag(loader);
    }
    if (module->types.count != id + 1) loader->in.failed = true;
}

static void unpack_fields(Loader *loader, Type *record) {
    for (uint32_t left = unpack_count(&loader->in); left; left--) {
        Field field = {.name = unpack_string(&loader->in)};
        field.type = type_by_id(loader);
        field.bit_offset = unpack_number(&loader->in);
        field.bit_width = unpack_below(&loader->in, 65);
        field.qualifiers = unpack_qualifiers(loader);
        field.is_bit_field = unpack_flag(loader);
        uint64_t start = field.bit_offset / 8,
                 size = field.is_bit_field ? (field.bit_offset % 8 + field.bit_width + 7) / 8 : field.type->size;
        if (start > record->size || size > record->size - start) loader->in.failed = true;
        LIST_ADD(loader->module->arena, record->fields, field);
    }
}

static void unpack_variable(Loader *loader) {
    const char *name = unpack_string(&loader->in);
    const Type *type = type_by_id(loader);
    Space space = unpack_below(&loader->in, SPACE_COUNT);
    Variable *variable = variable_new(loader->module, name, type, space, unpack_position(loader));
    variable->link_name = unpack_string(&loader->in);
    variable->type_name = unpack_string(&loader->in);
    variable->alignment = unpack_alignment(loader);
    variable->qualifiers = unpack_qualifiers(loader);
    variable->rank = unpack_word(loader);
    variable->is_restrict = unpack_flag(loader);
    variable->is_grid_constant = unpack_flag(loader);
    variable->is_known = unpack_flag(loader);
}

static void unpack_function(Loader *loader) {
    const char *name = unpack_string(&loader->in);
    Function *function = function_new(loader->module, name, unpack_position(loader));
    function->result = type_by_id(loader);
    function->is_kernel = unpack_flag(loader);
    function->inlining = unpack_below(&loader->in, INLINE_COUNT);
    for (size_t i = 0; i < COUNT_OF(function->launch_bounds); i++) function->launch_bounds[i] = unpack_word(loader);
    for (size_t i = 0; i < COUNT_OF(function->cluster_dims); i++) function->cluster_dims[i] = unpack_word(loader);
    function->max_registers = unpack_word(loader);
    function->needs_cluster = unpack_flag(loader);
    function->label_count = unpack_count(&loader->in);
    function->effects = unpack_word(loader);
    for (uint32_t left = unpack_count(&loader->in); left; left--)
        LIST_ADD(loader->module->arena, function->parameters, variable_by_id(loader));
}

static void unpack_payload(Loader *loader, Node *node) {
    switch (node->kind) {
    case NODE_STRING: node->text = unpack_bytes(&loader->in); break;
    case NODE_VARIABLE:
    case NODE_DECLARE: node->variable = variable_by_id(loader); break;
    case NODE_UPDATE: node->computed = type_by_id(loader); break;
    case NODE_CALL: {
        uint32_t id = unpack_below(&loader->in, loader->module->functions.count);
        if (!loader->in.failed) node->function = loader->module->functions.items[id];
        break;
    }
    default: node->integer = unpack_number(&loader->in);
    }
    if (node->kind == NODE_BUILTIN && (uint32_t)node->builtin >= BUILTIN_COUNT) loader->in.failed = true;
}

static Node *unpack_node(Loader *loader, unsigned depth) {
    if (depth > MAX_TREE_DEPTH) loader->in.failed = true;
    NodeKind kind = unpack_below(&loader->in, NODE_KIND_COUNT + 1);
    if (kind == NODE_KIND_COUNT || loader->in.failed) return NULL;
    const Type *type = type_by_id(loader);
    Node *node = node_leaf(loader->module, kind, type, unpack_position(loader));
    node->op = unpack_below(&loader->in, OP_COUNT);
    unpack_payload(loader, node);
    for (uint32_t left = unpack_count(&loader->in); left && !loader->in.failed; left--)
        node_append(loader->module, node, unpack_node(loader, depth + 1));
    return node;
}

static Loader unpack_all_but_bodies(Arena *arena, Bytes bytes) {
    Module *module = module_new(arena);
    Loader loader = {reader_of(bytes), module};
    for (uint32_t left = unpack_count(&loader.in); left; left--) {
        SourceFile file = {.name = unpack_string(&loader.in)};
        file.is_library = unpack_flag(&loader);
        LIST_ADD(arena, module->files, file);
    }
    for (uint32_t left = unpack_count(&loader.in); left; left--) unpack_type(&loader);
    LIST_EACH (type, module->types)
        if ((*type)->kind == TYPE_RECORD) unpack_fields(&loader, *type);
    for (uint32_t left = unpack_count(&loader.in); left; left--) unpack_variable(&loader);
    for (uint32_t left = unpack_count(&loader.in); left; left--) unpack_function(&loader);
    LIST_EACH (variable, module->variables) (*variable)->initial = unpack_node(&loader, 0);
    return loader;
}

static bool is_read_whole(const Loader *loader) { return !loader->in.failed && loader->in.at == loader->in.end; }

Module *module_unpack(Arena *arena, Bytes bytes) {
    Loader loader = unpack_all_but_bodies(arena, bytes);
    LIST_EACH (function, loader.module->functions) (*function)->body = unpack_node(&loader, 0);
    return is_read_whole(&loader) && !module_verify(loader.module) ? loader.module : NULL;
}

Module *module_unpack_heads(Arena *arena, Bytes bytes, Bytes **bodies) {
    Loader loader = unpack_all_but_bodies(arena, bytes);
    *bodies = ARENA_ARRAY(arena, Bytes, loader.module->functions.count);
    for (uint32_t i = 0; i < loader.module->functions.count; i++) (*bodies)[i] = unpack_bytes(&loader.in);
    return is_read_whole(&loader) ? loader.module : NULL;
}

Node *module_unpack_body(Module *module, Bytes body) {
    Loader loader = {reader_of(body), module};
    Node *block = unpack_node(&loader, 0);
    return is_read_whole(&loader) ? block : NULL;
}
