#ifndef RUNTIME_MEMORY_ARRAY_H
#define RUNTIME_MEMORY_ARRAY_H

#include "runtime/memory/buffer.h"

// Where an array's elements lie, around the one whose indices are all zero.
typedef struct {
    kjit_type type;
    size_t rank;
    int64_t shape[KJIT_MAX_RANK], strides[KJIT_MAX_RANK];
    // What layout_measure works out.
    size_t count;
    int64_t low, high; // in bytes: the start of the lowest element, and the end of the highest
} Layout;

struct kjit_array {
    atomic_uint references;
    uint64_t address;
    uint64_t start, bytes; // that its elements span
    const void *memory_owner;
    kjit_array_info info;
    int64_t sizes[]; // the shape, and then the strides
};

// With no strides, the elements are packed. Refuses what no array can be.
kjit_status layout_make(Layout *layout, kjit_type type, size_t rank, const int64_t *shape, const int64_t *strides,
                        bool is_fortran);
void layout_of(Layout *layout, const kjit_array *array);
bool layout_is_packed(const Layout *layout, bool is_fortran);
kjit_status array_make(kjit_array **array, kjit_buffer *buffer, size_t offset, Layout *layout, bool is_fortran,
                       bool is_read_only);

#endif
