// A GPU's events. One that is recorded in a capture belongs to it, and any other use of it would ruin that capture.
#include "base/error.h"
#include "runtime/device/cuda/gpu.h"

#include <stdlib.h>

typedef struct {
    const Gpu *gpu;
    void *handle;
    atomic_bool is_recorded;
    _Atomic(uint64_t) capture; // that it was last recorded in, or zero
} Event;

static uint64_t capture_of(void *stream) {
    int status = 0;
    uint64_t id = 0;
    if (is_being_captured(stream)) cu.StreamGetCaptureInfo(stream, &status, &id, NULL, NULL, NULL);
    return status ? id + 1 : 0;
}

static int create(Event *event, Device *device, bool is_timed) {
    event->gpu = gpu_of(device);
    unsigned flags = event->gpu->event_flags | (is_timed ? 0 : EVENT_UNTIMED);
    return IN_CONTEXT(device, cu.EventCreate(&event->handle, flags));
}

static kjit_status gpu_event_new(Device *device, bool is_timed, void **event) {
    Event *made = calloc(1, sizeof *made);
    if (!made) return FAIL_NO_MEMORY();
    int result = create(made, device, is_timed);
    if (result)
        free(made);
    else
        *event = made;
    return gpu_status(device, result, "creating an event");
}

static void gpu_event_free(Device *device, void *event) {
    IN_CONTEXT(device, cu.EventDestroy(((Event *)event)->handle));
    free(event);
}

static int record(Event *event, void *stream) {
    int result = use_stream(event->gpu, &stream);
    if (!result) result = cu.EventRecord(event->handle, stream);
    if (result) return result;
    event->capture = capture_of(stream);
    event->is_recorded = true;
    return CUDA_OK;
}

static kjit_status gpu_event_record(Device *device, void *event, void *stream) {
    return ON_GPU(device, "recording an event", record(event, stream));
}

static void *gpu_stream_mark(Device *device, void *stream) {
    Event *event = calloc(1, sizeof *event);
    if (!event || create(event, device, false)) {
        free(event);
        return NULL;
    }
    if (IN_CONTEXT(device, record(event, is_default_stream(stream) ? OWN_STREAM : stream)) == CUDA_OK) return event;
    gpu_event_free(device, event);
    return NULL;
}

// The event may be of another context.
static int follow(const Gpu *gpu, const Event *event, void *stream) {
    int result = check_alive(event->gpu);
    if (result || !event->is_recorded) return result;
    uint64_t capture = capture_of(stream);
    if (capture && capture != event->capture) return REFUSED_OUTSIDE_EVENT;
    if (event->capture && is_default_stream(stream)) return REFUSED_CAPTURED_EVENT;
    result = use_stream(gpu, &stream);
    return result ? result : cu.StreamWaitEvent(stream, event->handle, 0);
}

static kjit_status gpu_event_follow(Device *device, void *event, void *stream) {
    return ON_GPU(device, "making a stream wait", follow(gpu_of(device), event, stream));
}

static int query(const Event *event, bool waits) {
    if (event->capture) return REFUSED_CAPTURED_EVENT;
    return waits ? cu.EventSynchronize(event->handle) : cu.EventQuery(event->handle);
}

static kjit_status gpu_event_query(Device *device, void *event, bool *is_reached) {
    int result = IN_CONTEXT(device, query(event, !is_reached));
    if (is_reached) *is_reached = result == CUDA_OK;
    return gpu_status(device, result == CUDA_NOT_READY ? CUDA_OK : result, "waiting for an event");
}

static int time_between(const Event *start, const Event *end, float *ms) {
    return start->capture || end->capture ? REFUSED_CAPTURED_EVENT
                                          : cu.EventElapsedTime(ms, start->handle, end->handle);
}

static kjit_status gpu_event_elapsed(Device *device, void *start, void *end, double *ms) {
    float elapsed = 0;
    int result = IN_CONTEXT(device, time_between(start, end, &elapsed));
    *ms = result ? -1 : elapsed;
    return gpu_status(device, result == CUDA_NOT_READY ? CUDA_OK : result, "timing two events");
}

void gpu_add_events(DeviceOperations *operations) {
    operations->event_new = gpu_event_new;
    operations->event_record = gpu_event_record;
    operations->event_follow = gpu_event_follow;
    operations->event_query = gpu_event_query;
    operations->event_elapsed = gpu_event_elapsed;
    operations->event_free = gpu_event_free;
    operations->stream_mark = gpu_stream_mark;
}
