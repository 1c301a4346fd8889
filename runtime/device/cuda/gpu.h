// What the files of the GPU device share.
#ifndef RUNTIME_DEVICE_CUDA_GPU_H
#define RUNTIME_DEVICE_CUDA_GPU_H

#include "runtime/device/cuda/driver.h"
#include "runtime/device/device.h"

typedef struct {
    Device base;
    void *context;
    uint64_t identity; // tells the context from a later one with the same handle
    int handle;
    bool holds_primary, is_green;
    unsigned event_flags;
    void *own_stream; // what OWN_STREAM stands for
    uint64_t anchor;  // a byte of pinned memory, which goes when the context does
} Gpu;

static inline const Gpu *gpu_of(const Device *device) { return (const Gpu *)device; }

// Makes the device's context current, and returns the one to go back to.
static inline void *enter(const Device *device) {
    void *previous = NULL;
    cu.CtxGetCurrent(&previous);
    if (previous != gpu_of(device)->context) cu.CtxSetCurrent(gpu_of(device)->context);
    return previous;
}

static inline int leave(const Device *device, void *previous, int result) {
    if (previous != gpu_of(device)->context) cu.CtxSetCurrent(previous);
    return result;
}

// context.c. Makes what the device keeps in its context, and frees it.
int gpu_move_in(Gpu *gpu);
void gpu_move_out(Gpu *gpu);
// Fails if the context has been reset or destroyed. The driver would crash on its old handles.
int check_alive(const Gpu *gpu);

// As driver_failure, and for a fault it names the kernels that may have caused it.
kjit_status gpu_failure(Device *device, int result, const char *doing);

static inline kjit_status gpu_status(Device *device, int result, const char *doing) {
    return result == CUDA_OK ? KJIT_OK : gpu_failure(device, result, doing);
}

// Evaluates a call of the driver's in the device's context, if that still exists. In any mode but the relaxed one, an
// allocation or a wait would ruin a capture that this thread, or even another, has begun.
#define IN_CONTEXT(device, call)                        \
    ({                                                  \
        int result_ = check_alive(gpu_of(device));      \
        if (result_ == CUDA_OK) {                       \
            int mode_ = CAPTURE_MODE_RELAXED;           \
            void *previous_ = enter(device);            \
            cu.ThreadExchangeStreamCaptureMode(&mode_); \
            result_ = leave(device, previous_, call);   \
            cu.ThreadExchangeStreamCaptureMode(&mode_); \
        }                                               \
        result_;                                        \
    })
#define ON_GPU(device, doing, call) gpu_status(device, IN_CONTEXT(device, call), doing)

static inline bool is_default_stream(const void *stream) { return (uintptr_t)stream <= STREAM_LEGACY; }

// Work on the default stream would wait for every blocking stream, and so ruin the capture of any. Asking does no harm.
static inline int check_default_stream(const void *stream) {
    int status;
    return is_default_stream(stream) && cu.StreamIsCapturing(NULL, &status) == CUDA_CAPTURE_IMPLICIT
               ? REFUSED_DEFAULT_STREAM
               : CUDA_OK;
}

// waits.c. The context must be current.
bool is_being_captured(void *stream);
// Readies the stream for work, and replaces OWN_STREAM by its handle.
int use_stream(const Gpu *gpu, void **stream);
// The same, for work that cannot be captured.
int use_uncaptured_stream(const Gpu *gpu, void **stream);
int wait_for_own_stream(const Gpu *gpu);

// pointers.c. How many of these bytes one copy or fill can take: the driver refuses to run past a range of pinned
// memory.
uint64_t bytes_in_one_move(uint64_t address, uint64_t bytes);

// graphs.c. The node that a launch of `entry` has just made in the stream's capture, or NULL.
void *captured_node(void *stream, const void *entry);

// Each file fills in its own part of the table.
void gpu_add_events(DeviceOperations *operations);
void gpu_add_graphs(DeviceOperations *operations);
void gpu_add_memory(DeviceOperations *operations);
void gpu_add_moves(DeviceOperations *operations);
void gpu_add_pointers(DeviceOperations *operations);
void gpu_add_streams(DeviceOperations *operations);
void gpu_add_textures(DeviceOperations *operations);
void gpu_add_waits(DeviceOperations *operations);

#endif
