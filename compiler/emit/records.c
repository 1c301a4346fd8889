// Struct and union definitions with exactly the layout that clang gave them, reproduced from the offsets.
#include "compiler/emit/emitter.h"

#include <inttypes.h>

// Where the field goes if nothing forces it elsewhere.
static uint64_t natural_offset(const Field *field, uint64_t end) {
    uint64_t unit = 8 * field->type->alignment;
    bool fits = field->is_bit_field && field->bit_width && end / unit == (end + field->bit_width - 1) / unit;
    return fits ? end : round_up(end, unit);
}

static uint64_t end_of(const Field *field) {
    return field->bit_offset + (field->is_bit_field ? field->bit_width : 8 * field->type->size);
}

// The alignment that puts the field in its place: 1 if it goes there unasked, and 0 if none does.
static uint64_t forcing_alignment(const Type *record, const Field *field, uint64_t end) {
    if (field->type->alignment > record->alignment && !field_is_padding(field)) return 0;
    if (record->is_union || natural_offset(field, end) == field->bit_offset) return 1;
    for (uint64_t alignment = field->type->alignment; alignment <= record->alignment && !field->is_bit_field;
         alignment *= 2)
        if (round_up(end, 8 * alignment) == field->bit_offset) return alignment;
    return 0;
}

static bool needs_packing(const Type *record) {
    uint64_t end = 0;
    LIST_EACH (field, record->fields) {
        if (!forcing_alignment(record, field, end)) return true;
        end = end_of(field);
    }
    // Empty bases can take room after the last field.
    return !record->is_union && round_up(end ? end : 1, 8 * record->alignment) != 8 * record->size;
}

// Unnamed bit-fields, since initialisers pass over them.
static void emit_padding(Emitter *e, uint64_t from, uint64_t to) {
    while (from < to) {
        uint64_t bits = 8 - from % 8 < to - from ? 8 - from % 8 : to - from;
        PUT(e, "    unsigned char : %" PRIu64 ";\n", bits);
        from += bits;
    }
}

static void emit_record(Emitter *e, const Type *record, bool *done) {
    if (record->kind != TYPE_RECORD || record->is_native || !record->size || done[record->id]) return;
    done[record->id] = true;
    LIST_EACH (field, record->fields) {
        const Type *inner = field->type;
        // An array's element must be complete even behind a pointer.
        while (inner->kind == TYPE_ARRAY || (inner->kind == TYPE_POINTER && inner->target->target))
            inner = inner->target;
        emit_record(e, inner, done);
    }
    const char *name = e->type_names[record->id];
    bool is_packed = needs_packing(record);
    // Under `#pragma pack`, NVRTC lets no bit-field straddle two units of its type, unlike nvcc.
    PUT(e, "%s %s__align__(%" PRIu64 ") %s {\n", record->is_union ? "union" : "struct",
        is_packed ? "__attribute__((packed)) " : "", record->alignment, name);
    uint64_t end = 0;
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        if (is_packed && field_is_padding(field) && !field->bit_width) continue;
        if (is_packed) emit_padding(e, end, field->bit_offset);
        uint64_t alignment = is_packed ? 1 : forcing_alignment(record, field, end);
        PUT(e, "    ");
        if (alignment > 1) PUT(e, "__align__(%" PRIu64 ") ", alignment);
        PUT(e, "%s",
            declare(e, field->type, field->qualifiers, field_is_padding(field) ? "" : field_name(e, record, i)));
        if (field->is_bit_field) PUT(e, " : %u", field->bit_width);
        PUT(e, ";\n");
        end = end_of(field);
    }
    if (is_packed && !record->is_union) emit_padding(e, end, 8 * (record->size - record->alignment + 1));
    PUT(e, "};\n");
    PUT(e, "static_assert(sizeof(%s) == %" PRIu64 ", \"NVRTC lays this struct out differently\");\n\n", name,
        record->size);
}

void emit_records(Emitter *e) {
    bool *done = ARENA_ARRAY(e->arena, bool, e->module->types.count);
    LIST_EACH (type, e->module->types)
        if ((*type)->kind == TYPE_RECORD && !(*type)->is_native)
            PUT(e, "%s %s;\n", (*type)->is_union ? "union" : "struct", e->type_names[(*type)->id]);
    LIST_EACH (type, e->module->types) emit_record(e, *type, done);
}
