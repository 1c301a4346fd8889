// A GPU's streams.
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

void gpu_add_streams(DeviceOperations *operations) {
    operations->stream_new = gpu_stream_new;
    operations->stream_is_captured = gpu_stream_is_captured;
    operations->stream_free = gpu_stream_free;
    operations->aside_begin = gpu_aside_begin;
    operations->aside_end = gpu_aside_end;
}
