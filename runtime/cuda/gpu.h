// What the files of the GPU device share.
#ifndef RUNTIME_CUDA_GPU_H
#define RUNTIME_CUDA_GPU_H

#include "runtime/cuda/driver.h"
#include "runtime/device.h"

typedef struct {
    Device base;
    void *context;
    int handle;
    bool holds_primary;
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

// As driver_failure, and for a fault it names the kernels that may have caused it.
kjit_status gpu_failure(Device *device, int result, const char *doing);

static inline kjit_status gpu_status(Device *device, int result, const char *doing) {
    return result == CUDA_OK ? KJIT_OK : gpu_failure(device, result, doing);
}

// Evaluates a call of the driver's in the device's context.
#define IN_CONTEXT(device, call)         \
    ({                                   \
        void *previous_ = enter(device); \
        leave(device, previous_, call);  \
    })
#define ON_GPU(device, doing, call) gpu_status(device, IN_CONTEXT(device, call), doing)

// pointers.c. How many of these bytes one copy or fill can take: the driver refuses to run past a range of pinned
// memory.
uint64_t bytes_in_one_move(uint64_t address, uint64_t bytes);

// Each file fills in its own part of the table.
void gpu_add_memory(DeviceOperations *operations);
void gpu_add_moves(DeviceOperations *operations);
void gpu_add_pointers(DeviceOperations *operations);
void gpu_add_streams(DeviceOperations *operations);

#endif
