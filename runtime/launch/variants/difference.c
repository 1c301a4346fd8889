#include "runtime/launch/variants/difference.h"

#include "base/narrow.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static uint64_t distance_from(const Sandbox *sandbox, size_t parameter, uint64_t address) {
    const kjit_arg *arg = &sandbox->args[parameter];
    uint64_t start = argument_start(arg), size = argument_extent(arg);
    if (address < start) return UINT64_MAX / 2 + (start - address);
    if (size == UNKNOWN_EXTENT) return address - start;
    return address - start < size ? 0 : address - start - size + 1;
}

// The pointer parameter that most likely wrote there: the nearest, of those that can write if there are any.
static size_t writer_of(const Sandbox *sandbox, uint64_t address) {
    const Signature *signature = sandbox->kernel->signature;
    const kjit_parameter_info *parameters = signature->facts.items;
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < signature->facts.count; i++) {
        if (!parameter_points(&parameters[i]) || !launch_pointer(sandbox->launch, i)) continue;
        if (best == SIZE_MAX || parameters[i].target_is_const < parameters[best].target_is_const ||
            (parameters[i].target_is_const == parameters[best].target_is_const &&
             distance_from(sandbox, i, address) < distance_from(sandbox, best, address)))
            best = i;
    }
    return best;
}

static uint64_t bits_at(const unsigned char *bytes, kjit_type type) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, kjit_type_size(type));
    return bits;
}

// Returns whether the type is a floating-point one.
static bool read_real(const unsigned char *bytes, kjit_type type, double *value) {
    float single;
    switch (type) {
    case KJIT_F64: memcpy(value, bytes, sizeof *value); return true;
    case KJIT_F32:
        memcpy(&single, bytes, sizeof single);
        *value = single;
        return true;
    case KJIT_F16: *value = narrow_value(NARROW_HALF, (uint16_t)bits_at(bytes, type)); return true;
    case KJIT_BF16: *value = narrow_value(NARROW_BFLOAT, (uint16_t)bits_at(bytes, type)); return true;
    default: return false;
    }
}

static bool is_nan(const unsigned char *bytes, kjit_type type) {
    double value;
    return read_real(bytes, type, &value) && isnan(value);
}

static void put_value(Buffer *text, const unsigned char *bytes, kjit_type type) {
    double real;
    unsigned spare = 64 - 8 * (unsigned)kjit_type_size(type);
    if (read_real(bytes, type, &real))
        buffer_printf(text, "%.*g", type == KJIT_F64 ? 17 : 9, real);
    else if (type == KJIT_I8 || type == KJIT_I16 || type == KJIT_I32 || type == KJIT_I64)
        buffer_printf(text, "%" PRId64, (int64_t)(bits_at(bytes, type) << spare) >> spare);
    else
        buffer_printf(text, "%" PRIu64, bits_at(bytes, type));
}

// The number that holds a byte of a stretch, and the element that holds that number.
typedef struct {
    const char *name;
    kjit_type type;
    uint64_t at; // in the stretch
    int64_t index;
    uint64_t byte_in_element;
    bool is_whole_element;
} Spot;

static Spot spot_at(const Sandbox *sandbox, const Stretch *stretch, uint64_t at) {
    if (stretch->variable) return (Spot){stretch->variable->name, KJIT_U8, at, .byte_in_element = at};
    size_t writer = writer_of(sandbox, stretch->start + at);
    const kjit_parameter_info *parameter = &sandbox->kernel->signature->facts.items[writer];
    int64_t offset = (int64_t)(stretch->start + at - launch_pointer(sandbox->launch, writer));
    int64_t element_size = parameter->target_size ? (int64_t)parameter->target_size : 1;
    uint64_t within = (uint64_t)((offset % element_size + element_size) % element_size);
    uint64_t size = kjit_type_size(parameter->type), into_number = within % size;
    kjit_type type = parameter->type;
    if (into_number > at || at - into_number + size > stretch->size) {
        type = KJIT_U8;
        into_number = 0;
    }
    return (Spot){parameter->name,      type,
                  at - into_number,     (offset - (int64_t)within) / element_size,
                  within - into_number, kjit_type_size(type) == (size_t)element_size};
}

static void describe(Buffer *text, const Stretch *stretch, Spot spot, const unsigned char *found,
                     const unsigned char *expected) {
    if (!spot.is_whole_element) buffer_printf(text, "byte %" PRIu64 " of ", spot.byte_in_element);
    if (stretch->variable)
        buffer_printf(text, "the variable %s is ", spot.name);
    else
        buffer_printf(text, "%s[%" PRId64 "] is ", spot.name, spot.index);
    put_value(text, found + spot.at, spot.type);
    buffer_text(text, ", not ");
    put_value(text, expected + spot.at, spot.type);
}

static bool stretch_differs(const Sandbox *sandbox, const Stretch *stretch, const unsigned char *found,
                            const unsigned char *expected, Buffer *text) {
    if (memcmp(found, expected, stretch->size) == 0) return false;
    for (uint64_t at = 0; at < stretch->size; at++) {
        if (found[at] == expected[at]) continue;
        Spot spot = spot_at(sandbox, stretch, at);
        if (is_nan(found + spot.at, spot.type) && is_nan(expected + spot.at, spot.type)) continue;
        describe(text, stretch, spot, found, expected);
        return true;
    }
    return false;
}

bool images_differ(const Sandbox *sandbox, const unsigned char *found, const unsigned char *expected, Buffer *text) {
    for (const Stretch *each = sandbox->stretches; each < sandbox->stretches + sandbox->count; each++)
        if (stretch_differs(sandbox, each, found + each->offset, expected + each->offset, text)) return true;
    return false;
}
