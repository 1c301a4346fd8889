// Inside namespace nvcuda::wmma. Element e of the matrix, counted by rows, is in lane e % 32 at index e / 32.
inline int __lane() { return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32; }

template <class __F, class __Layout> int __position(int __index, unsigned __stride) {
    int __e = (32 * __index + __lane()) % (__F::__rows * __F::__columns), __row = __e / __F::__columns, __column = __e % __F::__columns;
    return __is_same(__Layout, row_major) ? __row * __stride + __column : __column * __stride + __row;
}

template <class __F, class __Layout> void __load(__F &__fragment, const typename __F::element_type *__from, unsigned __stride, __Layout *) {
    __syncwarp();
    for (int __i = 0; __i < __F::num_elements; __i++) __fragment.x[__i] = __from[__position<__F, __Layout>(__i, __stride)];
    __syncwarp();
}

template <class __F, class __Layout> void __store(typename __F::element_type *__to, const __F &__fragment, unsigned __stride, __Layout *) {
    __syncwarp();
    for (int __i = 0; __i < __F::num_elements; __i++) __to[__position<__F, __Layout>(__i, __stride)] = __fragment.x[__i];
    __syncwarp();
}

// A program may have turned off the conversions of the 16-bit types. tf32 keeps ten bits of a float's fraction.
template <class __T> double __widened(__T __value) {
    if constexpr (sizeof(__T) == 2) return __kjit_widen<!__is_same(__T, __half)>(__value.__x);
    else return __value;
}
template <class __T> double __as_factor(__T __value) { return __widened(__value); }
inline double __as_factor(float __value) { return __uint_as_float(__float_as_uint(__value) & ~0x1fffu); }

template <class __F> void __gather(double *__whole, const __F &__fragment) {
    for (int __i = 0; __i < __F::__rows * __F::__columns / 32; __i++) {
        double __own = __as_factor(__fragment.x[__i]);
        for (int __from = 0; __from < 32; __from++) __whole[32 * __i + __from] = __shfl_sync(~0u, __own, __from);
    }
}

template <class __D, class __A, class __B, class __C> void mma_sync(__D &__d, const __A &__a, const __B &__b, const __C &__c) {
    static_assert(__A::__columns == __B::__rows && __D::__rows == __A::__rows && __D::__columns == __B::__columns && __C::__rows == __D::__rows, "the fragments of mma_sync must have one shape");
    double __left[__A::__rows * __A::__columns], __right[__B::__rows * __B::__columns];
    __gather(__left, __a);
    __gather(__right, __b);
    for (int __i = 0; __i < __D::num_elements; __i++) {
        int __e = 32 * __i + __lane(), __row = __e / __D::__columns, __column = __e % __D::__columns;
        double __sum = __widened(__c.x[__i]);
        for (int __k = 0; __k < __A::__columns; __k++) __sum = fma(__left[__row * __A::__columns + __k], __right[__k * __B::__columns + __column], __sum);
        if constexpr (__is_same(typename __D::element_type, int)) __d.x[__i] = (long long)__sum;
        else if constexpr (sizeof __d.x[0] == 2) __d.x[__i] = __float2half(__kjit_odd_float(__sum));
        else __d.x[__i] = __sum;
    }
}
