#include "compiler/ir/constant.h"

#include <string.h>

typedef struct {
    AddressOf address_of;
    void *data;
} Linker;

static bool pointer_value(const Linker *linker, const Node *pointer, uint64_t *address);

static bool displaced(const Linker *linker, const Node *pointer, const Node *index, bool backward, uint64_t *address) {
    if (index->kind != NODE_INTEGER || !pointer_value(linker, pointer, address)) return false;
    *address += (backward ? -index->integer : index->integer) * pointer->type->target->size;
    return true;
}

static bool place_address(const Linker *linker, const Node *place, uint64_t *address) {
    if (place->kind == NODE_DEREFERENCE) return pointer_value(linker, POINTER(place), address);
    if (place->kind == NODE_INDEX) return displaced(linker, POINTER(place), SUBSCRIPT(place), false, address);
    if (place->kind == NODE_MEMBER) {
        if (!place_address(linker, OBJECT(place), address)) return false;
        *address += member_field(place)->bit_offset / 8;
        return true;
    }
    bool is_static =
        place->kind == NODE_STRING || (place->kind == NODE_VARIABLE && place->variable->space >= SPACE_GLOBAL);
    if (!is_static || !linker->address_of) return false;
    *address = linker->address_of(linker->data, place);
    return true;
}

static bool pointer_value(const Linker *linker, const Node *pointer, uint64_t *address) {
    switch (pointer->kind) {
    case NODE_INTEGER: *address = pointer->integer; return true;
    case NODE_CONVERT: return pointer->type->kind == TYPE_POINTER && pointer_value(linker, OPERAND(pointer), address);
    case NODE_ADDRESS:
    case NODE_DECAY: return place_address(linker, OPERAND(pointer), address);
    case NODE_BINARY:
        return pointer->type->kind == TYPE_POINTER &&
               displaced(linker, LEFT(pointer), RIGHT(pointer), pointer->op == OP_SUBTRACT, address);
    default: return false;
    }
}

static uint64_t anywhere(void *data, const Node *object) { return (void)data, (void)object, 0; }

bool is_static_value(const Node *value) {
    if (!value || value->kind == NODE_REAL) return true;
    uint64_t address;
    if (value->kind != NODE_AGGREGATE) return pointer_value(&(Linker){anywhere, NULL}, value, &address);
    LIST_EACH (part, value->children)
        if (!is_static_value(*part)) return false;
    return true;
}

static bool write_value(const Linker *linker, const Node *value, unsigned char *bytes);

static bool write_part(const Linker *linker, const Node *aggregate, uint32_t index, unsigned char *bytes) {
    const Type *type = aggregate->type;
    const Node *part = CHILD(aggregate, index);
    if (type->kind == TYPE_ARRAY) return write_value(linker, part, bytes + index * type->target->size);
    const Field *field = &type->fields.items[type->is_union ? aggregate->field : index];
    if (!field->is_bit_field) return write_value(linker, part, bytes + field->bit_offset / 8);
    for (unsigned bit = 0; part && bit < field->bit_width && bit < 64; bit++) {
        uint64_t at = field->bit_offset + bit;
        bytes[at / 8] |= (unsigned char)((part->integer >> bit & 1) << at % 8);
    }
    return true;
}

static bool write_value(const Linker *linker, const Node *value, unsigned char *bytes) {
    if (!value) return true;
    if (value->kind == NODE_AGGREGATE) {
        for (uint32_t i = 0; i < value->children.count; i++)
            if (!write_part(linker, value, i, bytes)) return false;
    } else if (value->kind == NODE_REAL) {
        float single = (float)value->real;
        memcpy(bytes, value->type->kind == TYPE_FLOAT ? (const void *)&single : &value->real, value->type->size);
    } else {
        uint64_t bits;
        if (!pointer_value(linker, value, &bits)) return false;
        memcpy(bytes, &bits, value->type->size);
    }
    return true;
}

bool constant_bytes(const Node *value, unsigned char *bytes, AddressOf address_of, void *data) {
    return write_value(&(Linker){address_of, data}, value, bytes);
}
