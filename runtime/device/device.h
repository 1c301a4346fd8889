// What the runtime needs of a device. Handles are the device's own, and a NULL stream is its default stream.
// No operation ruins a graph capture, whoever began it: one that would is refused.
#ifndef RUNTIME_DEVICE_DEVICE_H
#define RUNTIME_DEVICE_DEVICE_H

#include "compiler/protocol/artifact.h"
#include "runtime/device/suspects.h"

// Keeps such functions together in memory, since the driver pushes them out of the caches each time.
#define ON_EVERY_LAUNCH __attribute__((hot))
#define PART_OF_EVERY_LAUNCH __attribute__((always_inline)) inline

typedef struct Device Device;

// A launch that has passed every check.
typedef struct {
    const char *name;
    unsigned grid[3], block[3], shared_bytes;
    unsigned cluster[3]; // zeros if it has no clusters
    bool cooperative, overlaps;
    kjit_stream *owner; // of `stream`
    void *stream;
    void **arguments;
    const uint64_t *extents; // in a checked launch, the bytes that each pointer stands for, or UNKNOWN_EXTENT
    void **node;             // in a capture, where to leave the node that it becomes
    struct Account *account; // that its time goes to, if it is profiled
} Launch;

// More than the portable number are allowed only on some GPUs.
enum { PORTABLE_CLUSTER_BLOCKS = 8, MAX_CLUSTER_BLOCKS = 16 };

static inline unsigned launch_cluster_blocks(const Launch *launch) {
    return launch->cluster[0] ? launch->cluster[0] * launch->cluster[1] * launch->cluster[2] : 1;
}

enum { MAX_TENSOR_RANK = 5 };

// A tensor map that has passed every check. The axis that is contiguous comes first.
typedef struct {
    uint64_t address;
    unsigned rank, element_bytes, swizzle_bytes, l2_promotion_bytes;
    uint64_t sizes[MAX_TENSOR_RANK], strides[MAX_TENSOR_RANK];
    uint32_t tile[MAX_TENSOR_RANK];
} TensorLayout;

typedef enum { SHAPE_BUFFER, SHAPE_1D, SHAPE_2D, SHAPE_3D, SHAPE_1D_LAYERED, SHAPE_2D_LAYERED } TextureShape;

// A texture that has passed every check.
typedef struct {
    TextureShape shape;
    kjit_type type;
    uint32_t sizes[3];            // in texels, with 1 for an axis that it lacks; layers are along the third
    uint64_t address;             // of a buffer's texels
    kjit_texture_options options; // with the number of channels filled in
} TextureLayout;

// Such as "layered 2D".
const char *shape_name(TextureShape shape);
// The coordinates that come before any layer.
static inline unsigned axes_of(TextureShape shape) {
    return shape == SHAPE_3D ? 3 : shape == SHAPE_2D || shape == SHAPE_2D_LAYERED ? 2 : 1;
}
static inline bool gives_floats(const TextureLayout *layout) {
    return layout->type == KJIT_F16 || layout->type == KJIT_F32 || layout->options.read == KJIT_READ_NORMALIZED;
}
static inline size_t texel_bytes(const TextureLayout *layout) {
    return kjit_type_size(layout->type) * layout->options.channels;
}
static inline size_t texture_bytes(const TextureLayout *layout) {
    return texel_bytes(layout) * layout->sizes[0] * layout->sizes[1] * layout->sizes[2];
}

typedef struct {
    TextureLayout layout;
    void *texels; // NULL for a buffer
    uint64_t object, surface;
} Texture;

// Edge i runs from `from[i]` to `to[i]`. Freeing `nodes` frees all three.
typedef struct {
    void **nodes, **from, **to;
    size_t node_count, edge_count;
} GraphShape;

typedef struct {
    kjit_memory_kind kind;
    bool is_ordered; // in `stream`, from `pool` or the device's own
    void *pool, *stream;
} Placement;

// `height` rows of `width` bytes. Either side may be any kind of memory, plain host memory too.
typedef struct {
    uint64_t to, from, width, height, to_pitch, from_pitch;
} Transfer;

typedef struct {
    uint64_t address, count;
    unsigned char pattern[16];
    size_t pattern_bytes;
} Fill;

// The stream for kjit's own fills, copies and waits. It follows the default one, but can be used during any capture.
#define OWN_STREAM ((void *)UINTPTR_MAX)

typedef struct {
    void (*close)(Device *device);
    // Waits for all the work that is queued. What a capture has recorded is not queued.
    kjit_status (*synchronize)(Device *device);

    // The artifact outlives the program. Unloading waits for the program's kernels. `addresses` has a slot for each of
    // the artifact's variables: one that is not zero is storage to share, and each comes back as what the code uses.
    kjit_status (*load)(Device *device, const Artifact *artifact, uint64_t *addresses, void **program);
    void (*unload)(Device *device, void *program);
    // Also fills in the resources that the kernel uses.
    kjit_status (*find)(Device *device, void *program, const Signature *signature, kjit_kernel_info *info,
                        void **entry);
    kjit_status (*resident_blocks)(Device *device, void *entry, unsigned threads, size_t shared_bytes,
                                   unsigned *blocks);
    kjit_status (*launch)(Device *device, void *entry, const Launch *launch);

    // Memory that is not ordered is released after the work on the default stream.
    kjit_status (*allocate)(Device *device, size_t bytes, const Placement *placement, uint64_t *address);
    void (*release)(Device *device, uint64_t address, const Placement *placement);
    kjit_status (*pool_new)(Device *device, void **pool);
    void (*pool_free)(Device *device, void *pool);
    // Lets kernels reach someone else's memory, until it is disowned. Gives its kind, or zero if they cannot, and
    // replaces the address by the one that they must use.
    kjit_status (*borrow)(Device *device, uint64_t *address, size_t bytes, kjit_memory_kind *kind);
    void (*disown)(Device *device, uint64_t address, size_t bytes);
    // The allocation that holds the address, which no array runs out of. Returns false if there is none, as for memory
    // that its owner maps or registers piece by piece.
    bool (*locate)(Device *device, uint64_t address, uint64_t *start, uint64_t *size);
    // That allocation or else the unbroken run of such pieces, all of which can be copied. Too slow for every launch.
    bool (*extent)(Device *device, uint64_t address, uint64_t *start, uint64_t *size);
    // Whether it is in device memory that has no other address, and that the host cannot watch. This may be NULL.
    bool (*is_private)(Device *device, uint64_t address);
    kjit_status (*transfer)(Device *device, const Transfer *transfer, void *stream);
    kjit_status (*fill)(Device *device, const Fill *fill, void *stream);

    kjit_status (*encode_tensor_map)(Device *device, const TensorLayout *layout, kjit_tensor_map *map);
    // Fills in all but the layout. What a failure leaves is freed as usual, after the work on the default stream.
    kjit_status (*texture_new)(Device *device, Texture *texture);
    void (*texture_free)(Device *device, const Texture *texture);
    // From or to packed texels at the address, on OWN_STREAM. It is not for a buffer.
    kjit_status (*texture_copy)(Device *device, const Texture *texture, uint64_t address, bool is_inward);

    kjit_status (*stream_new)(Device *device, void **stream);
    kjit_status (*stream_wait)(Device *device, void *stream);
    void (*stream_free)(Device *device, void *stream);

    kjit_status (*event_new)(Device *device, bool is_timed, void **event);
    kjit_status (*event_record)(Device *device, void *event, void *stream);
    kjit_status (*event_follow)(Device *device, void *event, void *stream);
    // With no `is_reached`, it waits.
    kjit_status (*event_query)(Device *device, void *event, bool *is_reached);
    // Gives a negative time if `end` has not been reached.
    kjit_status (*event_elapsed)(Device *device, void *start, void *end, double *ms);
    void (*event_free)(Device *device, void *event);

    // Brackets work on the stream that must not be captured. Returns false, and needs no end, if a capture is in its
    // way.
    bool (*aside_begin)(Device *device, void *stream, int *saved);
    void (*aside_end)(Device *device, int saved);
    // A device that lacks these has its graphs replayed step by step.
    bool (*stream_is_captured)(Device *device, void *stream);
    // A new event after the work that is queued on the stream, which must not be in a capture. NULL if that fails.
    void *(*stream_mark)(Device *device, void *stream);
    kjit_status (*capture_begin)(Device *device, void *stream);
    kjit_status (*capture_end)(Device *device, void *stream, void **graph);
    kjit_status (*graph_launch)(Device *device, void *graph, void *stream);
    void (*graph_free)(Device *device, void *graph);
    // The caller frees the shape, whatever this returns.
    kjit_status (*graph_read)(Device *device, void *graph, GraphShape *shape);
    // A copy can be changed, and can be launched once it is finished. Removing a node removes its edges.
    kjit_status (*graph_copy)(Device *device, void *graph, void **copy);
    kjit_status (*graph_find)(Device *device, void *copy, void *original, void **node);
    kjit_status (*graph_remove)(Device *device, void *node);
    kjit_status (*graph_add_launch)(Device *device, void *copy, void *entry, const Launch *launch, void **node);
    kjit_status (*graph_add_edge)(Device *device, void *copy, void *from, void *to, bool overlaps);
    kjit_status (*graph_finish)(Device *device, void *copy);
    // For the launches of the graph that follow. Its copies do not get the change.
    kjit_status (*graph_set_launch)(Device *device, void *graph, void *node, void *entry, const Launch *launch);
} DeviceOperations;

struct Device {
    const DeviceOperations *operations;
    kjit_device_info info;
    const void *memory_owner; // devices that share this share their addresses and streams
    char name[128];
    bool is_dry;
    Suspects suspects;
};

// Whether work runs later than it is queued, and the device itself keeps what is captured.
static inline bool device_captures(const Device *device) { return device->operations->capture_begin; }

#define PLAIN_MEMORY (&(const Placement){.kind = KJIT_MEMORY_DEVICE})

// device.c. These follow the work on the default stream, and return when done. With no `host`, writing stores zeros.
kjit_status device_copy(Device *device, uint64_t to, uint64_t from, size_t bytes);
kjit_status device_write(Device *device, uint64_t address, const void *host, size_t bytes);
kjit_status device_read(Device *device, void *host, uint64_t address, size_t bytes);

// Says how much was asked for, and how much is free.
kjit_status host_memory_failure(size_t bytes);

enum { CURRENT_GPU = -1 };

kjit_status cuda_device_open(Device **device, int ordinal);
// Whether the machine plainly has no GPU: no driver, or one that works and sees none.
bool cuda_is_absent(void);
// The GPU whose memory this is.
kjit_status cuda_owner_of(uint64_t address, int *ordinal);
// Set in the child of a process that had started the driver, where locks may be held for good.
extern bool cuda_is_forked;
kjit_status cuda_refuse_fork(void);
kjit_status cpu_device_open(Device **device, bool runs_kernels);

#endif
