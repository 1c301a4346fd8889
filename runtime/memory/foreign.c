// The exchange of arrays through the fields of __cuda_array_interface__.
#include "runtime/memory/foreign.h"

#include "base/dtype.h"
#include "base/error.h"
#include "runtime/streams/waits.h"

#include <string.h>

enum { NEWEST_INTERFACE = 3 };

static kjit_status find_span(uint64_t *start, uint64_t *bytes, uint64_t data, const Layout *layout) {
    *start = data + (uint64_t)layout->low;
    *bytes = (uint64_t)(layout->high - layout->low);
    if (!data && *bytes) return FAIL(KJIT_ERROR_ARGUMENT, "the data is missing");
    return *start > data || *start + *bytes < *start ? FAIL(KJIT_ERROR_ARGUMENT, "the array's extent overflows")
                                                     : KJIT_OK;
}

static kjit_status make_import(kjit_array **array, kjit_buffer *buffer, Layout *layout, bool is_read_only) {
    TRY(array_make(array, buffer, (size_t)-layout->low, layout, false, is_read_only));
    // Its maker may have meant either order.
    (*array)->info.fits_plain_pointer |= layout_is_packed(layout, true);
    return KJIT_OK;
}

kjit_status array_on_trust(kjit_array **array, kjit_context *context, uint64_t data, Layout *layout,
                           bool is_read_only) {
    uint64_t start, bytes;
    kjit_buffer *buffer;
    TRY(find_span(&start, &bytes, data, layout));
    TRY(buffer_on_trust(&buffer, context, start, bytes));
    buffer->is_kept_by_owner = true;
    kjit_status status = make_import(array, buffer, layout, is_read_only);
    kjit_buffer_free(buffer);
    return status;
}

kjit_status array_borrow(kjit_array **array, kjit_context *context, uint64_t data, Layout *layout, bool is_read_only,
                         const kjit_wrap_options *options) {
    uint64_t start, bytes, allocation, size;
    TRY(find_span(&start, &bytes, data, layout));
    kjit_wrap_options unowned = {.size = sizeof unowned, .kind = options->kind, .copies = options->copies};
    kjit_buffer *buffer;
    TRY(kjit_buffer_wrap(&buffer, context, (void *)(uintptr_t)start, bytes, &unowned));
    Device *device = buffer->info.context->device;
    kjit_status status = bytes && device->info.kind == KJIT_DEVICE_GPU &&
                                 device->operations->locate(device, data, &allocation, &size) && start < allocation
                             ? FAIL(KJIT_ERROR_ARGUMENT, "the array leaves its buffer: it starts before its allocation")
                             : make_import(array, buffer, layout, is_read_only);
    if (status == KJIT_OK && buffer->is_borrowed) buffer->release = options->release, buffer->owner = options->owner;
    if (status == KJIT_OK && !buffer->is_borrowed && options->release) options->release(options->owner);
    kjit_buffer_free(buffer);
    return status;
}

static kjit_status type_of(kjit_type *type, const char *typestr) {
    if (!typestr || !typestr[0]) return FAIL(KJIT_ERROR_ARGUMENT, "the typestr is missing");
    const char *code = typestr + (strchr("<>|=", typestr[0]) != NULL);
    if (code[0] == 'O')
        return FAIL(KJIT_ERROR_ARGUMENT, "the typestr '%.20s' is an object type, which no device can hold", typestr);
    *type = dtype_of_code(code, strlen(code));
    if (!*type) return FAIL(KJIT_ERROR_ARGUMENT, "the typestr '%.20s' is an unknown type", typestr);
    return typestr[0] == '>' && kjit_type_size(*type) > 1
               ? FAIL(KJIT_ERROR_ARGUMENT, "the typestr '%.20s' is big-endian, and the device is not", typestr)
               : KJIT_OK;
}

static kjit_status read_interface(Layout *layout, const kjit_array_interface *given) {
    kjit_type type;
    if (given->version < 0 || given->version > NEWEST_INTERFACE)
        return FAIL(KJIT_ERROR_ARGUMENT, "the interface's version is %d, and kjit knows 0 to %d", given->version,
                    NEWEST_INTERFACE);
    TRY(type_of(&type, given->typestr));
    if (given->strides ? given->stride_count != given->rank : given->stride_count != 0)
        return FAIL(KJIT_ERROR_ARGUMENT, "the strides are for a rank of %zu, and the shape for one of %zu",
                    given->strides ? given->stride_count : 0, given->rank);
    TRY(layout_make(layout, type, given->rank, given->shape, given->strides, false));
    uint64_t before = (uintptr_t)given->data - (uintptr_t)given->buffer;
    if (given->buffer && given->data && layout->count &&
        (before > given->buffer_bytes || (uint64_t)-layout->low > before ||
         (uint64_t)layout->high > given->buffer_bytes - before))
        return FAIL(KJIT_ERROR_ARGUMENT, "the array leaves its buffer of %zu bytes", given->buffer_bytes);
    return KJIT_OK;
}

kjit_status kjit_array_from_interface(kjit_array **array, kjit_context *context, const kjit_array_interface *interface,
                                      const kjit_wrap_options *options) {
    REQUIRE(array);
    *array = NULL;
    REQUIRE(interface);
    kjit_array_interface given;
    kjit_wrap_options wrap;
    Layout layout;
    TRY(OPTIONS_READ(&given, interface, kjit_array_interface));
    TRY(OPTIONS_READ(&wrap, options, kjit_wrap_options));
    TRY(read_interface(&layout, &given));
    TRY(array_borrow(array, context, (uintptr_t)given.data, &layout, given.is_read_only, &wrap));
    // The stream may be in a capture by now. A device that fails has no more work to do, and the next call says so.
    kjit_context *own = (*array)->info.buffer->info.context;
    if (given.stream && own->device->operations->stream_wait(own->device, given.stream) != KJIT_OK) context_settle(own);
    return KJIT_OK;
}

kjit_status kjit_array_to_interface(kjit_array_interface *interface, kjit_array *array) {
    REQUIRE(interface);
    REQUIRE(array);
    const kjit_array_info *info = &array->info;
    if (info->type == KJIT_BF16) return FAIL(KJIT_ERROR_ARGUMENT, "bfloat16 has no typestr; use DLPack");
    TRY(buffer_hand_out(info->buffer));
    bool is_c_order = info->is_contiguous && !info->is_fortran;
    kjit_array_interface found = {.version = NEWEST_INTERFACE,
                                  .data = info->count ? (void *)(uintptr_t)array->address : NULL,
                                  .is_read_only = info->is_read_only,
                                  .typestr = dtype_typestr(info->type),
                                  .shape = info->shape,
                                  .rank = info->rank,
                                  .strides = is_c_order ? NULL : info->strides,
                                  .stride_count = is_c_order ? 0 : info->rank,
                                  .buffer = (void *)(uintptr_t)info->buffer->address,
                                  .buffer_bytes = info->buffer->info.bytes};
    return REPORT_WRITE(interface, &found, kjit_array_interface);
}
