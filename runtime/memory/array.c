// Making arrays, and what they know of themselves.
#include "runtime/memory/array.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define OVERFLOWS() FAIL(KJIT_ERROR_ARGUMENT, "the array's extent overflows")

static kjit_status layout_measure(Layout *layout) {
    int64_t count = 1, bytes, reach;
    layout->low = 0, layout->high = (int64_t)kjit_type_size(layout->type);
    for (size_t axis = 0; axis < layout->rank; axis++)
        if (!layout->shape[axis]) return layout->count = 0, layout->high = 0, KJIT_OK;
    for (size_t axis = 0; axis < layout->rank; axis++) {
        int64_t *end = layout->strides[axis] < 0 ? &layout->low : &layout->high;
        if (__builtin_mul_overflow(count, layout->shape[axis], &count) ||
            __builtin_mul_overflow(layout->shape[axis] - 1, layout->strides[axis], &reach) ||
            __builtin_add_overflow(*end, reach, end))
            return OVERFLOWS();
    }
    layout->count = (size_t)count;
    return __builtin_sub_overflow(layout->high, layout->low, &reach) ||
                   __builtin_mul_overflow(count, kjit_type_size(layout->type), &bytes)
               ? OVERFLOWS()
               : KJIT_OK;
}

kjit_status layout_make(Layout *layout, kjit_type type, size_t rank, const int64_t *shape, const int64_t *strides,
                        bool is_fortran) {
    int64_t packed = (int64_t)kjit_type_size(type);
    if (!packed) return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_type", type);
    if (rank > KJIT_MAX_RANK)
        return FAIL(KJIT_ERROR_ARGUMENT, "a rank of %zu is more than the limit of %d", rank, KJIT_MAX_RANK);
    if (rank && !shape) return FAIL(KJIT_ERROR_ARGUMENT, "the shape is missing");
    layout->type = type, layout->rank = rank;
    for (size_t i = 0; i < rank; i++) {
        size_t axis = is_fortran ? i : rank - 1 - i;
        if (shape[axis] < 0)
            return FAIL(KJIT_ERROR_ARGUMENT, "axis %zu has the negative extent %" PRId64, axis, shape[axis]);
        layout->shape[axis] = shape[axis], layout->strides[axis] = strides ? strides[axis] : packed;
        if (!strides && shape[axis] && __builtin_mul_overflow(packed, shape[axis], &packed)) return OVERFLOWS();
    }
    return layout_measure(layout);
}

void layout_of(Layout *layout, const kjit_array *array) {
    layout_make(layout, array->info.type, array->info.rank, array->info.shape, array->info.strides, false);
}

bool layout_is_packed(const Layout *layout, bool is_fortran) {
    int64_t packed = (int64_t)kjit_type_size(layout->type);
    for (size_t i = 0; i < layout->rank && layout->count; i++) {
        size_t axis = is_fortran ? i : layout->rank - 1 - i;
        if (layout->shape[axis] != 1 && layout->strides[axis] != packed) return false;
        packed *= layout->shape[axis];
    }
    return true;
}

kjit_status array_make(kjit_array **array, kjit_buffer *buffer, size_t offset, Layout *layout, bool is_fortran,
                       bool is_read_only) {
    TRY(layout_measure(layout));
    size_t rank = layout->rank, bytes = buffer->info.bytes;
    if (offset > bytes || (size_t)-layout->low > offset || (size_t)layout->high > bytes - offset)
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "the array leaves its buffer of %zu bytes: it reaches from %" PRId64 " to %" PRId64
                    " around byte %zu",
                    bytes, layout->low, layout->high, offset);
    kjit_array *made = malloc(sizeof *made + 2 * rank * sizeof(int64_t));
    if (!made) return FAIL_NO_MEMORY();
    bool is_contiguous = layout_is_packed(layout, is_fortran);
    *made = (kjit_array){.references = 1,
                         .address = buffer->address + offset,
                         .start = buffer->address + offset + (uint64_t)layout->low,
                         .bytes = (uint64_t)(layout->high - layout->low),
                         .memory_owner = buffer->info.context->device->memory_owner,
                         .info = {layout->type, rank, layout->count, made->sizes, made->sizes + rank, offset, buffer,
                                  is_fortran, is_contiguous, is_read_only, .fits_plain_pointer = is_contiguous}};
    memcpy(made->sizes, layout->shape, rank * sizeof(int64_t));
    memcpy(made->sizes + rank, layout->strides, rank * sizeof(int64_t));
    retain(&buffer->references);
    *array = made;
    return KJIT_OK;
}

// With no `host`, the elements are zero.
static kjit_status create(kjit_array **array, kjit_context *context, Layout *layout, const kjit_array_options *options,
                          const void *host) {
    kjit_buffer *buffer;
    size_t bytes = (size_t)layout->high;
    TRY(kjit_buffer_new(&buffer, context, bytes,
                        &(kjit_buffer_options){.size = sizeof(kjit_buffer_options), .kind = options->kind}));
    kjit_status status = bytes ? device_write(context->device, buffer->address, host, bytes) : KJIT_OK;
    if (status == KJIT_OK) status = array_make(array, buffer, 0, layout, options->is_fortran, options->is_read_only);
    kjit_buffer_free(buffer);
    return status;
}

kjit_status kjit_array_shaped(kjit_array **array, kjit_context *context, kjit_type type, size_t rank,
                              const int64_t *shape, const kjit_array_options *options) {
    REQUIRE(array);
    *array = NULL;
    kjit_array_options chosen;
    Layout layout;
    TRY(OPTIONS_READ(&chosen, options, kjit_array_options));
    TRY(layout_make(&layout, type, rank, shape, chosen.strides, chosen.is_fortran));
    if (chosen.buffer && context &&
        (!context->device || context->device->memory_owner != chosen.buffer->info.context->device->memory_owner))
        return FAIL(KJIT_ERROR_ARGUMENT, "the buffer is on another device than the context");
    if (chosen.buffer)
        return array_make(array, chosen.buffer, chosen.offset, &layout, chosen.is_fortran, chosen.is_read_only);
    REQUIRE(context);
    if (chosen.strides || chosen.offset)
        return FAIL(KJIT_ERROR_ARGUMENT, "strides and an offset need a buffer; make one with kjit_buffer_new");
    return create(array, context, &layout, &chosen, NULL);
}

static kjit_status create_row(kjit_array **array, kjit_context *context, kjit_type type, size_t count,
                              const void *host) {
    Layout layout;
    if (kjit_type_size(type) && count > PTRDIFF_MAX / kjit_type_size(type))
        return FAIL(KJIT_ERROR_ARGUMENT, "an array of %zu elements is too large; is the count negative?", count);
    TRY(layout_make(&layout, type, 1, &(int64_t){(int64_t)count}, NULL, false));
    return create(array, context, &layout, &(kjit_array_options){0}, host);
}

kjit_status kjit_array_new(kjit_array **array, kjit_context *context, kjit_type type, size_t count) {
    REQUIRE(array);
    *array = NULL;
    REQUIRE(context);
    return create_row(array, context, type, count, NULL);
}

kjit_status kjit_array_from_host(kjit_array **array, kjit_context *context, kjit_type type, size_t count,
                                 const void *host) {
    REQUIRE(array);
    *array = NULL;
    REQUIRE(context);
    if (count) REQUIRE(host);
    return create_row(array, context, type, count, host);
}

const kjit_array_info *kjit_array_describe(const kjit_array *array) { return array ? &array->info : NULL; }

kjit_type kjit_array_type(const kjit_array *array) { return array ? array->info.type : KJIT_UNTYPED; }

size_t kjit_array_count(const kjit_array *array) { return array ? array->info.count : 0; }

void *kjit_array_data(kjit_array *array) {
    if (!array) return NULL;
    array->info.buffer->used_anywhere = true;
    return buffer_pointer(array->info.buffer, array->address);
}

void kjit_array_free(kjit_array *array) {
    if (!array || !release(&array->references)) return;
    kjit_buffer_free(array->info.buffer);
    free(array);
}
