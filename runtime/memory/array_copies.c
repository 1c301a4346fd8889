// Copies between an array and the host. The device sees only forward runs of rows; the host puts the elements in order.
#include "base/error.h"
#include "runtime/memory/array.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t extent, device, host; // the strides
} Axis;

typedef struct {
    Device *device;
    bool writes;
    size_t size, rank;
    Axis axes[KJIT_MAX_RANK]; // from the device's shortest stride, which are all made positive
    uint64_t address;
    char *host;
} Copy;

static void sort_axes(Copy *copy, const Layout *layout, const int64_t *host_strides) {
    for (size_t i = 0; i < layout->rank; i++) {
        Axis axis = {layout->shape[i], layout->strides[i], host_strides[i]};
        if (axis.extent == 1) continue;
        if (axis.device < 0) {
            copy->address += (uint64_t)(axis.device * (axis.extent - 1)), copy->host += axis.host * (axis.extent - 1);
            axis.device = -axis.device, axis.host = -axis.host;
        }
        size_t at = copy->rank++;
        for (; at && copy->axes[at - 1].device > axis.device; at--) copy->axes[at] = copy->axes[at - 1];
        copy->axes[at] = axis;
    }
}

// Between the host's own layout and `packed`, which has the elements in the order of the axes. Returns its end.
static char *shuffle(const Copy *copy, size_t rank, char *host, char *packed) {
    if (!rank)
        return memcpy(copy->writes ? packed : host, copy->writes ? host : packed, copy->size), packed + copy->size;
    for (int64_t i = 0; i < copy->axes[rank - 1].extent; i++)
        packed = shuffle(copy, rank - 1, host + i * copy->axes[rank - 1].host, packed);
    return packed;
}

// The first `joined` axes make one row of `width` bytes.
static kjit_status move_rows(const Copy *copy, size_t rank, size_t joined, uint64_t width, uint64_t address,
                             char **packed) {
    const Axis *axis = rank > joined ? &copy->axes[rank - 1] : &(Axis){.extent = 1};
    for (int64_t i = 0; rank > joined + 1 && i < axis->extent; i++)
        TRY(move_rows(copy, rank - 1, joined, width, address + (uint64_t)(i * axis->device), packed));
    if (rank > joined + 1) return KJIT_OK;
    uint64_t host = (uintptr_t)*packed, height = (uint64_t)axis->extent, pitch = (uint64_t)axis->device;
    *packed += width * height;
    Transfer transfer = copy->writes ? (Transfer){address, host, width, height, pitch, width}
                                     : (Transfer){host, address, width, height, width, pitch};
    return copy->device->operations->transfer(copy->device, &transfer, OWN_STREAM);
}

static kjit_status copy_elements(kjit_array *array, const Layout *layout, char *host, const int64_t *host_strides,
                                 bool writes) {
    Copy copy = {.device = array->info.buffer->info.context->device,
                 .writes = writes,
                 .size = kjit_type_size(layout->type),
                 .address = array->address,
                 .host = host};
    if (writes && array->info.is_read_only) return FAIL(KJIT_ERROR_ARGUMENT, "the array is read-only");
    if (layout->count && !host) return FAIL(KJIT_ERROR_ARGUMENT, "the host memory of a copy is NULL");
    TRY(buffer_settle(array->info.buffer));
    if (!layout->count) return KJIT_OK;
    sort_axes(&copy, layout, host_strides);
    size_t joined = 0;
    int64_t width = (int64_t)copy.size, expected = width;
    for (; joined < copy.rank && copy.axes[joined].device == width; joined++) width *= copy.axes[joined].extent;
    bool is_in_order = true;
    for (size_t i = 0; i < copy.rank; expected *= copy.axes[i++].extent) is_in_order &= copy.axes[i].host == expected;
    char *packed = is_in_order ? copy.host : malloc((size_t)expected), *cursor = packed;
    if (!packed) return host_memory_failure((size_t)expected);
    if (writes && !is_in_order) shuffle(&copy, copy.rank, copy.host, packed);
    kjit_status status = move_rows(&copy, copy.rank, joined, (uint64_t)width, copy.address, &cursor),
                waited = copy.device->operations->stream_wait(copy.device, OWN_STREAM);
    if (!writes && !is_in_order && status == KJIT_OK && waited == KJIT_OK) shuffle(&copy, copy.rank, copy.host, packed);
    if (!is_in_order) free(packed);
    return status == KJIT_OK ? waited : status;
}

static kjit_status copy_packed(kjit_array *array, size_t count, char *host, bool writes) {
    if (!array) return FAIL(KJIT_ERROR_ARGUMENT, "the array of a copy is NULL");
    const kjit_array_info *info = &array->info;
    Layout layout, on_host;
    if (count > info->count)
        return FAIL(KJIT_ERROR_ARGUMENT, "cannot copy %zu elements: the array has %zu", count, info->count);
    if (info->is_contiguous || info->rank == 1)
        TRY(layout_make(&layout, info->type, 1, &(int64_t){(int64_t)count}, info->is_contiguous ? NULL : info->strides,
                        false));
    else if (count == info->count)
        layout_of(&layout, array);
    else
        return FAIL(KJIT_ERROR_ARGUMENT, "the array is not contiguous, so copy all its %zu elements, or a slice",
                    info->count);
    TRY(layout_make(&on_host, layout.type, layout.rank, layout.shape, NULL, info->is_fortran));
    return copy_elements(array, &layout, host, on_host.strides, writes);
}

static kjit_status copy_strided(kjit_array *array, char *host, const int64_t *host_strides, bool writes) {
    if (!array || (array->info.rank && !host_strides))
        return FAIL(KJIT_ERROR_ARGUMENT, "the array of a copy, or the host's strides, is NULL");
    Layout layout;
    TRY(layout_make(&layout, array->info.type, array->info.rank, array->info.shape, host_strides, false));
    layout_of(&layout, array);
    return copy_elements(array, &layout, host, host_strides, writes);
}

kjit_status kjit_array_to_host(kjit_array *array, size_t count, void *host) {
    return copy_packed(array, count, host, false);
}

kjit_status kjit_array_write(kjit_array *array, size_t count, const void *host) {
    return copy_packed(array, count, (char *)host, true);
}

kjit_status kjit_array_to_host_strided(kjit_array *array, void *host, const int64_t *host_strides) {
    return copy_strided(array, host, host_strides, false);
}

kjit_status kjit_array_write_strided(kjit_array *array, const void *host, const int64_t *host_strides) {
    return copy_strided(array, (char *)host, host_strides, true);
}
