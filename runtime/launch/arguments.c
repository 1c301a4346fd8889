#include "runtime/launch/arguments.h"

#include "base/dtype.h"
#include "base/error.h"
#include "base/narrow.h"
#include "runtime/memory/array.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const struct {
    int64_t least;
    uint64_t most;
} integer_ranges[KJIT_U64 + 1] = {
    [KJIT_BOOL] = {0, 1},         [KJIT_I8] = {INT8_MIN, INT8_MAX},
    [KJIT_U8] = {0, UINT8_MAX},   [KJIT_I16] = {INT16_MIN, INT16_MAX},
    [KJIT_U16] = {0, UINT16_MAX}, [KJIT_I32] = {INT32_MIN, INT32_MAX},
    [KJIT_U32] = {0, UINT32_MAX}, [KJIT_I64] = {INT64_MIN, INT64_MAX},
    [KJIT_U64] = {0, UINT64_MAX},
};

// These say what the argument is; arguments_pack adds which parameter it was for.
#define MISFIT(...) FAIL(KJIT_ERROR_ARGUMENT, __VA_ARGS__)

static bool is_integer(const kjit_arg *arg) { return arg->kind == KJIT_ARG_INT || arg->kind == KJIT_ARG_UINT; }
static bool is_negative(const kjit_arg *arg) { return arg->kind == KJIT_ARG_INT && arg->as.i < 0; }
static uint64_t magnitude(const kjit_arg *arg) { return is_negative(arg) ? -arg->as.u : arg->as.u; }

static kjit_status wrong_kind(const kjit_arg *arg) {
    switch (arg->kind) {
    case KJIT_ARG_INT:
    case KJIT_ARG_UINT: return MISFIT("the integer %s%" PRIu64, is_negative(arg) ? "-" : "", magnitude(arg));
    case KJIT_ARG_FLOAT: return MISFIT("the floating-point number %g", arg->as.f);
    case KJIT_ARG_ARRAY: return MISFIT("an array of %s", kjit_type_name(kjit_array_type(arg->as.array)));
    case KJIT_ARG_SPAN:
    case KJIT_ARG_POINTER: return MISFIT("a pointer");
    case KJIT_ARG_STRUCT: return MISFIT("a struct of %zu bytes", arg->size);
    case KJIT_ARG_TEXTURE: return MISFIT("a texture");
    case KJIT_ARG_SURFACE: return MISFIT("a surface");
    default: return MISFIT("of an unknown kind (%d); make it with a kjit_arg_ function", arg->kind);
    }
}

static kjit_status pack_texture(unsigned char *slot, const kjit_parameter_info *parameter, const kjit_arg *arg,
                                const Device *device) {
    if (!argument_is_texture(arg) || parameter->type != KJIT_U64) return wrong_kind(arg);
    if (!arg->as.texture) return MISFIT("a texture that is NULL");
    if (texture_device(arg->as.texture)->memory_owner != device->memory_owner)
        return MISFIT("a texture on another device");
    uint64_t object = argument_integer(arg);
    if (!object) return MISFIT("the surface of a texture that was made without has_surface");
    memcpy(slot, &object, sizeof object);
    return KJIT_OK;
}

static PART_OF_EVERY_LAUNCH kjit_status pack_integer(unsigned char *slot, const kjit_parameter_info *parameter,
                                                     const kjit_arg *arg, const Device *device) {
    if (!is_integer(arg)) return pack_texture(slot, parameter, arg, device);
    if (is_negative(arg) ? arg->as.i < integer_ranges[parameter->type].least
                         : arg->as.u > integer_ranges[parameter->type].most)
        return MISFIT("%s%" PRIu64 ", which does not fit", is_negative(arg) ? "-" : "", magnitude(arg));
    // CUDA's hosts are little-endian. The common size is spelled out so that it needs no call.
    if (parameter->size == 4)
        memcpy(slot, &arg->as.u, 4);
    else
        memcpy(slot, &arg->as.u, parameter->size);
    return KJIT_OK;
}

static PART_OF_EVERY_LAUNCH kjit_status pack_real(unsigned char *slot, const kjit_parameter_info *parameter,
                                                  const kjit_arg *arg) {
    bool is_single = parameter->type == KJIT_F32;
    double value = arg->as.f;
    if (is_integer(arg)) {
        uint64_t size = magnitude(arg);
        if (size && size >> __builtin_ctzll(size) >> (is_single ? 24 : 53))
            return MISFIT("the integer %s%" PRIu64 ", which it cannot hold exactly; cast it to round",
                          is_negative(arg) ? "-" : "", size);
        value = is_negative(arg) ? -(double)size : (double)size;
    } else if (arg->kind != KJIT_ARG_FLOAT) {
        return wrong_kind(arg);
    }
    float single = (float)value;
    if (is_single && isinf(single) && !isinf(value)) return MISFIT("%g, which does not fit", value);
    if (is_single)
        memcpy(slot, &single, sizeof single);
    else
        memcpy(slot, &value, sizeof value);
    return KJIT_OK;
}

static kjit_status pack_struct(unsigned char *slot, const kjit_parameter_info *parameter, const kjit_arg *arg) {
    if (arg->kind != KJIT_ARG_STRUCT) return wrong_kind(arg);
    if (arg->size != parameter->size) return MISFIT("a struct of %zu bytes, not %zu", arg->size, parameter->size);
    if (!arg->as.pointer) return MISFIT("a struct at NULL");
    memcpy(slot, (const void *)arg->as.pointer, arg->size);
    return KJIT_OK;
}

static kjit_status pack_narrow(unsigned char *slot, const kjit_parameter_info *parameter, const kjit_arg *arg) {
    if (arg->kind == KJIT_ARG_STRUCT) return pack_struct(slot, parameter, arg);
    NarrowFormat format = parameter->type == KJIT_F16 ? NARROW_HALF : NARROW_BFLOAT;
    double value = 0;
    TRY(pack_real((unsigned char *)&value, &(kjit_parameter_info){.type = KJIT_F64}, arg));
    uint16_t bits = narrow_bits(format, value, ROUND_NEAREST);
    double held = narrow_value(format, bits);
    if ((isinf(held) && !isinf(value)) || (is_integer(arg) && held != value))
        return MISFIT("%g, which does not fit", value);
    memcpy(slot, &bits, sizeof bits);
    return KJIT_OK;
}

static bool is_byte(kjit_type type) { return type == KJIT_I8 || type == KJIT_U8; }

static bool points_to_pointers(const kjit_parameter_info *parameter) {
    return !strchr(parameter->type_name, '<') &&
           strchr(parameter->type_name, '*') != strrchr(parameter->type_name, '*');
}

static PART_OF_EVERY_LAUNCH bool element_fits(const kjit_parameter_info *parameter, kjit_type given) {
    if (dtype_component(given) == parameter->type || given == KJIT_UNTYPED || !parameter->target_size) return true;
    // C has no 16-bit floats, so hosts hold their bits.
    if (given == KJIT_U16 && parameter->type >= KJIT_F16) return true;
    // Some libraries have no unsigned 64-bit type for a table of pointers.
    if (given == KJIT_I64 && parameter->type == KJIT_U64) return points_to_pointers(parameter);
    // Bytes serve for any kind of char, and for a struct, which has no element type of its own.
    return is_byte(given) && (is_byte(parameter->type) || parameter->target_size > kjit_type_size(parameter->type));
}

static kjit_status check_shaped(const kjit_parameter_info *parameter, const kjit_arg *arg) {
    if (arg->kind != KJIT_ARG_ARRAY || !arg->as.array) return arg->as.pointer ? wrong_kind(arg) : MISFIT("NULL");
    const kjit_array_info *info = &arg->as.array->info;
    if (info->rank != parameter->rank) return MISFIT("an array of rank %zu", info->rank);
    if (!element_fits(parameter, info->type) || kjit_type_size(info->type) != parameter->target_size)
        return wrong_kind(arg);
    for (size_t axis = 0; axis < info->rank; axis++)
        if (info->shape[axis] > 1 && info->strides[axis] % (int64_t)parameter->target_size)
            return MISFIT("an array whose stride along axis %zu is not a whole number of elements", axis);
    return KJIT_OK;
}

static PART_OF_EVERY_LAUNCH kjit_status pack_pointer(unsigned char *slot, const kjit_parameter_info *parameter,
                                                     const kjit_arg *arg, const Device *device) {
    uint64_t address = 0;
    if (parameter->rank) TRY(check_shaped(parameter, arg));
    if (arg->kind == KJIT_ARG_ARRAY && arg->as.array) {
        const kjit_array *array = arg->as.array;
        if (!element_fits(parameter, array->info.type)) return wrong_kind(arg);
        if (!parameter->rank && !array->info.fits_plain_pointer)
            return MISFIT("a view that is not contiguous; take it as a kjit::array, or copy it");
        if (array->info.is_read_only && !parameter->target_is_const) return MISFIT("a read-only array");
        if (array->memory_owner != device->memory_owner) return MISFIT("an array on another device");
        address = array->address;
    } else if (arg->kind == KJIT_ARG_POINTER || arg->kind == KJIT_ARG_SPAN) {
        if (arg->kind == KJIT_ARG_SPAN && arg->size > PTRDIFF_MAX)
            return MISFIT("a span of %zu bytes; is the size negative?", arg->size);
        if (!element_fits(parameter, arg->type)) return MISFIT("a pointer to %s", kjit_type_name(arg->type));
        address = (uintptr_t)arg->as.pointer;
    } else if (is_integer(arg) && arg->as.u) {
        return MISFIT("the integer %s%" PRIu64 "; if that is a device address, cast it to a pointer",
                      is_negative(arg) ? "-" : "", magnitude(arg));
    } else if (!is_integer(arg) && arg->kind != KJIT_ARG_ARRAY) {
        return wrong_kind(arg);
    }
    if (address & (parameter->target_alignment - 1))
        return MISFIT("the address %#" PRIx64 ", which is not aligned to %zu bytes", address,
                      parameter->target_alignment);
    memcpy(slot, &address, sizeof address);
    return KJIT_OK;
}

// The argument says what the parameter is taken to be.
static kjit_status pack_opaque(unsigned char *slot, const kjit_parameter_info *parameter, const kjit_arg *arg,
                               const Device *device) {
    kjit_parameter_info taken = {.size = parameter->size, .target_alignment = 1, .target_is_const = true};
    if (arg->kind == KJIT_ARG_STRUCT) return pack_struct(slot, parameter, arg);
    if (is_integer(arg) || argument_is_texture(arg)) {
        taken.type = dtype_integer(taken.size, is_negative(arg));
        return taken.type ? pack_integer(slot, &taken, arg, device) : wrong_kind(arg);
    }
    if (arg->kind == KJIT_ARG_FLOAT) {
        taken.type = taken.size == sizeof(float) ? KJIT_F32 : KJIT_F64;
        bool fits = !parameter->type && taken.size == kjit_type_size(taken.type);
        return fits ? pack_real(slot, &taken, arg) : wrong_kind(arg);
    }
    return taken.size == sizeof(uint64_t) ? pack_pointer(slot, &taken, arg, device) : wrong_kind(arg);
}

static kjit_status wrong_count(const kjit_kernel *kernel, size_t count) {
    Buffer head = {0};
    size_t wanted = kernel->info.parameter_count;
    buffer_printf(&head, "%s(", kernel->info.name);
    for (size_t i = 0; i < wanted; i++) {
        const kjit_parameter_info *parameter = kjit_kernel_parameter(kernel, i);
        buffer_printf(&head, "%s%s%s%s", i ? ", " : "", parameter->type_name,
                      ends_with(parameter->type_name, "*") ? "" : " ", parameter->name);
    }
    buffer_text(&head, ")");
    // An overload's name has its parameters already.
    const char *named = ends_with(kernel->info.name, ")") ? kernel->info.name : buffer_string(&head);
    error_set("%s takes %zu argument%s, but got %zu", named, wanted, wanted == 1 ? "" : "s", count);
    if (count < wanted)
        error_set("%s: '%s' is missing", kjit_error_message(), kjit_kernel_parameter(kernel, count)->name);
    buffer_free(&head);
    return KJIT_ERROR_ARGUMENT;
}

// An argument that is not a fitting array gets zeros, and is refused when it is packed.
static const kjit_arg *expand_arrays(Arguments *packed, const Signature *signature, const kjit_arg *args) {
    for (kjit_arg *next = packed->expanded; next < packed->expanded + signature->parameters.count; args++) {
        const kjit_parameter_info *parameter = &signature->parameters.items[next - packed->expanded];
        const kjit_array_info *info = args->kind == KJIT_ARG_ARRAY ? kjit_array_describe(args->as.array) : NULL;
        bool fits = info && info->rank == parameter->rank && parameter->target_size;
        *next++ = *args;
        for (size_t axis = 0; axis < parameter->rank; axis++) *next++ = kjit_arg_int(fits ? info->shape[axis] : 0);
        for (size_t axis = 0; axis < parameter->rank; axis++)
            *next++ = kjit_arg_int(fits ? info->strides[axis] / (int64_t)parameter->target_size : 0);
    }
    return packed->expanded;
}

// As if it had been passed by itself.
static kjit_arg member_as_argument(const kjit_parameter_info *member, const unsigned char *slot) {
    uint64_t bits = 0;
    memcpy(&bits, slot, member->size);
    if (parameter_points(member)) return kjit_arg_pointer((const void *)(uintptr_t)bits);
    unsigned spare = 64 - 8 * (unsigned)member->size;
    return integer_ranges[member->type].least ? kjit_arg_int((int64_t)(bits << spare) >> spare) : kjit_arg_uint(bits);
}

static void add_members(Arguments *packed, const Signature *signature) {
    memmove(packed->expanded, packed->given, signature->parameters.count * sizeof(kjit_arg));
    packed->given = packed->expanded;
    for (size_t i = signature->parameters.count; i < signature->facts.count; i++) {
        packed->each[i] = packed->bytes + signature->facts.items[i].offset;
        packed->expanded[i] = member_as_argument(&signature->facts.items[i], packed->each[i]);
    }
}

static PART_OF_EVERY_LAUNCH kjit_status pack(unsigned char *slot, const kjit_parameter_info *parameter,
                                             const kjit_arg *arg, const Device *device) {
    if (parameter_points(parameter)) return pack_pointer(slot, parameter, arg, device);
    if (parameter->kind == KJIT_PARAMETER_STRUCT) return pack_struct(slot, parameter, arg);
    if (parameter->kind == KJIT_PARAMETER_OPAQUE) return pack_opaque(slot, parameter, arg, device);
    if (parameter->type <= KJIT_U64) return pack_integer(slot, parameter, arg, device);
    return parameter->type <= KJIT_F64 ? pack_real(slot, parameter, arg) : pack_narrow(slot, parameter, arg);
}

kjit_status kjit_member_store(void *bytes, size_t size, const kjit_kernel *kernel, size_t index,
                              const kjit_arg *value) {
    REQUIRE(bytes);
    REQUIRE(kernel);
    REQUIRE(value);
    const kjit_parameter_info *member = kjit_kernel_member(kernel, index);
    if (!member) return FAIL(KJIT_ERROR_NOT_FOUND, "%s has no member number %zu", kernel->info.name, index);
    const kjit_parameter_info *whole = kernel->signature->parameters.items;
    LIST_EACH (parameter, kernel->signature->parameters)
        if (parameter->offset <= member->offset) whole = parameter;
    if (size != whole->size)
        return FAIL(KJIT_ERROR_ARGUMENT, "%s: '%s' is a member of a struct of %zu bytes, not %zu", kernel->info.name,
                    member->name, whole->size, size);
    kjit_status status = pack((unsigned char *)bytes + (member->offset - whole->offset), member, value, kernel->device);
    if (status != KJIT_OK)
        return FAIL(status, "%s: the member '%s' is %s, but the value is %s", kernel->info.name, member->name,
                    member->type_name, kjit_error_message());
    if (argument_is_texture(value)) kjit_texture_object(value->as.texture);
    if (value->kind == KJIT_ARG_ARRAY) kjit_array_data(value->as.array);
    return KJIT_OK;
}

ON_EVERY_LAUNCH kjit_status arguments_pack(Arguments *packed, const kjit_kernel *kernel, const kjit_arg *args,
                                           size_t count) {
    const Signature *signature = kernel->signature;
    if (count != kernel->info.parameter_count) return wrong_count(kernel, count);
    packed->given = args = count == signature->parameters.count ? args : expand_arrays(packed, signature, args);
    for (size_t i = 0, hidden = 0; i < signature->parameters.count;
         hidden += 2 * signature->parameters.items[i++].rank) {
        const kjit_parameter_info *parameter = &signature->parameters.items[i];
        unsigned char *slot = packed->bytes + parameter->offset;
        packed->each[i] = slot;
        kjit_status status = pack(slot, parameter, &args[i], kernel->device);
        if (status != KJIT_OK)
            return FAIL(status, "%s: parameter %zu, '%s', is %s, but the argument is %s", signature->name,
                        i + 1 - hidden, parameter->name, parameter->type_name, kjit_error_message());
    }
    if (signature->facts.count > signature->parameters.count) add_members(packed, signature);
    return KJIT_OK;
}
