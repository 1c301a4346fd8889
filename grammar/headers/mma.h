// nvcuda::wmma. Which element a lane holds is the hardware's business on a GPU, and kjit/mma_cpu.h's on the CPU device.
#pragma once
#include <cuda_fp16.h>
#include "kjit/mma_bfloat.h"
namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision { struct tf32; }
enum layout_t { mem_row_major, mem_col_major };

template <class __T> struct __stored { typedef __T type; };
template <> struct __stored<precision::tf32> { typedef float type; };

template <class __Use, int __M, int __N, int __K, class __T, class __Layout = void> struct __align__(4) fragment {
    typedef typename __stored<__T>::type element_type, storage_element_type;
    static_assert(KJIT_HAS(wmma), "nvcuda::wmma needs CUDA 9.0 and sm_70 or newer (feature 'wmma')");
    static_assert(sizeof(element_type) != 1 || KJIT_HAS(wmma_integer), "integer fragments need CUDA 10.0 and sm_72 or newer (feature 'wmma_integer')");
    static_assert((__K == 16 && (__is_same(__Use, accumulator) || __is_same(__T, __half) || sizeof(element_type) == 1)) || KJIT_HAS(wmma_ampere),
                  "fragments of bfloat16, tf32 and double need CUDA 11.0 and sm_80 or newer (feature 'wmma_ampere')");
    static_assert(__is_same(__T, double) ? __M == 8 && __N == 8 && __K == 4 : __M * __N == 256 && __M >= 8 && __N >= 8 && (__K == 16 || (__K == 8 && __M == 16)),
                  "the shapes are 16x16x16, 32x8x16 and 8x32x16, with 16x16x8 for tf32 and 8x8x4 for double");
    static constexpr int __rows = __is_same(__Use, matrix_b) ? __K : __M, __columns = __is_same(__Use, matrix_a) ? __K : __N;
    static constexpr int num_elements = __is_same(__T, __half) && !__is_same(__Use, accumulator) ? 16 : __rows * __columns / 32;
    static constexpr int num_storage_elements = num_elements;
    element_type x[num_elements];
};

template <class __F> void fill_fragment(__F &__fragment, typename __F::element_type __value) {
#pragma unroll
    for (int __i = 0; __i < __F::num_elements; __i++) __fragment.x[__i] = __value;
}

inline float __float_to_tf32(float __x) { return __x != __x ? __x : __uint_as_float((__float_as_uint(__x) + 0x1000) & ~0x1fffu); }

#ifdef __KJIT_CPU__
#include "kjit/mma_cpu.h"
#else
#include "kjit/mma_gpu.h"
#endif

template <class __Use, int __M, int __N, int __K, class __T, class __Layout>
void load_matrix_sync(fragment<__Use, __M, __N, __K, __T, __Layout> &__fragment, const typename __stored<__T>::type *__from, unsigned __stride) {
    __load(__fragment, __from, __stride, (__Layout *)0);
}
template <int __M, int __N, int __K, class __T>
void load_matrix_sync(fragment<accumulator, __M, __N, __K, __T> &__fragment, const __T *__from, unsigned __stride, layout_t __layout) {
    if (__layout == mem_row_major) __load(__fragment, __from, __stride, (row_major *)0);
    else __load(__fragment, __from, __stride, (col_major *)0);
}
template <int __M, int __N, int __K, class __T>
void store_matrix_sync(__T *__to, const fragment<accumulator, __M, __N, __K, __T> &__fragment, unsigned __stride, layout_t __layout) {
    if (__layout == mem_row_major) __store(__to, __fragment, __stride, (row_major *)0);
    else __store(__to, __fragment, __stride, (col_major *)0);
}
}
}
