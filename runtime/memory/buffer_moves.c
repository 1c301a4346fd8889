// Fills and copies of a buffer's bytes.
#include "base/error.h"
#include "runtime/memory/buffer.h"
#include "runtime/streams/capture.h"

#include <stdlib.h>

#include <string.h>

static kjit_status check_range(const kjit_buffer *buffer, size_t offset, size_t bytes) {
    if (!buffer) return FAIL(KJIT_ERROR_ARGUMENT, "the buffer is NULL");
    if (offset <= buffer->info.bytes && bytes <= buffer->info.bytes - offset) return KJIT_OK;
    return FAIL(KJIT_ERROR_ARGUMENT, "%zu bytes at offset %zu leave the buffer, which has %zu", bytes, offset,
                buffer->info.bytes);
}

// Between a GPU and the CPU device, it is the GPU that moves the bytes.
static Device *mover_of(const Step *move, const kjit_stream *stream) {
    Device *first = move->buffers[0]->info.context->device,
           *second = move->buffers[1] ? move->buffers[1]->info.context->device : first;
    if (first->info.kind != second->info.kind) return first->info.kind == KJIT_DEVICE_GPU ? first : second;
    return stream && stream->context->device->memory_owner == second->memory_owner ? second : first;
}

static kjit_status graph_add_move(kjit_graph *graph, const Step *move) {
    Step *step = malloc(sizeof *step);
    if (!step) return FAIL_NO_MEMORY();
    *step = *move;
    for (size_t i = 0; i < COUNT_OF(step->buffers); i++)
        if (step->buffers[i]) retain(&step->buffers[i]->references);
    graph_append(graph, step, false);
    return KJIT_OK;
}

static kjit_status make_move(const Step *move, kjit_stream *stream, bool blocks) {
    Device *device = mover_of(move, stream);
    TRY(stream_check(stream, device));
    for (size_t i = 0; i < COUNT_OF(move->buffers) && move->buffers[i]; i++) {
        kjit_buffer *buffer = move->buffers[i];
        Device *own = buffer->info.context->device;
        bool is_elsewhere = own->memory_owner != device->memory_owner;
        if (is_elsewhere && !blocks && !stream)
            return FAIL(KJIT_ERROR_ARGUMENT,
                        "a copy between two devices is blocking, or on a stream other than the default one");
        if (blocks) TRY(buffer_settle(buffer));
        if (blocks && is_elsewhere) TRY(own->operations->stream_wait(own, OWN_STREAM));
        if (stream) buffer_note_stream(buffer, stream);
    }
    if (stream_capture(stream)) TRY(graph_add_move(stream_capture(stream), move));
    if (stream_capture(stream) && !device_captures(device)) return KJIT_OK;
    void *handle = blocks ? OWN_STREAM : stream_handle(stream);
    TRY(move->buffers[1] ? device->operations->transfer(device, &move->transfer, handle)
                         : device->operations->fill(device, &move->fill, handle));
    return blocks ? device->operations->stream_wait(device, OWN_STREAM) : KJIT_OK;
}

static kjit_status fill(kjit_stream *stream, bool blocks, kjit_buffer *buffer, size_t offset, size_t bytes,
                        const void *pattern, size_t size) {
    TRY(check_range(buffer, offset, bytes));
    Step move = {.buffers = {buffer}, .fill = {.address = buffer->address + offset, .pattern_bytes = size}};
    if (!pattern || !size || size > sizeof move.fill.pattern || size & (size - 1))
        return FAIL(KJIT_ERROR_ARGUMENT, "a pattern has 1, 2, 4, 8 or 16 bytes, not %zu", pattern ? size : 0);
    if ((offset | bytes) % size || move.fill.address % (size < 4 ? size : 4))
        return FAIL(KJIT_ERROR_ARGUMENT, "%zu bytes at offset %zu are not whole, aligned patterns of %zu", bytes,
                    offset, size);
    memcpy(move.fill.pattern, pattern, size);
    move.fill.count = bytes / size;
    return bytes ? make_move(&move, stream, blocks) : KJIT_OK;
}

static kjit_status copy(kjit_stream *stream, bool blocks, kjit_buffer *to, size_t to_offset, kjit_buffer *from,
                        size_t from_offset, size_t bytes) {
    TRY(check_range(to, to_offset, bytes));
    TRY(check_range(from, from_offset, bytes));
    Step move = {
        .buffers = {to, from},
        .transfer = {.to = to->address + to_offset, .from = from->address + from_offset, .width = bytes, .height = 1}};
    if (move.transfer.to - move.transfer.from < bytes || move.transfer.from - move.transfer.to < bytes)
        return FAIL(KJIT_ERROR_ARGUMENT, "the source and the destination of a copy overlap");
    return bytes ? make_move(&move, stream, blocks) : KJIT_OK;
}

kjit_status kjit_buffer_fill(kjit_buffer *buffer, size_t offset, size_t bytes, const void *pattern,
                             size_t pattern_bytes) {
    return fill(NULL, true, buffer, offset, bytes, pattern, pattern_bytes);
}

kjit_status kjit_buffer_fill_on(kjit_stream *stream, kjit_buffer *buffer, size_t offset, size_t bytes,
                                const void *pattern, size_t pattern_bytes) {
    return fill(stream, false, buffer, offset, bytes, pattern, pattern_bytes);
}

kjit_status kjit_buffer_copy(kjit_buffer *to, size_t to_offset, kjit_buffer *from, size_t from_offset, size_t bytes) {
    return copy(NULL, true, to, to_offset, from, from_offset, bytes);
}

kjit_status kjit_buffer_copy_on(kjit_stream *stream, kjit_buffer *to, size_t to_offset, kjit_buffer *from,
                                size_t from_offset, size_t bytes) {
    return copy(stream, false, to, to_offset, from, from_offset, bytes);
}

static kjit_status prepare_for_host(kjit_buffer *buffer, size_t offset, size_t bytes, const void *host) {
    TRY(check_range(buffer, offset, bytes));
    return bytes && !host ? FAIL(KJIT_ERROR_ARGUMENT, "the host memory of a copy is NULL") : buffer_settle(buffer);
}

kjit_status kjit_buffer_read(kjit_buffer *buffer, size_t offset, size_t bytes, void *host) {
    TRY(prepare_for_host(buffer, offset, bytes, host));
    return bytes ? device_read(buffer->info.context->device, host, buffer->address + offset, bytes) : KJIT_OK;
}

kjit_status kjit_buffer_write(kjit_buffer *buffer, size_t offset, size_t bytes, const void *host) {
    TRY(prepare_for_host(buffer, offset, bytes, host));
    return bytes ? device_write(buffer->info.context->device, buffer->address + offset, host, bytes) : KJIT_OK;
}
