// A graph's life: its capture, its launches and its end.
#include "base/error.h"
#include "runtime/launch/graph/optimiser.h"

#include <stdio.h>
#include <stdlib.h>

static void let_go(kjit_graph *graph) {
    if (!release(&graph->references)) return;
    optimiser_free(graph->optimiser);
    if (graph->handle) graph->context->device->operations->graph_free(graph->context->device, graph->handle);
    for (Step *step = graph->first, *next; step; step = next) {
        next = step->next;
        step_free(step);
    }
    kjit_stream_free(graph->origin);
    kjit_close(graph->context);
    fork_guard_stop(&graph->guard);
    free(graph);
}

void kjit_graph_free(kjit_graph *graph) {
    if (!graph) return;
    pthread_mutex_lock(&graph->context->lock);
    kjit_graph **link = &graph->context->graphs;
    while (*link && *link != graph) link = &(*link)->next;
    if (*link) *link = graph->next;
    pthread_mutex_unlock(&graph->context->lock);
    let_go(graph);
}

static kjit_status open_account(kjit_graph *graph) {
    Ledger *ledger = graph->context->ledger;
    char name[32];
    if (!ledger) return KJIT_OK;
    snprintf(name, sizeof name, "graph %u", ++ledger->graphs);
    graph->optimiser->account = account_open(ledger, name, 0);
    return graph->optimiser->account ? KJIT_OK : FAIL_NO_MEMORY();
}

static kjit_status begin(kjit_graph *graph, kjit_stream *stream) {
    Device *device = stream->context->device;
    TRY(optimiser_new(graph));
    TRY(open_account(graph));
    pthread_mutex_lock(&stream->context->lock);
    kjit_status status = device_captures(device) ? device->operations->capture_begin(device, stream->handle) : KJIT_OK;
    if (status == KJIT_OK) stream->capture = graph;
    pthread_mutex_unlock(&stream->context->lock);
    return status;
}

kjit_status kjit_capture_begin(kjit_stream *stream) {
    static _Atomic(uint64_t) serials;
    if (!stream)
        return FAIL(KJIT_ERROR_ARGUMENT, "the default stream cannot be captured; make one with kjit_stream_new");
    if (stream_capture(stream)) return FAIL(KJIT_ERROR_ARGUMENT, "the stream is being captured already");
    kjit_graph *graph = calloc(1, sizeof *graph);
    if (!graph) return FAIL_NO_MEMORY();
    graph->references = 1;
    graph->context = stream->context;
    graph->serial = ++serials;
    graph->origin = stream;
    graph->end = &graph->first;
    pthread_mutex_init(&graph->lock, NULL);
    fork_guard_start(&graph->guard, &graph->lock, HELD_BRIEFLY, NULL, NULL);
    retain(&stream->context->references);
    retain(&stream->references);
    kjit_status status = begin(graph, stream);
    if (status != KJIT_OK) kjit_graph_free(graph);
    return status;
}

kjit_status kjit_capture_end(kjit_graph **graph, kjit_stream *stream) {
    REQUIRE(graph);
    *graph = NULL;
    kjit_graph *made = stream_capture(stream);
    if (!made || made->origin != stream) return FAIL(KJIT_ERROR_ARGUMENT, "no capture was begun on this stream");
    kjit_context *context = made->context;
    Device *device = context->device;
    kjit_status status =
        device_captures(device) ? device->operations->capture_end(device, stream->handle, &made->handle) : KJIT_OK;
    if (status == KJIT_OK) status = optimiser_start(made->optimiser);
    pthread_mutex_lock(&context->lock);
    for (kjit_stream *member = context->streams; member; member = member->next)
        if (member->capture == made) member->capture = NULL;
    made->next = context->graphs;
    if (status == KJIT_OK) context->graphs = made;
    pthread_mutex_unlock(&context->lock);
    made->origin = NULL;
    kjit_stream_free(stream);
    if (status == KJIT_OK)
        *graph = made;
    else
        kjit_graph_free(made);
    return status;
}

static kjit_status launch(kjit_graph *graph, kjit_stream *stream) {
    Device *device = graph->context->device;
    if (!graph->handle) return optimiser_launch(graph->optimiser, NULL);
    if (stream && stream != graph->latest_stream) {
        for (const Step *step = graph->first; step; step = step->next) step_note_stream(step, stream);
        graph->latest_stream = stream;
    }
    TRY(optimiser_launch(graph->optimiser, stream));
    if (graph->may_wait) stream_note_waiting(stream, graph->context);
    if (!suspect_is_new(&device->suspects, &graph->noted)) return KJIT_OK;
    for (const Step *step = graph->first; step; step = step->next)
        if (step->kernel && suspect_is_new(&device->suspects, &step->kernel->noted))
            suspects_add(&device->suspects, step->kernel->info.name);
    return KJIT_OK;
}

kjit_status kjit_graph_launch(kjit_graph *graph, kjit_stream *stream) {
    REQUIRE(graph);
    TRY(stream_check(stream, graph->context->device));
    if (stream_capture(stream))
        return FAIL(KJIT_ERROR_ARGUMENT, "a graph cannot be launched on a stream that is being captured");
    if (cuda_is_forked && graph->handle) return cuda_refuse_fork();
    graph_lock(graph);
    kjit_status status = launch(graph, stream);
    if (status == KJIT_OK && graph->optimiser->account) graph_report_outcome(graph->optimiser);
    graph_unlock(graph);
    return status;
}

// The newest that is older than `serial`, with a reference. The lock is not held meanwhile, so graphs may come and go.
static kjit_graph *graph_before(kjit_context *context, uint64_t serial) {
    kjit_graph *found = NULL;
    pthread_mutex_lock(&context->lock);
    for (kjit_graph *graph = context->graphs; graph; graph = graph->next)
        if (graph->serial < serial && graph->serial > graph_serial(found)) found = graph;
    if (found) retain(&found->references);
    pthread_mutex_unlock(&context->lock);
    return found;
}

kjit_status kjit_wait_for_variants(kjit_context *context) {
    REQUIRE(context);
    background_wait(context->background);
    uint64_t serial = UINT64_MAX;
    for (kjit_graph *graph; (graph = graph_before(context, serial));) {
        serial = graph->serial;
        graph_lock(graph);
        if (!cuda_is_forked || !graph->handle) optimiser_prepare(graph->optimiser);
        graph_unlock(graph);
        let_go(graph);
    }
    return KJIT_OK;
}
