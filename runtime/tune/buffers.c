#include "runtime/tune/buffers.h"

#include "base/error.h"
#include "base/narrow.h"
#include "base/nearest.h"
#include "grammar/builtins.h"
#include "runtime/launch/arguments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool may_be_written(const kjit_parameter_info *parameter, const kjit_arg *arg) {
    return arg->kind == KJIT_ARG_SURFACE || (parameter_points(parameter) && !parameter->target_is_const);
}

static kjit_status copy_surface(Watched *watched, Device *device, const kjit_texture *surface) {
    watched->type = surface->made.layout.type;
    watched->size = texture_bytes(&surface->made.layout);
    TRY(device->operations->allocate(device, watched->size, PLAIN_MEMORY, &watched->address));
    watched->surface = surface;
    return texture_copy(surface, watched->address, false);
}

static kjit_status find_memory(Watched *watched, Device *device, const kjit_parameter_info *parameter,
                               const kjit_arg *arg) {
    if (arg->kind == KJIT_ARG_SURFACE) return copy_surface(watched, device, arg->as.texture);
    uint64_t address = argument_start(arg);
    watched->type = parameter->type, watched->address = address, watched->size = argument_extent(arg);
    if (watched->size != UNKNOWN_EXTENT) return KJIT_OK;
    if (device->operations->extent(device, address, &watched->address, &watched->size)) return KJIT_OK;
    return FAIL(KJIT_ERROR_ARGUMENT,
                "cannot tell how much memory '%s' points to, in order to restore it; pass an array or a span",
                parameter->name);
}

static bool is_output(const kjit_tune_options *options, const char *name) {
    for (size_t i = 0; i < options->output_count; i++)
        if (strcmp(options->outputs[i], name) == 0) return true;
    return !options->output_count;
}

static kjit_status check_outputs(const kjit_kernel *kernel, const kjit_arg *args, const kjit_tune_options *options) {
    if (kernel->signature->effects & EFFECT_TENSOR_STORE && !options->output_count)
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "%s stores through a tensor map, whose array the tuner could neither restore nor compare; "
                    "pass that array to a pointer parameter too, and name it in `outputs`",
                    kernel->info.name);
    for (size_t i = 0; i < options->output_count; i++) {
        const char *name = options->outputs && options->outputs[i] ? options->outputs[i] : "(NULL)";
        bool is_writable = false;
        Nearest nearest = {.typed = name};
        for (size_t j = 0; j < kernel->info.parameter_count; j++) {
            const kjit_parameter_info *parameter = kjit_kernel_parameter(kernel, j);
            if (!may_be_written(parameter, &args[j])) continue;
            is_writable |= strcmp(parameter->name, name) == 0;
            nearest_consider(&nearest, parameter->name);
        }
        if (!is_writable)
            return FAIL(KJIT_ERROR_NOT_FOUND,
                        "%s has no output '%s': no parameter of that name points to what is not const%s",
                        kernel->info.name, name, nearest_hint(&nearest));
    }
    return KJIT_OK;
}

static kjit_status check_surfaces(const kjit_kernel *kernel, const kjit_arg *args) {
    if (!(kernel->signature->effects & EFFECT_SURFACE_WRITE)) return KJIT_OK;
    for (size_t i = 0; i < kernel->info.parameter_count; i++)
        if (args[i].kind == KJIT_ARG_SURFACE) return KJIT_OK;
    return FAIL(KJIT_ERROR_ARGUMENT, "%s writes to a surface that cannot be restored; pass it with kjit_arg_surface",
                kernel->info.name);
}

kjit_status buffers_keep(Buffers *buffers, const kjit_kernel *kernel, const kjit_arg *args,
                         const kjit_tune_options *options) {
    TRY(check_outputs(kernel, args, options));
    TRY(check_surfaces(kernel, args));
    Device *device = buffers->device = kernel->device;
    size_t largest = 1;
    buffers->watched = calloc(kernel->info.parameter_count + 1, sizeof(Watched));
    if (!buffers->watched) return FAIL_NO_MEMORY();
    TRY(device->operations->synchronize(device));
    for (size_t i = 0; i < kernel->info.parameter_count; i++) {
        const kjit_parameter_info *parameter = kjit_kernel_parameter(kernel, i);
        if (!may_be_written(parameter, &args[i]) || !argument_extent(&args[i])) continue;
        Watched *watched = &buffers->watched[buffers->count++];
        watched->parameter = i;
        TRY(find_memory(watched, device, parameter, &args[i]));
        TRY(device->operations->allocate(device, watched->size, PLAIN_MEMORY, &watched->original));
        TRY(device_copy(device, watched->original, watched->address, watched->size));
        if (!is_output(options, parameter->name)) continue;
        if (!(watched->expected = malloc(watched->size))) return FAIL_NO_MEMORY();
        if (watched->size > largest) largest = watched->size;
    }
    return (buffers->scratch = malloc(largest)) ? KJIT_OK : FAIL_NO_MEMORY();
}

kjit_status buffers_restore(const Buffers *buffers) {
    Device *device = buffers->device;
    TRY(device->operations->synchronize(device));
    for (const Watched *watched = buffers->watched; watched < buffers->watched + buffers->count; watched++)
        TRY(watched->surface ? texture_copy(watched->surface, watched->original, true)
                             : device_copy(device, watched->address, watched->original, watched->size));
    return KJIT_OK;
}

static double real_at(const char *bytes, kjit_type type, size_t index) {
    union {
        float single;
        double wide;
        uint16_t narrow;
    } element;
    memcpy(&element, bytes + index * kjit_type_size(type), kjit_type_size(type));
    if (type == KJIT_F32 || type == KJIT_F64) return type == KJIT_F32 ? element.single : element.wide;
    return narrow_value(type == KJIT_F16 ? NARROW_HALF : NARROW_BFLOAT, element.narrow);
}

// Returns the number of elements if none differs.
static size_t first_difference(const Watched *watched, const char *found, double tolerance) {
    size_t size = kjit_type_size(watched->type), count = watched->size / size, at = 0;
    bool is_real = watched->type >= KJIT_F32 && tolerance > 0;
    double largest = 0;
    if (memcmp(watched->expected, found, watched->size) == 0) return count;
    for (size_t i = 0; is_real && i < count; i++) {
        double value = fabs(real_at(watched->expected, watched->type, i));
        if (isfinite(value) && value > largest) largest = value;
    }
    while (at < count && (memcmp(watched->expected + at * size, found + at * size, size) == 0 ||
                          (is_real && fabs(real_at(watched->expected, watched->type, at) -
                                           real_at(found, watched->type, at)) <= tolerance * largest)))
        at++;
    return at;
}

kjit_status buffers_compare(Buffers *buffers, const kjit_kernel *kernel, double tolerance) {
    Device *device = buffers->device;
    TRY(device->operations->synchronize(device));
    for (const Watched *watched = buffers->watched; watched < buffers->watched + buffers->count; watched++) {
        if (!watched->expected) continue;
        char *found = buffers->has_reference ? buffers->scratch : watched->expected;
        if (watched->surface) TRY(texture_copy(watched->surface, watched->address, false));
        TRY(device_read(device, found, watched->address, watched->size));
        size_t at = first_difference(watched, found, tolerance);
        if (at < watched->size / kjit_type_size(watched->type))
            return FAIL(KJIT_ERROR_CHECK, "its output differs from the first configuration's, at element %zu of '%s'",
                        at, kjit_kernel_parameter(kernel, watched->parameter)->name);
    }
    buffers->has_reference = true;
    return KJIT_OK;
}

void buffers_free(Buffers *buffers) {
    Device *device = buffers->device;
    for (size_t i = 0; i < buffers->count; i++) {
        const Watched *watched = &buffers->watched[i];
        if (watched->original) device->operations->release(device, watched->original, PLAIN_MEMORY);
        if (watched->surface) device->operations->release(device, watched->address, PLAIN_MEMORY);
        free(watched->expected);
    }
    free(buffers->watched);
    free(buffers->scratch);
}
