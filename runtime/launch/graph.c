#include "runtime/launch/graph.h"

#include "base/error.h"
#include "runtime/launch/module.h"
#include "runtime/memory/array.h"

#include <stdlib.h>
#include <string.h>

static kjit_array *array_in(const kjit_arg *arg) { return arg->kind == KJIT_ARG_ARRAY ? arg->as.array : NULL; }

kjit_status graph_add_launch(kjit_graph *graph, kjit_kernel *kernel, const kjit_config *config, const kjit_arg *args,
                             size_t count) {
    size_t struct_bytes = 0;
    for (size_t i = 0; i < count; i++) struct_bytes += args[i].kind == KJIT_ARG_STRUCT ? args[i].size : 0;
    Step *step = calloc(1, sizeof *step + count * sizeof *args + struct_bytes);
    if (!step) return FAIL_NO_MEMORY();
    OPTIONS_READ(&step->config, config, kjit_config);
    step->config.size = sizeof step->config, step->config.stream = NULL;
    step->kernel = kernel, step->count = count;
    retain(&kernel->module->references);
    char *room = (char *)(step->args + count);
    for (size_t i = 0; i < count; i++) {
        step->args[i] = args[i];
        if (array_in(&args[i])) retain(&args[i].as.array->references);
        if (args[i].kind == KJIT_ARG_STRUCT)
            step->args[i].as.pointer = memcpy(room, (const void *)args[i].as.pointer, args[i].size),
            room += args[i].size;
    }
    graph_append(graph, step, kernel->signature->may_wait);
    return KJIT_OK;
}

void kjit_graph_free(kjit_graph *graph) {
    if (!graph) return;
    if (graph->handle) graph->context->device->operations->graph_free(graph->context->device, graph->handle);
    for (Step *step = graph->first, *next; step; step = next) {
        next = step->next;
        for (size_t i = 0; i < step->count; i++) kjit_array_free(array_in(&step->args[i]));
        for (size_t i = 0; i < COUNT_OF(step->buffers); i++) kjit_buffer_free(step->buffers[i]);
        kjit_kernel_free(step->kernel);
        free(step);
    }
    kjit_stream_free(graph->origin);
    kjit_close(graph->context);
    fork_guard_stop(&graph->guard);
    free(graph);
}

kjit_status kjit_capture_begin(kjit_stream *stream) {
    static _Atomic(uint64_t) serials;
    if (!stream)
        return FAIL(KJIT_ERROR_ARGUMENT, "the default stream cannot be captured; make one with kjit_stream_new");
    if (stream_capture(stream)) return FAIL(KJIT_ERROR_ARGUMENT, "the stream is being captured already");
    Device *device = stream->context->device;
    kjit_graph *graph = calloc(1, sizeof *graph);
    if (!graph) return FAIL_NO_MEMORY();
    graph->context = stream->context, graph->serial = ++serials, graph->origin = stream, graph->end = &graph->first;
    pthread_mutex_init(&graph->lock, NULL);
    fork_guard_start(&graph->guard, &graph->lock, HELD_BRIEFLY, NULL, NULL);
    retain(&stream->context->references), retain(&stream->references);
    pthread_mutex_lock(&stream->context->lock);
    kjit_status status = device_captures(device) ? device->operations->capture_begin(device, stream->handle) : KJIT_OK;
    if (status == KJIT_OK) stream->capture = graph;
    pthread_mutex_unlock(&stream->context->lock);
    if (status != KJIT_OK) kjit_graph_free(graph);
    return status;
}

kjit_status kjit_capture_end(kjit_graph **graph, kjit_stream *stream) {
    REQUIRE(graph);
    *graph = NULL;
    kjit_graph *made = stream_capture(stream);
    if (!made || made->origin != stream) return FAIL(KJIT_ERROR_ARGUMENT, "no capture was begun on this stream");
    Device *device = stream->context->device;
    kjit_status status =
        device_captures(device) ? device->operations->capture_end(device, stream->handle, &made->handle) : KJIT_OK;
    pthread_mutex_lock(&made->context->lock);
    for (kjit_stream *member = made->context->streams; member; member = member->next)
        if (member->capture == made) member->capture = NULL;
    pthread_mutex_unlock(&made->context->lock);
    made->origin = NULL;
    kjit_stream_free(stream);
    if (status == KJIT_OK)
        *graph = made;
    else
        kjit_graph_free(made);
    return status;
}

static kjit_status replay(const kjit_graph *graph) {
    Device *device = graph->context->device;
    for (const Step *step = graph->first; step; step = step->next)
        TRY(step->kernel       ? kjit_launch(step->kernel, &step->config, step->args, step->count)
            : step->buffers[1] ? device->operations->transfer(device, &step->transfer, NULL)
                               : device->operations->fill(device, &step->fill, NULL));
    return KJIT_OK;
}

static void note_stream(const kjit_graph *graph, kjit_stream *stream) {
    for (const Step *step = graph->first; step; step = step->next) {
        for (size_t i = 0; i < step->count; i++)
            if (array_in(&step->args[i])) buffer_note_stream(step->args[i].as.array->info.buffer, stream);
        for (size_t i = 0; i < COUNT_OF(step->buffers); i++)
            if (step->buffers[i]) buffer_note_stream(step->buffers[i], stream);
    }
}

kjit_status kjit_graph_launch(kjit_graph *graph, kjit_stream *stream) {
    REQUIRE(graph);
    Device *device = graph->context->device;
    TRY(stream_check(stream, device));
    if (stream_capture(stream))
        return FAIL(KJIT_ERROR_ARGUMENT, "a graph cannot be launched on a stream that is being captured");
    if (!graph->handle) return replay(graph);
    if (stream && stream != atomic_load_explicit(&graph->latest_stream, memory_order_acquire))
        note_stream(graph, stream), graph->latest_stream = stream;
    TRY(device->operations->graph_launch(device, graph->handle, stream ? stream->handle : NULL));
    if (graph->may_wait) stream_note_waiting(stream, graph->context);
    if (!suspect_is_new(&device->suspects, &graph->noted)) return KJIT_OK;
    for (const Step *step = graph->first; step; step = step->next)
        if (step->kernel && suspect_is_new(&device->suspects, &step->kernel->noted))
            suspects_add(&device->suspects, step->kernel->info.name);
    return KJIT_OK;
}
