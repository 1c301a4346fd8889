#include "runtime/streams/capture.h"

#include "base/error.h"

uint64_t graph_serial(const kjit_graph *graph) { return graph ? graph->serial : 0; }

void graph_append(kjit_graph *graph, Step *step, bool may_wait) {
    pthread_mutex_lock(&graph->lock);
    *graph->end = step, graph->end = &step->next;
    graph->may_wait |= may_wait;
    pthread_mutex_unlock(&graph->lock);
}

kjit_status graph_draw_in(kjit_stream *stream, kjit_context *context, uint64_t serial) {
    if (!stream || stream->context != context)
        return FAIL(
            KJIT_ERROR_ARGUMENT,
            "only a stream of the same context, and not the default one, can wait for a stream that is being captured");
    pthread_mutex_lock(&context->lock);
    kjit_stream *member = context->streams;
    while (member && graph_serial(member->capture) != serial) member = member->next;
    bool is_free = member && (!stream->capture || stream->capture == member->capture);
    if (is_free) stream->capture = member->capture;
    pthread_mutex_unlock(&context->lock);
    return is_free ? KJIT_OK
                   : FAIL(KJIT_ERROR_ARGUMENT,
                          "the event was recorded in a capture that has ended, or in another than the stream's");
}
