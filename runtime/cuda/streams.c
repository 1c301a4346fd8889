// A GPU's streams, events and graphs.
#include "base/error.h"
#include "runtime/cuda/gpu.h"

static kjit_status gpu_stream_new(Device *device, void **stream) {
    return ON_GPU(device, "creating a stream", cu.StreamCreate(stream, STREAM_NON_BLOCKING));
}

static kjit_status gpu_stream_wait(Device *device, void *stream) {
    return ON_GPU(device, "waiting for a stream", cu.StreamSynchronize(stream));
}

static int state_of(void *stream) {
    int is_capturing = 0;
    if (cu.StreamIsCapturing(stream, &is_capturing) || is_capturing) return STREAM_CAPTURING;
    return cu.StreamQuery(stream) == CUDA_NOT_READY ? STREAM_BUSY : STREAM_IDLE;
}

static StreamState gpu_stream_state(Device *device, void *stream) {
    return (StreamState)IN_CONTEXT(device, state_of(stream));
}

static void gpu_stream_free(Device *device, void *stream) { IN_CONTEXT(device, cu.StreamDestroy(stream)); }

static kjit_status gpu_event_new(Device *device, bool is_timed, void **event) {
    return ON_GPU(device, "creating an event", cu.EventCreate(event, is_timed ? 0 : EVENT_UNTIMED));
}

static kjit_status gpu_event_record(Device *device, void *event, void *stream) {
    return ON_GPU(device, "recording an event", cu.EventRecord(event, stream));
}

static kjit_status gpu_event_follow(Device *device, void *event, void *stream) {
    return ON_GPU(device, "making a stream wait", cu.StreamWaitEvent(stream, event, 0));
}

static kjit_status gpu_event_query(Device *device, void *event, bool *is_reached) {
    int result = IN_CONTEXT(device, (is_reached ? cu.EventQuery : cu.EventSynchronize)(event));
    if (is_reached) *is_reached = result == CUDA_OK;
    return gpu_status(device, result == CUDA_NOT_READY ? CUDA_OK : result, "waiting for an event");
}

static kjit_status gpu_event_elapsed(Device *device, void *start, void *end, double *ms) {
    float elapsed = 0;
    int result = IN_CONTEXT(device, cu.EventElapsedTime(&elapsed, start, end));
    *ms = result ? -1 : elapsed;
    return gpu_status(device, result == CUDA_NOT_READY ? CUDA_OK : result, "timing two events");
}

static void gpu_event_free(Device *device, void *event) { IN_CONTEXT(device, cu.EventDestroy(event)); }

// Asking of the default stream fails while any stream that it would wait for is being captured. Other captures cannot
// be seen, and the relaxed mode keeps them safe.
static bool gpu_aside_begin(Device *device, void *stream, int *saved) {
    int own = 0, default_one = 0;
    void *previous = enter(device);
    int result = cu.StreamIsCapturing(NULL, &default_one);
    if (!result && stream) result = cu.StreamIsCapturing(stream, &own);
    *saved = CAPTURE_MODE_RELAXED;
    return !leave(device, previous, result) && !own && !default_one && !cu.ThreadExchangeStreamCaptureMode(saved);
}

static void gpu_aside_end(Device *device, int saved) { (void)device, cu.ThreadExchangeStreamCaptureMode(&saved); }

// The relaxed mode leaves other threads, and other libraries, free to allocate meanwhile.
static kjit_status gpu_capture_begin(Device *device, void *stream) {
    return ON_GPU(device, "beginning a capture", cu.StreamBeginCapture(stream, CAPTURE_MODE_RELAXED));
}

static int instantiate(void *stream, void **runnable) {
    void *graph = NULL;
    int result = cu.StreamEndCapture(stream, &graph);
    if (!result) result = cu.GraphInstantiate(runnable, graph, NULL, NULL, 0);
    if (graph) cu.GraphDestroy(graph);
    return result;
}

static kjit_status gpu_capture_end(Device *device, void *stream, void **graph) {
    return ON_GPU(device, "ending a capture", instantiate(stream, graph));
}

static kjit_status gpu_graph_launch(Device *device, void *graph, void *stream) {
    return ON_GPU(device, "launching a graph", cu.GraphLaunch(graph, stream));
}

static void gpu_graph_free(Device *device, void *graph) { IN_CONTEXT(device, cu.GraphExecDestroy(graph)); }

void gpu_add_streams(DeviceOperations *operations) {
    operations->stream_new = gpu_stream_new;
    operations->stream_wait = gpu_stream_wait;
    operations->stream_state = gpu_stream_state;
    operations->stream_free = gpu_stream_free;
    operations->event_new = gpu_event_new;
    operations->event_record = gpu_event_record;
    operations->event_follow = gpu_event_follow;
    operations->event_query = gpu_event_query;
    operations->event_elapsed = gpu_event_elapsed;
    operations->event_free = gpu_event_free;
    operations->aside_begin = gpu_aside_begin;
    operations->aside_end = gpu_aside_end;
    operations->capture_begin = gpu_capture_begin;
    operations->capture_end = gpu_capture_end;
    operations->graph_launch = gpu_graph_launch;
    operations->graph_free = gpu_graph_free;
}
