// Copies and fills on a GPU.
#include "runtime/device/cuda/gpu.h"

#include <string.h>

static bool fits_one_move(uint64_t address, uint64_t bytes) { return bytes_in_one_move(address, bytes) == bytes; }

static int copy_row(uint64_t to, uint64_t from, uint64_t bytes, void *stream) {
    int result = CUDA_OK;
    for (uint64_t done = 0, part; done < bytes && !result; done += part) {
        part = bytes_in_one_move(to + done, bytes_in_one_move(from + done, bytes - done));
        result = cu.MemcpyAsync(to + done, from + done, part, stream);
    }
    return result;
}

static bool suits_2d_copy(const Transfer *t) {
    uint64_t narrower = t->to_pitch < t->from_pitch ? t->to_pitch : t->from_pitch;
    return t->height > 1 && narrower >= t->width && (t->to_pitch | t->from_pitch) < INT32_MAX &&
           fits_one_move(t->to, (t->height - 1) * t->to_pitch + t->width) &&
           fits_one_move(t->from, (t->height - 1) * t->from_pitch + t->width);
}

static int copy_rows(const Gpu *gpu, const Transfer *t, void *stream) {
    int result = use_stream(gpu, &stream);
    if (result) return result;
    if (suits_2d_copy(t)) {
        RowCopy copy = {{.memory_type = MEMORY_UNIFIED, .address = t->from, .pitch = t->from_pitch},
                        {.memory_type = MEMORY_UNIFIED, .address = t->to, .pitch = t->to_pitch},
                        t->width,
                        t->height};
        return cu.Memcpy2DAsync(&copy, stream);
    }
    for (uint64_t row = 0; row < t->height && !result; row++)
        result = copy_row(t->to + row * t->to_pitch, t->from + row * t->from_pitch, t->width, stream);
    return result;
}

static kjit_status gpu_transfer(Device *device, const Transfer *transfer, void *stream) {
    return ON_GPU(device, "copying memory", copy_rows(gpu_of(device), transfer, stream));
}

// The driver sets at most four bytes at a time, so a longer pattern is set a column at a time.
static int set_patterns(const Fill *fill, uint64_t address, uint64_t count, void *stream) {
    uint32_t words[4];
    int result = CUDA_OK;
    memcpy(words, fill->pattern, sizeof words);
    if (fill->pattern_bytes == 1) return cu.MemsetD8Async(address, fill->pattern[0], count, stream);
    if (fill->pattern_bytes == 2) return cu.MemsetD16Async(address, (uint16_t)words[0], count, stream);
    if (memcmp(words, words + 1, fill->pattern_bytes - 4) == 0)
        return cu.MemsetD32Async(address, words[0], count * fill->pattern_bytes / 4, stream);
    for (size_t i = 0; i < fill->pattern_bytes / 4 && !result; i++)
        result = cu.MemsetD2D32Async(address + 4 * i, fill->pattern_bytes, words[i], 1, count, stream);
    return result;
}

// A pattern that lies across two ranges of pinned memory is set a byte at a time.
static int set_memory(const Gpu *gpu, const Fill *fill, void *stream) {
    uint64_t size = fill->pattern_bytes;
    int result = use_stream(gpu, &stream);
    for (uint64_t done = 0; done < fill->count && !result;) {
        uint64_t address = fill->address + done * size;
        uint64_t count = bytes_in_one_move(address, (fill->count - done) * size) / size;
        if (count) result = set_patterns(fill, address, count, stream);
        for (size_t i = 0; !count && i < size && !result; i++)
            result = cu.MemsetD8Async(address + i, fill->pattern[i], 1, stream);
        done += count ? count : 1;
    }
    return result;
}

static kjit_status gpu_fill(Device *device, const Fill *fill, void *stream) {
    return ON_GPU(device, "filling memory", set_memory(gpu_of(device), fill, stream));
}

void gpu_add_moves(DeviceOperations *operations) {
    operations->transfer = gpu_transfer;
    operations->fill = gpu_fill;
}
