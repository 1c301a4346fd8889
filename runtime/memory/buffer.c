// The life of a buffer: allocated or wrapped, used on streams, and released once that work is done.
#include "runtime/memory/buffer.h"

#include "base/error.h"
#include "runtime/memory/memory_pool.h"
#include "runtime/streams/waits.h"

#include <stdio.h>
#include <stdlib.h>

enum { LEAST_ALIGNMENT = 256 };

static const char *const kind_names[] = {"plain host", "device", "managed", "pinned host"};

ON_EVERY_LAUNCH void buffer_note_stream(kjit_buffer *buffer, kjit_stream *stream) {
    // An adopted stream may be gone by the time that the buffer would wait for it.
    for (size_t i = 0; i < REMEMBERED_STREAMS && !stream->is_adopted; i++) {
        kjit_stream *known = atomic_load_explicit(&buffer->streams[i], memory_order_acquire);
        if (!known && atomic_compare_exchange_strong(&buffer->streams[i], &known, stream)) {
            retain(&stream->references);
            return;
        }
        if (known == stream) return;
    }
    atomic_store_explicit(&buffer->used_anywhere, true, memory_order_release);
}

kjit_status buffer_settle(kjit_buffer *buffer) {
    if (buffer->used_anywhere) return context_settle(buffer->info.context);
    for (size_t i = 0; i < REMEMBERED_STREAMS && buffer->streams[i]; i++) TRY(stream_settle(buffer->streams[i]));
    return KJIT_OK;
}

kjit_status buffer_hand_out(kjit_buffer *buffer) {
    Device *device = buffer->info.context->device;
    TRY(buffer_settle(buffer));
    buffer->used_anywhere = true;
    return device->operations->stream_wait(device, OWN_STREAM);
}

static kjit_status check_kind_and_size(kjit_memory_kind kind, size_t bytes) {
    if ((unsigned)kind > KJIT_MEMORY_PINNED) return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_memory_kind", kind);
    return bytes <= PTRDIFF_MAX
               ? KJIT_OK
               : FAIL(KJIT_ERROR_ARGUMENT, "a buffer of %zu bytes is too large; is the size negative?", bytes);
}

static kjit_status check_options(const kjit_buffer_options *options, const Device *device) {
    if (options->alignment & (options->alignment - 1) || options->alignment > INT32_MAX)
        return FAIL(KJIT_ERROR_ARGUMENT, "an alignment must be a power of two below 2^31, not %zu", options->alignment);
    if (options->kind == KJIT_MEMORY_MANAGED && !device->info.managed_memory)
        return FAIL(KJIT_ERROR_UNAVAILABLE, "%s has no managed memory", device->info.name);
    if (!options->is_stream_ordered)
        return options->stream ? FAIL(KJIT_ERROR_ARGUMENT, "a stream is given, but is_stream_ordered is not set")
                               : KJIT_OK;
    if (options->kind != KJIT_MEMORY_DEVICE)
        return FAIL(KJIT_ERROR_ARGUMENT, "stream-ordered memory is device memory, not %s", kind_names[options->kind]);
    if (options->pool && options->pool->context->device->memory_owner != device->memory_owner)
        return FAIL(KJIT_ERROR_ARGUMENT, "the pool is on another device");
    if (stream_capture(options->stream))
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "memory cannot be allocated on a stream that is being captured; allocate it before");
    TRY(stream_check(options->stream, device));
    return require_pools(&device->info);
}

static kjit_buffer *blank_buffer(kjit_context *context, size_t bytes, kjit_memory_kind kind) {
    // A launch from Python makes one for each array, and glibc's calloc passes over the thread's cache.
    kjit_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer) return NULL;
    *buffer = (kjit_buffer){.references = 1, .info = {bytes, kind, context}};
    retain(&context->references);
    return buffer;
}

static kjit_status allocate(kjit_buffer *buffer, size_t bytes) {
    Device *device = buffer->info.context->device;
    kjit_status status = device->operations->allocate(device, bytes, &buffer->placement, &buffer->allocation);
    return status == KJIT_ERROR_MEMORY && deferred_retry() ? allocate(buffer, bytes) : status;
}

kjit_status kjit_buffer_new(kjit_buffer **buffer, kjit_context *context, size_t bytes,
                            const kjit_buffer_options *options) {
    REQUIRE(buffer);
    *buffer = NULL;
    REQUIRE(context);
    TRY(context_require_device(context));
    Device *device = context->device;
    kjit_buffer_options chosen;
    TRY(OPTIONS_READ(&chosen, options, kjit_buffer_options));
    TRY(check_kind_and_size(chosen.kind, bytes));
    if (!chosen.kind) chosen.kind = KJIT_MEMORY_DEVICE;
    chosen.is_stream_ordered |= chosen.pool != NULL;
    TRY(check_options(&chosen, device));
    kjit_buffer *made = blank_buffer(context, bytes, chosen.kind);
    if (!made) return FAIL_NO_MEMORY();
    made->placement = (Placement){chosen.kind, chosen.is_stream_ordered, chosen.pool ? chosen.pool->handle : NULL,
                                  stream_handle(chosen.stream)};
    if (chosen.pool) retain(&(made->pool = chosen.pool)->references);
    size_t slack = chosen.alignment > LEAST_ALIGNMENT ? chosen.alignment - 1 : 0;
    kjit_status status = bytes ? allocate(made, bytes + slack) : KJIT_OK;
    if (status != KJIT_OK) {
        made->allocation = made->info.bytes = 0;
        kjit_buffer_free(made);
        return status;
    }
    made->address = (made->allocation + slack) & ~(uint64_t)slack;
    if (chosen.stream) buffer_note_stream(made, chosen.stream);
    *buffer = made;
    return KJIT_OK;
}

static kjit_status wrap_a_copy(kjit_buffer **buffer, kjit_context *context, uint64_t address, size_t bytes,
                               const kjit_wrap_options *options) {
    TRY(kjit_buffer_new(buffer, context, bytes,
                        &(kjit_buffer_options){.size = sizeof(kjit_buffer_options), .kind = options->kind}));
    kjit_status status = context_settle(context);
    if (status == KJIT_OK) status = device_copy(context->device, (*buffer)->address, address, bytes);
    if (status != KJIT_OK) kjit_buffer_free(*buffer), *buffer = NULL;
    if (status == KJIT_OK && options->release) options->release(options->owner);
    return status;
}

static kjit_status wrap_in(kjit_buffer **buffer, kjit_context *context, uint64_t address, size_t bytes,
                           const kjit_wrap_options *options) {
    TRY(context_require_device(context));
    Device *device = context->device;
    kjit_memory_kind kind = options->kind || bytes ? options->kind : KJIT_MEMORY_DEVICE;
    uint64_t device_address = address;
    if (bytes) TRY(device->operations->borrow(device, &device_address, bytes, &kind));
    bool fits = kind && (!options->kind || kind == options->kind);
    *buffer = fits ? blank_buffer(context, bytes, kind) : NULL;
    if (!*buffer && bytes) device->operations->disown(device, device_address, bytes);
    if (!fits && options->copies) return wrap_a_copy(buffer, context, address, bytes, options);
    if (!fits)
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "the pointer is to %s memory, not to %s memory; set `copies` to have it copied", kind_names[kind],
                    kind_names[options->kind ? options->kind : KJIT_MEMORY_DEVICE]);
    if (!*buffer) return FAIL_NO_MEMORY();
    (*buffer)->address = device_address;
    (*buffer)->host_shift = address - device_address;
    (*buffer)->release = options->release, (*buffer)->owner = options->owner;
    // Its owner may have work on it in any stream.
    (*buffer)->is_borrowed = (*buffer)->used_anywhere = true;
    return KJIT_OK;
}

kjit_status kjit_buffer_wrap(kjit_buffer **buffer, kjit_context *context, void *pointer, size_t bytes,
                             const kjit_wrap_options *options) {
    REQUIRE(buffer);
    *buffer = NULL;
    if (bytes || !context) REQUIRE(pointer);
    kjit_wrap_options chosen;
    TRY(OPTIONS_READ(&chosen, options, kjit_wrap_options));
    TRY(check_kind_and_size(chosen.kind, bytes));
    if (context) return wrap_in(buffer, context, (uintptr_t)pointer, bytes, &chosen);
    int ordinal;
    char name[16];
    TRY(cuda_owner_of((uintptr_t)pointer, &ordinal));
    snprintf(name, sizeof name, "gpu:%d", ordinal);
    TRY(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = name}));
    kjit_status status = wrap_in(buffer, context, (uintptr_t)pointer, bytes, &chosen);
    kjit_close(context);
    return status;
}

kjit_status buffer_on_trust(kjit_buffer **buffer, kjit_context *context, uint64_t address, size_t bytes) {
    *buffer = blank_buffer(context, bytes, KJIT_MEMORY_DEVICE);
    if (!*buffer) return FAIL_NO_MEMORY();
    (*buffer)->address = address;
    (*buffer)->used_anywhere = true;
    return KJIT_OK;
}

const kjit_buffer_info *kjit_buffer_describe(const kjit_buffer *buffer) { return buffer ? &buffer->info : NULL; }

void *kjit_buffer_data(kjit_buffer *buffer) {
    if (!buffer) return NULL;
    buffer->used_anywhere = true;
    return buffer_pointer(buffer, buffer->address);
}

static void destroy(kjit_buffer *buffer, void *stream) {
    Device *device = buffer->info.context->device;
    buffer->placement.stream = stream;
    if (buffer->allocation) device->operations->release(device, buffer->allocation, &buffer->placement);
    if (buffer->is_borrowed && buffer->info.bytes)
        device->operations->disown(device, buffer->address, buffer->info.bytes);
    if (buffer->release) buffer->release(buffer->owner);
    for (size_t i = 0; i < REMEMBERED_STREAMS; i++) kjit_stream_free(buffer->streams[i]);
    kjit_pool_free(buffer->pool);
    kjit_close(buffer->info.context);
    free(buffer);
}

static bool has_captured_stream(kjit_buffer *buffer) {
    for (size_t i = 0; i < REMEMBERED_STREAMS && buffer->streams[i]; i++)
        if (stream_is_captured(buffer->streams[i])) return true;
    return buffer->used_anywhere && any_stream_is_captured(buffer->info.context);
}

// A fault ends the queued work, and so does the end of the context. After any other failure it may still be running.
bool buffer_finish_work(kjit_buffer *buffer) {
    if (has_captured_stream(buffer)) return false;
    kjit_status status = buffer_settle(buffer);
    return status == KJIT_OK || status == KJIT_ERROR_FAULT || status == KJIT_ERROR_UNAVAILABLE;
}

static bool try_free(void *object) {
    kjit_buffer *buffer = object;
    if (buffer->info.bytes && !buffer->is_kept_by_owner && !buffer_finish_work(buffer)) return false;
    destroy(buffer, OWN_STREAM);
    return true;
}

// Returns whether the stream now waits for all the work that kjit has queued on the buffer.
static bool follows_its_work(kjit_stream *stream, kjit_buffer *buffer) {
    kjit_context *context = buffer->info.context;
    void *waiter = stream_handle(stream);
    if (buffer->streams[REMEMBERED_STREAMS - 1] || stream_check(stream, context->device) != KJIT_OK) return false;
    if (stream && stream_is_captured(stream)) return false;
    for (size_t i = 0; i < REMEMBERED_STREAMS && buffer->streams[i]; i++)
        if (buffer->streams[i] != stream && !stream_lead(buffer->streams[i], context, waiter)) return false;
    return stream_lead(NULL, context, waiter);
}

void kjit_buffer_free(kjit_buffer *buffer) {
    if (buffer && release(&buffer->references)) free_or_defer(&buffer->deferred, try_free, buffer);
}

void kjit_buffer_free_on(kjit_stream *stream, kjit_buffer *buffer) {
    if (!buffer || !release(&buffer->references)) return;
    if (buffer->placement.is_ordered && follows_its_work(stream, buffer))
        destroy(buffer, stream_handle(stream));
    else
        free_or_defer(&buffer->deferred, try_free, buffer);
}
