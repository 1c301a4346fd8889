// The CUDA driver, opened on first use. kjit declares the little that it needs, by versioned symbol, so that a build
// needs no toolkit and runs on any driver from 11.3 on.
#ifndef RUNTIME_DEVICE_CUDA_DRIVER_H
#define RUNTIME_DEVICE_CUDA_DRIVER_H

#include "kjit.h"

enum {
    CUDA_OK = 0,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_SHUT_DOWN = 4,
    CUDA_STUB_LIBRARY = 34,
    CUDA_NO_DEVICE = 100,
    CUDA_NOT_READY = 600,
    CUDA_LAUNCH_OUT_OF_RESOURCES = 701,
    CUDA_CONTEXT_DESTROYED = 709,
    CUDA_COOPERATIVE_TOO_LARGE = 720,
    CUDA_CAPTURE_IMPLICIT = 906,
    // kjit's own. The refusals stand for calls that it did not make, since they would have ruined a capture.
    CUDA_FORKED = -1,
    REFUSED_DEFAULT_STREAM = -2,
    REFUSED_CAPTURED_STREAM = -3,
    REFUSED_CAPTURED_EVENT = -4,
    REFUSED_OUTSIDE_EVENT = -5,
};

enum {
    DEVICE_MULTIPROCESSORS = 16,
    DEVICE_THREADS_EACH = 39,
    DEVICE_MAJOR = 75,
    DEVICE_MINOR = 76,
    DEVICE_MANAGED_MEMORY = 83,
    DEVICE_MEMORY_POOLS = 115,
    DEVICE_COOPERATIVE_LAUNCH = 95,
    DEVICE_MAX_SHARED_OPT_IN = 97
};
enum {
    FUNCTION_MAX_THREADS = 0,
    FUNCTION_SHARED_BYTES = 1,
    FUNCTION_LOCAL_BYTES = 3,
    FUNCTION_REGISTERS = 4,
    FUNCTION_MAX_DYNAMIC_SHARED = 8,
    FUNCTION_NEEDS_CLUSTER = 10,
    FUNCTION_CLUSTER_WIDTH = 11, // and then the height and the depth
    FUNCTION_ALLOWS_LARGE_CLUSTERS = 14
};
enum { STREAM_NON_BLOCKING = 1, STREAM_LEGACY = 1, CAPTURE_MODE_RELAXED = 2 };
enum { CONTEXT_BLOCKING_SYNC = 4, EVENT_BLOCKING_SYNC = 1, RESOURCE_MULTIPROCESSORS = 1 };
enum {
    POINTER_CONTEXT = 1,
    POINTER_MEMORY_TYPE = 2,
    POINTER_DEVICE_ADDRESS = 3,
    POINTER_BUFFER_ID = 7,
    POINTER_IS_MANAGED = 8,
    POINTER_DEVICE = 9,
    POINTER_ALLOWS_LEGACY_IPC = 10,
    POINTER_RANGE_START = 11,
    POINTER_RANGE_SIZE = 12,
    POINTER_POOL = 17
};
enum { MEMORY_HOST = 1, MEMORY_DEVICE = 2, MEMORY_ARRAY = 3, MEMORY_UNIFIED = 4 };
enum { ATTACH_GLOBAL = 1, HOST_PORTABLE_AND_MAPPED = 3, EVENT_UNTIMED = 2, POOL_RELEASE_THRESHOLD = 4 };

// CUmemPoolProps.
typedef struct {
    int allocation_type, handle_types, location_type, device;
    void *security;
    unsigned char reserved[64];
} PoolProperties;

// CUdevResource, for multiprocessors.
typedef struct {
    int type;
    unsigned char internal[92];
    unsigned count;
    unsigned char rest[44];
} Resource;

// CUDA_MEMCPY2D.
typedef struct {
    struct {
        size_t x, y;
        int memory_type;
        void *host;
        uint64_t address;
        void *array;
        size_t pitch;
    } from, to;
    size_t width, height;
} RowCopy;

// CUDA_MEMCPY3D.
typedef struct {
    size_t x, y, z, level;
    int memory_type;
    void *host;
    uint64_t address;
    void *array, *reserved;
    size_t pitch, height;
} VolumeEnd;
typedef struct {
    VolumeEnd from, to;
    size_t width, height, depth;
} VolumeCopy;

// CUDA_ARRAY3D_DESCRIPTOR.
typedef struct {
    size_t width, height, depth;
    int format;
    unsigned channels, flags;
} ArrayDescriptor;
enum { ARRAY_LAYERED = 1, ARRAY_HAS_SURFACE = 2 };

// CUDA_RESOURCE_DESC.
typedef struct {
    int type;
    union {
        int reserved[32];
        void *array;
        struct {
            uint64_t address;
            int format;
            unsigned channels;
            size_t bytes;
        } linear;
    };
    unsigned flags;
} TexelSource;
enum { TEXELS_IN_ARRAY = 0, TEXELS_IN_LINEAR_MEMORY = 2 };

// CUDA_TEXTURE_DESC.
typedef struct {
    int address[3], filter;
    unsigned flags;
    int rest[21];
} Sampler;
enum { SAMPLER_READS_INTEGERS = 1, SAMPLER_NORMALIZED_COORDINATES = 2 };

// CUDA_KERNEL_NODE_PARAMS, in its first version.
typedef struct {
    void *function;
    unsigned grid[3], block[3], shared_bytes;
    void **arguments, **extra;
} KernelNode;

// CUlaunchAttribute.
typedef struct {
    int id;
    _Alignas(8) unsigned values[16];
} LaunchAttribute;
enum { ATTRIBUTE_CLUSTER = 4, ATTRIBUTE_PROGRAMMATIC = 6 };

// CUlaunchConfig.
typedef struct {
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    LaunchAttribute *attributes;
    unsigned attribute_count;
} LaunchConfig;

// CUgraphEdgeData.
typedef struct {
    unsigned char from_port, to_port, type, reserved[5];
} EdgeData;
enum { PORT_PROGRAMMATIC = 1, DEPENDENCY_PROGRAMMATIC = 1 };

// X(name after "cu", version suffix, parameters)
#define DRIVER_FUNCTIONS(X)                                                                                           \
    X(Init, "", (unsigned flags))                                                                                     \
    X(DriverGetVersion, "", (int *version))                                                                           \
    X(GetErrorName, "", (int result, const char **name))                                                              \
    X(GetErrorString, "", (int result, const char **text))                                                            \
    X(DeviceGetCount, "", (int *count))                                                                               \
    X(DeviceGet, "", (int *device, int ordinal))                                                                      \
    X(DeviceGetName, "", (char *name, int size, int device))                                                          \
    X(DeviceGetAttribute, "", (int *value, int attribute, int device))                                                \
    X(DeviceTotalMem, "_v2", (size_t *bytes, int device))                                                             \
    X(DevicePrimaryCtxRetain, "", (void **context, int device))                                                       \
    X(DevicePrimaryCtxRelease, "_v2", (int device))                                                                   \
    X(DevicePrimaryCtxGetState, "", (int device, unsigned *flags, int *is_active))                                    \
    X(CtxGetCurrent, "", (void **context))                                                                            \
    X(CtxSetCurrent, "", (void *context))                                                                             \
    X(CtxGetDevice, "", (int *device))                                                                                \
    X(CtxGetFlags, "", (unsigned *flags))                                                                             \
    X(ModuleLoadData, "", (void **module, const void *image))                                                         \
    X(ModuleUnload, "", (void *module))                                                                               \
    X(ModuleGetFunction, "", (void **function, void *module, const char *name))                                       \
    X(ModuleGetGlobal, "_v2", (uint64_t *address, size_t *bytes, void *module, const char *name))                     \
    X(FuncGetAttribute, "", (int *value, int attribute, void *function))                                              \
    X(FuncSetAttribute, "", (void *function, int attribute, int value))                                               \
    X(OccupancyMaxActiveBlocksPerMultiprocessor, "", (int *blocks, void *function, int threads, size_t shared_bytes)) \
    X(LaunchKernel, "",                                                                                               \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,         \
       unsigned block_z, unsigned shared_bytes, void *stream, void **arguments, void **extra))                        \
    X(LaunchCooperativeKernel, "",                                                                                    \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,         \
       unsigned block_z, unsigned shared_bytes, void *stream, void **arguments))                                      \
    X(MemAlloc, "_v2", (uint64_t *address, size_t bytes))                                                             \
    X(MemFree, "_v2", (uint64_t address))                                                                             \
    X(MemGetAddressRange, "_v2", (uint64_t *start, size_t *size, uint64_t address))                                   \
    X(MemGetInfo, "_v2", (size_t *available, size_t *total))                                                          \
    X(PointerGetAttributes, "", (unsigned count, const int *attributes, void **values, uint64_t address))             \
    X(StreamIsCapturing, "", (void *stream, int *status))                                                             \
    X(StreamGetCaptureInfo, "_v2",                                                                                    \
      (void *stream, int *status, uint64_t *id, void **graph, void **nodes, size_t *count))                           \
    X(ThreadExchangeStreamCaptureMode, "", (int *mode))                                                               \
    X(EventCreate, "", (void **event, unsigned flags))                                                                \
    X(EventRecord, "", (void *event, void *stream))                                                                   \
    X(EventElapsedTime, "", (float *ms, void *start, void *end))                                                      \
    X(EventDestroy, "_v2", (void *event))                                                                             \
    X(MemAllocManaged, "", (uint64_t *address, size_t bytes, unsigned flags))                                         \
    X(MemHostAlloc, "", (uint64_t *address, size_t bytes, unsigned flags))                                            \
    X(MemFreeHost, "", (uint64_t address))                                                                            \
    X(MemAllocAsync, "", (uint64_t *address, size_t bytes, void *stream))                                             \
    X(MemAllocFromPoolAsync, "", (uint64_t *address, size_t bytes, void *pool, void *stream))                         \
    X(MemFreeAsync, "", (uint64_t address, void *stream))                                                             \
    X(MemPoolCreate, "", (void **pool, const PoolProperties *properties))                                             \
    X(MemPoolSetAttribute, "", (void *pool, int attribute, void *value))                                              \
    X(MemPoolDestroy, "", (void *pool))                                                                               \
    X(MemcpyAsync, "", (uint64_t to, uint64_t from, size_t bytes, void *stream))                                      \
    X(Memcpy2DAsync, "_v2", (const RowCopy *copy, void *stream))                                                      \
    X(MemsetD8Async, "", (uint64_t address, unsigned char value, size_t count, void *stream))                         \
    X(MemsetD16Async, "", (uint64_t address, unsigned short value, size_t count, void *stream))                       \
    X(MemsetD32Async, "", (uint64_t address, unsigned value, size_t count, void *stream))                             \
    X(MemsetD2D32Async, "",                                                                                           \
      (uint64_t address, size_t pitch, unsigned value, size_t width, size_t height, void *stream))                    \
    X(Memcpy3DAsync, "_v2", (const VolumeCopy *copy, void *stream))                                                   \
    X(Array3DCreate, "_v2", (void **array, const ArrayDescriptor *descriptor))                                        \
    X(ArrayDestroy, "", (void *array))                                                                                \
    X(TexObjectCreate, "", (uint64_t *object, const TexelSource *source, const Sampler *sampler, const void *view))   \
    X(TexObjectDestroy, "", (uint64_t object))                                                                        \
    X(SurfObjectCreate, "", (uint64_t *object, const TexelSource *source))                                            \
    X(SurfObjectDestroy, "", (uint64_t object))                                                                       \
    X(EventQuery, "", (void *event))                                                                                  \
    X(EventSynchronize, "", (void *event))                                                                            \
    X(StreamWaitEvent, "", (void *stream, void *event, unsigned flags))                                               \
    X(StreamBeginCapture, "_v2", (void *stream, int mode))                                                            \
    X(StreamEndCapture, "", (void *stream, void **graph))                                                             \
    X(GraphInstantiate, "_v2", (void **runnable, void *graph, void **bad_node, char *log, size_t log_size))           \
    X(GraphDestroy, "", (void *graph))                                                                                \
    X(GraphLaunch, "", (void *runnable, void *stream))                                                                \
    X(GraphExecDestroy, "", (void *runnable))                                                                         \
    X(GraphClone, "", (void **copy, void *graph))                                                                     \
    X(GraphGetNodes, "", (void *graph, void **nodes, size_t *count))                                                  \
    X(GraphGetEdges, "", (void *graph, void **from, void **to, size_t *count))                                        \
    X(GraphNodeFindInClone, "", (void **node, void *original, void *copy))                                            \
    X(GraphDestroyNode, "", (void *node))                                                                             \
    X(GraphAddKernelNode, "", (void **node, void *graph, void **after, size_t count, const KernelNode *kernel))       \
    X(GraphAddDependencies, "", (void *graph, void *const *from, void *const *to, size_t count))                      \
    X(GraphKernelNodeGetParams, "", (void *node, KernelNode *kernel))                                                 \
    X(GraphExecKernelNodeSetParams, "", (void *runnable, void *node, const KernelNode *kernel))                       \
    X(StreamCreate, "", (void **stream, unsigned flags))                                                              \
    X(StreamSynchronize, "", (void *stream))                                                                          \
    X(StreamDestroy, "_v2", (void *stream))

// X(name, symbol after "cu", parameters). These are NULL before CUDA 11.8 for the first, 12.0 for the next two, 12.3
// for the two after those, and 12.4 for the others.
#define NEWER_DRIVER_FUNCTIONS(X)                                                                                      \
    X(LaunchKernelEx, "LaunchKernelEx", (const LaunchConfig *config, void *function, void **arguments, void **extra))  \
    X(TensorMapEncodeTiled, "TensorMapEncodeTiled",                                                                    \
      (void *map, int type, unsigned rank, uint64_t address, const uint64_t *sizes, const uint64_t *strides,           \
       const uint32_t *tile, const uint32_t *steps, int interleave, int swizzle, int l2_promotion, int fill))          \
    X(CtxGetId, "CtxGetId", (void *context, uint64_t *id))                                                             \
    X(GraphGetEdgesWithData, "GraphGetEdges_v2", (void *graph, void **from, void **to, EdgeData *data, size_t *count)) \
    X(GraphAddDependenciesWithData, "GraphAddDependencies_v2",                                                         \
      (void *graph, void *const *from, void *const *to, const EdgeData *data, size_t count))                           \
    X(CtxGetDevResource, "CtxGetDevResource", (void *context, Resource *resource, int type))                           \
    X(StreamGetGreenCtx, "StreamGetGreenCtx", (void *stream, void **green_context))

typedef struct {
#define MEMBER(name, suffix, parameters) int(*name) parameters;
    DRIVER_FUNCTIONS(MEMBER)
    NEWER_DRIVER_FUNCTIONS(MEMBER)
#undef MEMBER
    int version;
} Driver;

// Valid once driver_open has succeeded.
extern Driver cu;

kjit_status driver_open(void);
// Sets the message for a result that is not CUDA_OK. `doing` is as in "launching 'k'".
kjit_status driver_failure(int result, const char *doing);

static inline kjit_status driver_status(int result, const char *doing) {
    return result == CUDA_OK ? KJIT_OK : driver_failure(result, doing);
}

#endif
