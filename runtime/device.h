// What the runtime needs of a device. Handles are the device's own, and a NULL stream is its default stream.
#ifndef RUNTIME_DEVICE_H
#define RUNTIME_DEVICE_H

#include "compiler/artifact.h"

typedef struct Device Device;

// A launch that has passed every check.
typedef struct {
    const char *name;
    unsigned grid[3], block[3], shared_bytes;
    bool cooperative;
    kjit_stream *owner; // of `stream`
    void *stream;
    void **arguments;
    const uint64_t *extents; // in a checked launch, the bytes that each pointer stands for, or UNKNOWN_EXTENT
} Launch;

typedef enum { STREAM_IDLE, STREAM_BUSY, STREAM_CAPTURING } StreamState;

typedef struct {
    void (*close)(Device *device);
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

    // These follow the work on the default stream, and return when done. With no `host`, `write` stores zeros.
    kjit_status (*allocate)(Device *device, size_t bytes, uint64_t *address);
    void (*release)(Device *device, uint64_t address);
    kjit_status (*write)(Device *device, uint64_t address, const void *host, size_t bytes);
    kjit_status (*read)(Device *device, void *host, uint64_t address, size_t bytes);
    kjit_status (*copy)(Device *device, uint64_t to, uint64_t from, size_t bytes);

    // The allocation that holds the address. Returns false if there is none.
    bool (*locate)(Device *device, uint64_t address, uint64_t *start, uint64_t *size);

    // Brackets work that would spoil a graph capture. Returns false, and needs no end, if there is one in its way.
    bool (*aside_begin)(Device *device, void *stream, int *saved);
    void (*aside_end)(Device *device, int saved);

    kjit_status (*event_new)(Device *device, void **event);
    kjit_status (*event_record)(Device *device, void *event, void *stream);
    // Gives a negative time if `end` has not been reached.
    kjit_status (*event_elapsed)(Device *device, void *start, void *end, double *ms);
    void (*event_free)(Device *device, void *event);

    kjit_status (*stream_new)(Device *device, void **stream);
    kjit_status (*stream_wait)(Device *device, void *stream);
    StreamState (*stream_state)(Device *device, void *stream);
    void (*stream_free)(Device *device, void *stream);
} DeviceOperations;

struct Device {
    const DeviceOperations *operations;
    kjit_device_info info;
    const void *memory_owner; // devices that share this share their addresses and streams
    char name[128];
    bool is_dry;
};

enum { CURRENT_GPU = -1 };

kjit_status cuda_device_open(Device **device, int ordinal);
// Whether the machine plainly has no GPU: no driver, or one that works and sees none.
bool cuda_is_absent(void);
kjit_status cpu_device_open(Device **device, bool runs_kernels);

#endif
