// kjit's place in a CUDA context, which its owner may reset or destroy at any time.
#include "runtime/device/cuda/gpu.h"

// An older driver does not number its contexts, but it never gives two allocations the same number.
ON_EVERY_LAUNCH static int identify(const Gpu *gpu, uint64_t *identity) {
    if (cu.CtxGetId) return cu.CtxGetId(gpu->context, identity);
    return cu.PointerGetAttributes(1, &(int){POINTER_BUFFER_ID}, (void *[]){identity}, gpu->anchor);
}

ON_EVERY_LAUNCH int check_alive(const Gpu *gpu) {
    uint64_t identity = 0;
    int result = identify(gpu, &identity);
    return result || identity == gpu->identity ? result : CUDA_CONTEXT_DESTROYED;
}

static int free_belongings(const Gpu *gpu) {
    if (gpu->own_stream) cu.StreamDestroy(gpu->own_stream);
    return gpu->anchor ? cu.MemFreeHost(gpu->anchor) : CUDA_OK;
}

// A green context has only some of the device's multiprocessors.
static void count_multiprocessors(Gpu *gpu) {
    kjit_device_info *info = &gpu->base.info;
    Resource resource = {0};
    if (!cu.CtxGetDevResource || cu.CtxGetDevResource(gpu->context, &resource, RESOURCE_MULTIPROCESSORS)) return;
    info->resident_threads = info->resident_threads / (size_t)info->multiprocessors * resource.count;
    info->multiprocessors = (int)resource.count;
}

static int make_belongings(Gpu *gpu) {
    unsigned flags = 0;
    void *green_context = NULL;
    int result = cu.MemHostAlloc(&gpu->anchor, 1, 0);
    if (!result) result = cu.StreamCreate(&gpu->own_stream, 0);
    if (!result) result = cu.CtxGetFlags(&flags);
    if (!result) result = identify(gpu, &gpu->identity);
    if (!result && cu.StreamGetGreenCtx) result = cu.StreamGetGreenCtx(gpu->own_stream, &green_context);
    if (result) free_belongings(gpu);
    gpu->is_green = green_context;
    gpu->event_flags = flags & CONTEXT_BLOCKING_SYNC ? EVENT_BLOCKING_SYNC : 0;
    return result;
}

int gpu_move_in(Gpu *gpu) {
    int mode = CAPTURE_MODE_RELAXED;
    void *previous = enter(&gpu->base);
    cu.ThreadExchangeStreamCaptureMode(&mode);
    int result = make_belongings(gpu);
    if (!result) count_multiprocessors(gpu);
    cu.ThreadExchangeStreamCaptureMode(&mode);
    // The primary context keeps its handle through a reset, but none of its addresses or streams.
    gpu->base.memory_owner = cu.CtxGetId ? (const void *)(uintptr_t)gpu->identity : gpu->context;
    return leave(&gpu->base, previous, result);
}

void gpu_move_out(Gpu *gpu) { IN_CONTEXT(&gpu->base, free_belongings(gpu)); }
