// Waits that leave every capture intact.
//
// The program may be capturing a stream that kjit has never seen, and the driver cannot be asked. cuCtxSynchronize
// would ruin any such capture, and work on the default stream would ruin that of a blocking stream, so kjit's own work
// uses neither.
#include "base/error.h"
#include "runtime/device/cuda/gpu.h"

bool is_being_captured(void *stream) {
    int status = 0;
    return !is_default_stream(stream) && cu.StreamIsCapturing(stream, &status) == CUDA_OK && status;
}

// Before the driver frees pinned memory, it waits for all the work that has been queued in the context, and it leaves
// captures alone. The anchor keeps its page from going back to the system, so this takes a few microseconds. Other
// threads cannot launch meanwhile, so whatever can be waited for by other means should be, first.
static int drain(void) {
    uint64_t token;
    int result = cu.MemHostAlloc(&token, 1, 0);
    return result ? result : cu.MemFreeHost(token);
}

// The own stream is a blocking one, so it follows the default stream by itself, except in a green context.
static int follow_default_stream(const Gpu *gpu) {
    void *event;
    if (!gpu->is_green) return CUDA_OK;
    if (check_default_stream(NULL)) return drain();
    int result = cu.EventCreate(&event, EVENT_UNTIMED);
    if (result) return result;
    result = cu.EventRecord(event, NULL);
    if (!result) result = cu.StreamWaitEvent(gpu->own_stream, event, 0);
    cu.EventDestroy(event);
    return result;
}

int use_stream(const Gpu *gpu, void **stream) {
    if (*stream != OWN_STREAM) return check_default_stream(*stream);
    *stream = gpu->own_stream;
    return follow_default_stream(gpu);
}

int use_uncaptured_stream(const Gpu *gpu, void **stream) {
    int result = use_stream(gpu, stream);
    return !result && is_being_captured(*stream) ? REFUSED_CAPTURED_STREAM : result;
}

// An empty stream counts as idle whatever the default stream has to do, but an event on it does not.
int wait_for_own_stream(const Gpu *gpu) {
    void *event;
    int result = follow_default_stream(gpu);
    if (!result) result = cu.EventCreate(&event, EVENT_UNTIMED | gpu->event_flags);
    if (result) return result;
    result = cu.EventRecord(event, gpu->own_stream);
    if (!result) result = cu.EventSynchronize(event);
    cu.EventDestroy(event);
    return result;
}

static int wait_for_stream(const Gpu *gpu, void *stream) {
    if (stream == OWN_STREAM) return wait_for_own_stream(gpu);
    int result = use_uncaptured_stream(gpu, &stream);
    return result ? result : cu.StreamSynchronize(stream);
}

static kjit_status gpu_stream_wait(Device *device, void *stream) {
    return ON_GPU(device, "waiting for a stream", wait_for_stream(gpu_of(device), stream));
}

static int wait_for_everything(const Gpu *gpu) {
    int result = wait_for_own_stream(gpu);
    return result ? result : drain();
}

static kjit_status gpu_synchronize(Device *device) {
    if (cuda_is_forked) return cuda_refuse_fork();
    unsigned suspects = suspects_count(&device->suspects);
    TRY(ON_GPU(device, "waiting for the GPU", wait_for_everything(gpu_of(device))));
    suspects_clear(&device->suspects, suspects);
    return KJIT_OK;
}

void gpu_add_waits(DeviceOperations *operations) {
    operations->stream_wait = gpu_stream_wait;
    operations->synchronize = gpu_synchronize;
}
