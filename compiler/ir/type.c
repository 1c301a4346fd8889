#include "compiler/ir/type.h"

#include "compiler/ir/ir.h"

const ScalarInfo scalar_info[TYPE_KIND_COUNT] = {
#define SCALAR(kind, rank, twin, ...) {RANK_##rank, TYPE_##twin, __VA_ARGS__},
    SCALAR_TYPES(SCALAR)
#undef SCALAR
};

static Type *add_type(Module *module, Type shape) {
    Type *type = ARENA_NEW(module->arena, Type);
    *type = shape;
    type->id = module->types.count;
    LIST_ADD(module->arena, module->types, type);
    return type;
}

void types_start(Module *module) {
    for (TypeKind kind = TYPE_VOID; kind < TYPE_POINTER; kind++) {
        unsigned size = scalar_info[kind].size;
        add_type(module, (Type){.kind = kind, .size = size, .alignment = size ? size : 1});
    }
}

const Type *type_scalar(const Module *module, TypeKind kind) { return module->types.items[kind]; }

static const Type *intern(Module *module, Type shape) {
    uint64_t key[] = {shape.kind, shape.target ? shape.target->id : shape.opaque, shape.qualifiers, shape.count};
    const Type *type = map_get(&module->derived_types, KEY_OF(key));
    if (type) return type;
    type = add_type(module, shape);
    map_put(module->arena, &module->derived_types, KEY_OF(key), type);
    return type;
}

const Type *type_pointer(Module *module, const Type *target, unsigned qualifiers) {
    return intern(module,
                  (Type){.kind = TYPE_POINTER, .size = 8, .alignment = 8, .target = target, .qualifiers = qualifiers});
}

const Type *type_array(Module *module, const Type *element, uint64_t count) {
    return intern(module, (Type){.kind = TYPE_ARRAY,
                                 .size = element->size * count,
                                 .alignment = element->alignment,
                                 .target = element,
                                 .count = count});
}

const Type *type_opaque(Module *module, OpaqueId opaque, uint64_t parameter) {
    return intern(module, (Type){.kind = TYPE_OPAQUE, .size = 8, .alignment = 8, .opaque = opaque, .count = parameter});
}

Type *type_new_record(Module *module, const char *name) {
    return add_type(module, (Type){.kind = TYPE_RECORD, .alignment = 1, .name = name});
}

const Type *type_promoted(const Module *module, const Type *type) {
    return type_is_integer(type) && !type_is_promoted(type) ? type_scalar(module, TYPE_INT) : type;
}

const Type *type_common(const Module *module, const Type *a, const Type *b) {
    a = type_promoted(module, a);
    b = type_promoted(module, b);
    bool a_is_higher = scalar_info[a->kind].rank > scalar_info[b->kind].rank;
    const Type *higher = a_is_higher ? a : b, *lower = a_is_higher ? b : a;
    bool cannot_hold_lower = type_is_signed(higher) && !type_is_signed(lower) && higher->size == lower->size;
    return cannot_hold_lower ? type_unsigned(module, higher) : higher;
}

const Type *type_unsigned(const Module *module, const Type *integer) {
    return type_scalar(module, scalar_info[integer->kind].as_unsigned);
}

uint64_t type_wrap(const Type *type, uint64_t value) {
    if (type->kind == TYPE_BOOL) return value != 0;
    unsigned spare = 64 - 8 * (unsigned)type->size;
    return type_is_signed(type) ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

const char *type_declare(Arena *arena, const Type *type, unsigned qualifiers, const char *name, LeafName leaf,
                         void *data) {
    static const char *const words[] = {"", "const ", "volatile ", "const volatile "};
    for (; type->target; type = type->target) {
        if (type->kind == TYPE_ARRAY) {
            name = type->count ? arena_printf(arena, "%s[%llu]", name, (unsigned long long)type->count)
                               : arena_printf(arena, "%s[]", name);
            continue;
        }
        name = arena_printf(arena, type->target->kind == TYPE_ARRAY ? "(*%s%s)" : "*%s%s", words[qualifiers], name);
        qualifiers = type->qualifiers;
    }
    const char *base = scalar_info[type->kind].spelling ? scalar_info[type->kind].spelling
                       : leaf                           ? leaf(data, type)
                       : type->kind == TYPE_RECORD      ? type->name
                                                        : opaques[type->opaque].name;
    return arena_printf(arena, "%s%s%s%s", words[qualifiers], base, name[0] && name[0] != '[' ? " " : "", name);
}

bool type_can_split(const Type *type) {
    if (type->kind != TYPE_RECORD || type->is_union) return false;
    LIST_EACH (field, type->fields)
        if (field->is_bit_field || field->qualifiers || field->type->kind == TYPE_ARRAY || !field->type->size)
            return false;
    return true;
}

bool type_has_padding(const Type *type) {
    if (type->kind == TYPE_ARRAY) return type_has_padding(type->target);
    if (type->kind != TYPE_RECORD) return false;
    uint64_t filled = 0;
    LIST_EACH (field, type->fields) {
        if (field->is_bit_field || type_has_padding(field->type)) return true;
        filled += field->type->size;
    }
    return filled != type->size;
}
