// A GPU's streams and graphs.
#include "base/error.h"
#include "runtime/device/cuda/gpu.h"

static kjit_status gpu_stream_new(Device *device, void **stream) {
    return ON_GPU(device, "creating a stream", cu.StreamCreate(stream, STREAM_NON_BLOCKING));
}

static bool gpu_stream_is_captured(Device *device, void *stream) {
    return IN_CONTEXT(device, is_being_captured(stream) ? REFUSED_CAPTURED_STREAM : CUDA_OK) == REFUSED_CAPTURED_STREAM;
}

static void gpu_stream_free(Device *device, void *stream) { IN_CONTEXT(device, cu.StreamDestroy(stream)); }

// The launches of an aside may make the driver allocate, so they too are made in the relaxed mode.
static bool gpu_aside_begin(Device *device, void *stream, int *saved) {
    *saved = CAPTURE_MODE_RELAXED;
    return !IN_CONTEXT(device, use_uncaptured_stream(gpu_of(device), &stream)) &&
           !cu.ThreadExchangeStreamCaptureMode(saved);
}

static void gpu_aside_end(Device *device, int saved) { (void)device, cu.ThreadExchangeStreamCaptureMode(&saved); }

// The relaxed mode leaves other threads, and other libraries, free to allocate meanwhile.
static int begin_capture(const Gpu *gpu, void *stream) {
    int result = use_uncaptured_stream(gpu, &stream);
    return result ? result : cu.StreamBeginCapture(stream, CAPTURE_MODE_RELAXED);
}

static kjit_status gpu_capture_begin(Device *device, void *stream) {
    return ON_GPU(device, "beginning a capture", begin_capture(gpu_of(device), stream));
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

static int launch_graph(const Gpu *gpu, void *graph, void *stream) {
    int result = use_uncaptured_stream(gpu, &stream);
    return result ? result : cu.GraphLaunch(graph, stream);
}

static kjit_status gpu_graph_launch(Device *device, void *graph, void *stream) {
    return ON_GPU(device, "launching a graph", launch_graph(gpu_of(device), graph, stream));
}

static void gpu_graph_free(Device *device, void *graph) { IN_CONTEXT(device, cu.GraphExecDestroy(graph)); }

void gpu_add_streams(DeviceOperations *operations) {
    operations->stream_new = gpu_stream_new;
    operations->stream_is_captured = gpu_stream_is_captured;
    operations->stream_free = gpu_stream_free;
    operations->aside_begin = gpu_aside_begin;
    operations->aside_end = gpu_aside_end;
    operations->capture_begin = gpu_capture_begin;
    operations->capture_end = gpu_capture_end;
    operations->graph_launch = gpu_graph_launch;
    operations->graph_free = gpu_graph_free;
}
