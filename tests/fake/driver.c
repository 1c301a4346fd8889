// A driver that runs nothing. It exists to inject the faults that FAKE_* variables name; every launch fails.
// A test that loads it into its own process can also replace its functions in `cu`.
#include "runtime/device/cuda/driver.h"

#include <stdio.h>
#include <stdlib.h>

#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)

enum { NOT_SUPPORTED = 801 };
static int handle, streams[2];

static int setting(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

int cuInit(unsigned flags) { return setting("FAKE_INIT", 0); }
int cuDriverGetVersion(int *version) { return *version = setting("FAKE_VERSION", 99000), 0; }
int cuGetErrorName(int result, const char **name) { return *name = "FAKE", 0; }
int cuGetErrorString(int result, const char **text) { return *text = "an injected fault", 0; }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGet(int *device, int ordinal) { return *device = 0; }
int cuDeviceGetName(char *name, int size, int device) { return snprintf(name, (size_t)size, "a fake GPU") < 0; }
int cuDevicePrimaryCtxRetain(void **context, int device) { return *context = &handle, 0; }
int cuCtxGetCurrent(void **context) { return *context = NULL, 0; }
int cuMemAlloc_v2(uint64_t *address, size_t bytes) { return *address = 4096, setting("FAKE_ALLOCATE", 0); }
int cuMemHostAlloc(uint64_t *address, size_t bytes, unsigned flags) { return *address = 8192, 0; }
int cuStreamCreate(void **stream, unsigned flags) { return *stream = &streams[flags], 0; }
int cuMemGetInfo_v2(size_t *available, size_t *total) { return *available = 1000, *total = 2000, 0; }
int cuModuleGetFunction(void **function, void *module, const char *name) { return *function = &handle, 0; }
int cuFuncGetAttribute(int *value, int attribute, void *function) {
    return *value = attribute == FUNCTION_MAX_THREADS ? 1024 : 0, 0;
}
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *function, int threads, size_t shared_bytes) {
    return *blocks = 1, 0;
}

// A reset gives the context another number, and zero stands for none.
int cuCtxGetId(void *context, uint64_t *id) {
    *id = (uint64_t)setting("FAKE_CONTEXT", 1);
    return *id ? 0 : CUDA_CONTEXT_DESTROYED;
}

int cuCtxGetDevResource(void *context, Resource *resource, int type) {
    resource->count = (unsigned)setting("FAKE_MULTIPROCESSORS", 1024);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    int arch = setting("FAKE_ARCH", 90);
    *value = attribute == DEVICE_MAJOR                ? arch / 10
             : attribute == DEVICE_MINOR              ? arch % 10
             : attribute == DEVICE_MEMORY_POOLS       ? setting("FAKE_POOLS", 1)
             : attribute == DEVICE_COOPERATIVE_LAUNCH ? setting("FAKE_COOPERATIVE", 1)
                                                      : 1024;
    return 0;
}

#define GIVES(name, result) \
    int name(void) { return result; }
GIVES(cuLaunchKernel, setting("FAKE_LAUNCH", NOT_SUPPORTED))
GIVES(cuLaunchCooperativeKernel, setting("FAKE_LAUNCH", NOT_SUPPORTED))
GIVES(cuDeviceTotalMem_v2, 0)
GIVES(cuDevicePrimaryCtxRelease_v2, 0)
GIVES(cuDevicePrimaryCtxGetState, 0)
GIVES(cuCtxSetCurrent, 0)
GIVES(cuCtxGetDevice, 0)
GIVES(cuCtxGetFlags, 0)
GIVES(cuModuleLoadData, 0)
GIVES(cuModuleUnload, 0)
GIVES(cuModuleGetGlobal_v2, 0)
GIVES(cuFuncSetAttribute, 0)
GIVES(cuMemFree_v2, 0)
GIVES(cuMemsetD8Async, 0)
GIVES(cuMemcpyAsync, 0)
GIVES(cuMemAllocManaged, NOT_SUPPORTED)
GIVES(cuMemFreeHost, 0)
GIVES(cuMemAllocAsync, NOT_SUPPORTED)
GIVES(cuMemAllocFromPoolAsync, NOT_SUPPORTED)
GIVES(cuMemFreeAsync, NOT_SUPPORTED)
GIVES(cuMemPoolCreate, NOT_SUPPORTED)
GIVES(cuMemPoolSetAttribute, NOT_SUPPORTED)
GIVES(cuMemPoolDestroy, NOT_SUPPORTED)
GIVES(cuMemcpy2DAsync_v2, NOT_SUPPORTED)
GIVES(cuMemsetD16Async, NOT_SUPPORTED)
GIVES(cuMemsetD32Async, NOT_SUPPORTED)
GIVES(cuMemsetD2D32Async, NOT_SUPPORTED)
GIVES(cuMemcpy3DAsync_v2, NOT_SUPPORTED)
GIVES(cuArray3DCreate_v2, NOT_SUPPORTED)
GIVES(cuArrayDestroy, NOT_SUPPORTED)
GIVES(cuTexObjectCreate, NOT_SUPPORTED)
GIVES(cuTexObjectDestroy, NOT_SUPPORTED)
GIVES(cuSurfObjectCreate, NOT_SUPPORTED)
GIVES(cuSurfObjectDestroy, NOT_SUPPORTED)
GIVES(cuEventQuery, 0)
GIVES(cuEventSynchronize, 0)
GIVES(cuStreamWaitEvent, 0)
GIVES(cuStreamBeginCapture_v2, 0)
GIVES(cuStreamEndCapture, 0)
GIVES(cuGraphInstantiate_v2, 0)
GIVES(cuGraphDestroy, NOT_SUPPORTED)
GIVES(cuGraphLaunch, NOT_SUPPORTED)
GIVES(cuGraphExecDestroy, 0)
GIVES(cuGraphClone, NOT_SUPPORTED)
GIVES(cuGraphGetNodes, NOT_SUPPORTED)
GIVES(cuGraphGetEdges, NOT_SUPPORTED)
GIVES(cuGraphNodeFindInClone, NOT_SUPPORTED)
GIVES(cuGraphDestroyNode, NOT_SUPPORTED)
GIVES(cuGraphAddKernelNode, NOT_SUPPORTED)
GIVES(cuGraphAddDependencies, NOT_SUPPORTED)
GIVES(cuGraphKernelNodeGetParams, NOT_SUPPORTED)
GIVES(cuGraphExecKernelNodeSetParams, NOT_SUPPORTED)
GIVES(cuMemGetAddressRange_v2, NOT_SUPPORTED)
GIVES(cuPointerGetAttributes, 0)
GIVES(cuStreamIsCapturing, 0)
GIVES(cuThreadExchangeStreamCaptureMode, 0)
GIVES(cuEventCreate, 0)
GIVES(cuEventRecord, 0)
GIVES(cuEventElapsedTime, NOT_SUPPORTED)
GIVES(cuEventDestroy_v2, 0)
GIVES(cuStreamGetCaptureInfo_v2, 0)
GIVES(cuStreamSynchronize, 0)
GIVES(cuStreamDestroy_v2, 0)
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
