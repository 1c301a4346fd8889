// Gives each source's types their counterparts in the module. Records that share a mangled name are one, and must
// agree. Those that have none, such as anonymous unions, are one wherever their layouts are the same.
#include "compiler/link/linker.h"

#include <inttypes.h>

typedef struct NamedRecord {
    Type *linked;
    Input *input; // that gave it its layout
    const Symbol *symbol;
} NamedRecord;

static const Type *counterpart(Linker *linker, Input *input, const Type *type);

static Type *new_record_like(Linker *linker, const Type *record) {
    Type *made = type_new_record(linker->module, record->name);
    made->size = record->size;
    made->alignment = record->alignment;
    made->is_union = record->is_union;
    made->is_native = record->is_native;
    return made;
}

static Field linked_field(Linker *linker, Input *input, Field field) {
    field.type = counterpart(linker, input, field.type);
    return field;
}

static void add_fields(Linker *linker, Input *input, const Type *record, Type *linked) {
    LIST_EACH (field, record->fields) LIST_ADD(linker->arena, linked->fields, linked_field(linker, input, *field));
}

static Bytes layout_key(Linker *linker, Input *input, const Type *record) {
    Buffer key = {0};
    pack_string(&key, record->name);
    uint64_t shape[] = {record->size, record->alignment, record->is_union, record->is_native};
    buffer_add(&key, shape, sizeof shape);
    LIST_EACH (each, record->fields) {
        Field field = linked_field(linker, input, *each);
        uint64_t place[] = {field.type->id, field.bit_offset, field.bit_width, field.qualifiers, field.is_bit_field};
        pack_string(&key, field.name);
        buffer_add(&key, place, sizeof place);
    }
    return buffer_keep(&key, linker->arena);
}

static const Type *link_by_layout(Linker *linker, Input *input, const Type *record) {
    // It points to itself, so its layout has no key.
    if (input->is_open[record->id]) return new_record_like(linker, record);
    input->is_open[record->id] = true;
    Bytes key = layout_key(linker, input, record);
    Type *linked = (Type *)input->types[record->id];
    const Type *known = linked ? NULL : map_get(&linker->by_layout, key);
    if (known) return known;
    if (!linked) map_put(linker->arena, &linker->by_layout, key, linked = new_record_like(linker, record));
    add_fields(linker, input, record, linked);
    return linked;
}

// The fields wait, since they may lead back here.
static const Type *link_by_name(Linker *linker, Input *input, const Symbol *symbol) {
    const Type *record = input->module->types.items[symbol->id];
    NamedRecord *named = map_get(&linker->named_records, bytes_of(symbol->mangled));
    const Definition *definition = map_get(&linker->definitions, bytes_of(symbol->mangled));
    if (!named && definition && symbol->binding == BINDING_UNDEFINED)
        return counterpart(linker, definition->input, definition->input->module->types.items[definition->symbol->id]);
    if (!named) {
        named = ARENA_NEW(linker->arena, NamedRecord);
        *named = (NamedRecord){new_record_like(linker, record), input, symbol};
        map_put(linker->arena, &linker->named_records, bytes_of(symbol->mangled), named);
    }
    if (symbol->binding != BINDING_UNDEFINED)
        LIST_ADD(linker->arena, linker->fields, ((PendingFields){input, record, named}));
    return named->linked;
}

static const Type *make_counterpart(Linker *linker, Input *input, const Type *type) {
    Module *module = linker->module;
    const Symbol *symbol = input->symbols[SYMBOL_RECORD][type->id];
    switch (type->kind) {
    case TYPE_POINTER: return type_pointer(module, counterpart(linker, input, type->target), type->qualifiers);
    case TYPE_ARRAY: return type_array(module, counterpart(linker, input, type->target), type->count);
    case TYPE_OPAQUE: return type_opaque(module, type->opaque, type->count);
    case TYPE_RECORD: return symbol ? link_by_name(linker, input, symbol) : link_by_layout(linker, input, type);
    default: return type_scalar(module, type->kind);
    }
}

static const Type *counterpart(Linker *linker, Input *input, const Type *type) {
    if (!input->types[type->id]) input->types[type->id] = make_counterpart(linker, input, type);
    return input->types[type->id];
}

static const char *describe_field(Arena *arena, Field field) {
    const char *text = type_declare(arena, field.type, field.qualifiers, field.name, NULL, NULL);
    if (field.is_bit_field)
        return arena_printf(arena, "'%s : %u' at bit %" PRIu64, text, field.bit_width, field.bit_offset);
    return arena_printf(arena, "'%s' at byte %" PRIu64, text, field.bit_offset / 8);
}

static bool fields_agree(Field a, Field b) {
    return strcmp(a.name, b.name) == 0 && a.type == b.type && a.bit_offset == b.bit_offset &&
           a.bit_width == b.bit_width && a.qualifiers == b.qualifiers && a.is_bit_field == b.is_bit_field;
}

static const char *describe_whole(Arena *arena, const Type *record) {
    return arena_printf(arena, "%u member%s in a %s of %" PRIu64 " bytes aligned to %" PRIu64, record->fields.count,
                        record->fields.count == 1 ? "" : "s", record->is_union ? "union" : "struct", record->size,
                        record->alignment);
}

static _Noreturn void refuse_layout(Linker *linker, PendingFields job, const char *own, const char *other) {
    const Symbol *symbol = job.input->symbols[SYMBOL_RECORD][job.record->id];
    REPORT_ERROR(linker->compilation, position_of_symbol(job.input, symbol),
                 "the sources disagree on '%s': in %s it has %s, and in %s %s", symbol->name, job.input->name, own,
                 job.named->input->name, other);
    STOP_WITH_NOTE(linker, position_of_symbol(job.named->input, job.named->symbol), "the other definition is here");
}

static void compare_layouts(Linker *linker, PendingFields job) {
    Arena *arena = linker->arena;
    const Type *own = job.record, *linked = job.named->linked;
    for (uint32_t i = 0; i < own->fields.count && i < linked->fields.count; i++) {
        Field field = linked_field(linker, job.input, own->fields.items[i]), other = linked->fields.items[i];
        if (!fields_agree(field, other))
            refuse_layout(linker, job, describe_field(arena, field), describe_field(arena, other));
    }
    if (own->fields.count != linked->fields.count || own->size != linked->size || own->alignment != linked->alignment ||
        own->is_union != linked->is_union)
        refuse_layout(linker, job, describe_whole(arena, own), describe_whole(arena, linked));
}

const Type *link_type(Linker *linker, Input *input, const Type *type) {
    const Type *linked = counterpart(linker, input, type);
    // Each may add to the list.
    for (uint32_t i = 0; i < linker->fields.count; i++) {
        PendingFields job = linker->fields.items[i];
        if (job.input == job.named->input && job.record->id == job.named->symbol->id)
            add_fields(linker, job.input, job.record, job.named->linked);
        else
            compare_layouts(linker, job);
    }
    linker->fields.count = 0;
    return linked;
}
