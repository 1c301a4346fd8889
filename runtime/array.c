#include "runtime/array.h"

#include "base/error.h"

#include <stdlib.h>

void array_note_stream(kjit_array *array, kjit_stream *stream) {
    array = array->whole;
    for (size_t i = 0; i < REMEMBERED_STREAMS; i++) {
        kjit_stream *known = atomic_load_explicit(&array->streams[i], memory_order_acquire);
        if (!known && atomic_compare_exchange_strong(&array->streams[i], &known, stream)) {
            retain(&stream->references);
            return;
        }
        if (known == stream) return;
    }
    atomic_store_explicit(&array->used_anywhere, true, memory_order_release);
}

// The device's own operations wait for the default stream.
static kjit_status wait_for_other_streams(kjit_array *array) {
    array = array->whole;
    if (array->used_anywhere) return kjit_synchronize(array->context);
    for (size_t i = 0; i < REMEMBERED_STREAMS && array->streams[i]; i++)
        TRY(kjit_stream_synchronize(array->streams[i]));
    return KJIT_OK;
}

static kjit_status create(kjit_array **array, kjit_context *context, kjit_type type, size_t count, const void *host) {
    TRY(context_require_device(context));
    Device *device = context->device;
    size_t element = kjit_type_size(type);
    if (!element) return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_type", type);
    if (count > PTRDIFF_MAX / element)
        return FAIL(KJIT_ERROR_ARGUMENT, "an array of %zu elements is too large; is the count negative?", count);
    kjit_array *made = calloc(1, sizeof *made);
    if (!made) return FAIL_NO_MEMORY();
    made->references = 1;
    made->whole = made;
    made->memory_owner = device->memory_owner;
    made->type = type;
    made->count = count;
    made->context = context;
    retain(&context->references);
    kjit_status status = count ? device->operations->allocate(device, count * element, &made->address) : KJIT_OK;
    if (count && status == KJIT_OK) status = device->operations->write(device, made->address, host, count * element);
    if (status == KJIT_OK)
        *array = made;
    else
        kjit_array_free(made);
    return status;
}

kjit_status kjit_array_new(kjit_array **array, kjit_context *context, kjit_type type, size_t count) {
    REQUIRE(array);
    *array = NULL;
    REQUIRE(context);
    return create(array, context, type, count, NULL);
}

kjit_status kjit_array_from_host(kjit_array **array, kjit_context *context, kjit_type type, size_t count,
                                 const void *host) {
    REQUIRE(array);
    *array = NULL;
    REQUIRE(context);
    if (count) REQUIRE(host);
    return create(array, context, type, count, host);
}

kjit_status kjit_array_slice(kjit_array **slice, kjit_array *array, size_t first, size_t count) {
    REQUIRE(slice);
    *slice = NULL;
    REQUIRE(array);
    if (first > array->count || count > array->count - first)
        return FAIL(KJIT_ERROR_ARGUMENT, "cannot take %zu elements from element %zu on: the array has %zu", count,
                    first, array->count);
    *slice = malloc(sizeof **slice);
    if (!*slice) return FAIL_NO_MEMORY();
    **slice = (kjit_array){.references = 1,
                           .whole = array->whole,
                           .address = array->address + first * kjit_type_size(array->type),
                           .memory_owner = array->memory_owner,
                           .type = array->type,
                           .count = count,
                           .context = array->context};
    retain(&array->whole->references);
    return KJIT_OK;
}

static kjit_status prepare_copy(kjit_array *array, size_t count, const void *host) {
    if (!array || (count && !host))
        return FAIL(KJIT_ERROR_ARGUMENT, "the %s of a copy is NULL", array ? "host memory" : "array");
    if (count > array->count)
        return FAIL(KJIT_ERROR_ARGUMENT, "cannot copy %zu elements: the array has %zu", count, array->count);
    return wait_for_other_streams(array);
}

kjit_status kjit_array_to_host(kjit_array *array, size_t count, void *host) {
    TRY(prepare_copy(array, count, host));
    Device *device = array->context->device;
    return count ? device->operations->read(device, host, array->address, count * kjit_type_size(array->type))
                 : KJIT_OK;
}

kjit_status kjit_array_write(kjit_array *array, size_t count, const void *host) {
    TRY(prepare_copy(array, count, host));
    Device *device = array->context->device;
    return count ? device->operations->write(device, array->address, host, count * kjit_type_size(array->type))
                 : KJIT_OK;
}

kjit_type kjit_array_type(const kjit_array *array) { return array ? array->type : KJIT_UNTYPED; }

size_t kjit_array_count(const kjit_array *array) { return array ? array->count : 0; }

void *kjit_array_data(kjit_array *array) {
    if (!array) return NULL;
    array->whole->used_anywhere = true;
    return (void *)(uintptr_t)array->address;
}

void kjit_array_free(kjit_array *array) {
    if (!array || !release(&array->references)) return;
    if (array->whole != array) {
        kjit_array_free(array->whole);
        free(array);
        return;
    }
    if (array->address) {
        // A fault ends the queued work too, so the memory can go either way.
        wait_for_other_streams(array);
        array->context->device->operations->release(array->context->device, array->address);
    }
    for (size_t i = 0; i < REMEMBERED_STREAMS; i++) kjit_stream_free(array->streams[i]);
    kjit_close(array->context);
    free(array);
}
