#include "runtime/device/device.h"

#include "base/error.h"

#include <unistd.h>

kjit_status device_copy(Device *device, uint64_t to, uint64_t from, size_t bytes) {
    TRY(device->operations->transfer(device, &(Transfer){.to = to, .from = from, .width = bytes, .height = 1},
                                     OWN_STREAM));
    return device->operations->stream_wait(device, OWN_STREAM);
}

kjit_status device_write(Device *device, uint64_t address, const void *host, size_t bytes) {
    if (host) return device_copy(device, address, (uintptr_t)host, bytes);
    TRY(device->operations->fill(device, &(Fill){.address = address, .count = bytes, .pattern_bytes = 1}, OWN_STREAM));
    return device->operations->stream_wait(device, OWN_STREAM);
}

kjit_status device_read(Device *device, void *host, uint64_t address, size_t bytes) {
    return device_copy(device, (uintptr_t)host, address, bytes);
}

const char *shape_name(TextureShape shape) {
    static const char *const names[] = {[SHAPE_BUFFER] = "buffer",
                                        [SHAPE_1D] = "1D",
                                        [SHAPE_2D] = "2D",
                                        [SHAPE_3D] = "3D",
                                        [SHAPE_1D_LAYERED] = "layered 1D",
                                        [SHAPE_2D_LAYERED] = "layered 2D"};
    return names[shape];
}

kjit_status host_memory_failure(size_t bytes) {
    return FAIL(KJIT_ERROR_MEMORY, "out of host memory: %zu bytes were asked for, and %ld are free", bytes,
                sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE));
}
