// Slices, transposes and reshapes.
#include "base/error.h"
#include "runtime/memory/array.h"

#include <inttypes.h>

#define BEGIN_VIEW(view, array, layout) \
    REQUIRE(view);                      \
    *(view) = NULL;                     \
    REQUIRE(array);                     \
    layout_of(&(layout), array)

static kjit_status view_of(kjit_array **view, const kjit_array *array, int64_t shift, Layout *layout, bool is_fortran) {
    const kjit_array_info *info = &array->info;
    TRY(array_make(view, info->buffer, info->offset + (size_t)shift, layout, is_fortran, info->is_read_only));
    bool is_fortran_import = info->fits_plain_pointer && !info->is_contiguous;
    if (is_fortran_import) (*view)->info.fits_plain_pointer |= layout_is_packed(layout, true);
    return KJIT_OK;
}

kjit_status kjit_array_slice_axis(kjit_array **slice, kjit_array *array, size_t axis, int64_t first, int64_t count,
                                  int64_t step) {
    Layout layout;
    BEGIN_VIEW(slice, array, layout);
    if (axis >= layout.rank)
        return FAIL(KJIT_ERROR_ARGUMENT, "there is no axis %zu: the array has %zu", axis, layout.rank);
    if (!step) return FAIL(KJIT_ERROR_ARGUMENT, "the step of a slice cannot be zero");
    int64_t extent = layout.shape[axis];
    __int128 last = first + ((__int128)count - 1) * step;
    if (count < 0 || first < 0 || first > extent - (count > 0) || (count && (last < 0 || last >= extent)))
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "cannot take %" PRId64 " elements from %" PRId64 " on, in steps of %" PRId64
                    ": along axis %zu the array has %" PRId64,
                    count, first, step, axis, extent);
    int64_t shift = count && layout.count ? first * layout.strides[axis] : 0;
    layout.shape[axis] = count;
    if (count > 1 && layout.count) layout.strides[axis] *= step;
    return view_of(slice, array, shift, &layout, array->info.is_fortran);
}

kjit_status kjit_array_slice(kjit_array **slice, kjit_array *array, size_t first, size_t count) {
    return kjit_array_slice_axis(slice, array, 0, (int64_t)first, (int64_t)count, 1);
}

kjit_status kjit_array_transpose(kjit_array **view, kjit_array *array, const size_t *axes) {
    Layout layout;
    BEGIN_VIEW(view, array, layout);
    uint64_t taken = 0;
    for (size_t i = 0; i < layout.rank; i++) {
        size_t axis = axes ? axes[i] : layout.rank - 1 - i;
        if (axis >= layout.rank || taken >> axis & 1)
            return FAIL(KJIT_ERROR_ARGUMENT, "axes[%zu] is %zu, but each of the array's %zu axes must be named once", i,
                        axis, layout.rank);
        taken |= (uint64_t)1 << axis;
        layout.shape[i] = array->info.shape[axis], layout.strides[i] = array->info.strides[axis];
    }
    return view_of(view, array, 0, &layout, array->info.is_fortran && !layout_is_packed(&layout, false));
}

// From the fastest axis on, each new axis takes its elements from a run of old ones that are evenly spaced.
static bool restride(Layout *after, const Layout *before, bool is_fortran) {
    size_t used = 0;
    int64_t left = 1, stride = (int64_t)kjit_type_size(before->type);
    for (size_t i = 0; i < after->rank; i++) {
        size_t axis = is_fortran ? i : after->rank - 1 - i;
        for (; left % after->shape[axis]; used++) {
            size_t old = is_fortran ? used : before->rank - 1 - used;
            if (before->shape[old] == 1) continue;
            if (left == 1) stride = before->strides[old];
            if (before->strides[old] != stride * left) return false;
            left *= before->shape[old];
        }
        after->strides[axis] = stride;
        left /= after->shape[axis], stride *= after->shape[axis];
    }
    return true;
}

kjit_status kjit_array_reshape(kjit_array **view, kjit_array *array, size_t rank, const int64_t *shape) {
    Layout before, after;
    BEGIN_VIEW(view, array, before);
    int64_t extents[KJIT_MAX_RANK], *open = NULL;
    bool is_fortran = array->info.is_fortran;
    for (size_t axis = 0; shape && axis < rank && axis < KJIT_MAX_RANK; axis++) {
        extents[axis] = shape[axis];
        if (shape[axis] == -1 && !open) *(open = &extents[axis]) = 1;
    }
    TRY(layout_make(&after, before.type, rank, shape ? extents : NULL, NULL, is_fortran));
    if (open && after.count) *open = (int64_t)(before.count / after.count);
    TRY(layout_make(&after, before.type, rank, extents, NULL, is_fortran));
    if (after.count != before.count)
        return FAIL(KJIT_ERROR_ARGUMENT, "the new shape holds %zu elements, and the array has %zu", after.count,
                    before.count);
    if (after.count && !restride(&after, &before, is_fortran))
        return FAIL(KJIT_ERROR_ARGUMENT,
                    "the array's elements are not spaced evenly enough to take that shape without a copy");
    return view_of(view, array, 0, &after, is_fortran);
}
