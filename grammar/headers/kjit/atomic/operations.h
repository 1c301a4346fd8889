// Atomic operations on any type of up to 8 bytes, from the builtins on its bits. Orders and scopes are numbered as
// grammar/builtins/atomics.def says.
#pragma once
namespace __kjit_atomic {
enum __operation { __add, __exchange, __and, __or, __xor, __min, __max };
enum { __relaxed, __consume, __acquire, __release, __acq_rel, __seq_cst };

template <size_t __Size> struct __word {
    static_assert(__Size <= 8, "an atomic may have at most 8 bytes");
    using __type = unsigned long long;
};
template <> struct __word<1> { using __type = unsigned char; };
template <> struct __word<2> { using __type = unsigned short; };
template <> struct __word<3> { using __type = unsigned; };
template <> struct __word<4> { using __type = unsigned; };
template <class __T> using __bits = typename __word<sizeof(__T)>::__type;

// A value, and the zeros that fill out its word.
template <class __T, size_t __Size, size_t __Rest = __Size - sizeof(__T)> struct __attribute__((aligned(__Size))) __cell {
    __T __value;
    unsigned char __zeros[__Rest];
};
template <class __T, size_t __Size> struct __attribute__((aligned(__Size))) __cell<__T, __Size, 0> { __T __value; };

template <class __T> __forceinline__ __bits<__T> __to_bits(__T __value) {
    if constexpr (sizeof(__T) == sizeof(__bits<__T>)) return __builtin_bit_cast(__bits<__T>, __value);
    else return __builtin_bit_cast(__bits<__T>, (__cell<__T, sizeof(__bits<__T>)>{__value}));
}
template <class __T> __forceinline__ __T __from_bits(__bits<__T> __word) {
    if constexpr (sizeof(__T) == sizeof(__word)) return __builtin_bit_cast(__T, __word);
    else return __builtin_bit_cast(__cell<__T, sizeof(__word)>, __word).__value;
}

// PTX has no atomics in local memory, where no other thread can be.
template <class __W> __forceinline__ __W __load_bits(const __W *__address, int __order, int __scope) {
    return __isLocal(__address) ? *(const volatile __W *)__address : __kjit_atomic_load(__address, __order, __scope);
}
template <class __W> __forceinline__ __W __swap_bits(__W *__address, __W __expected, __W __value, int __order, int __scope) {
    if (!__isLocal(__address)) return __kjit_atomic_cas(__address, __expected, __value, __order, __scope);
    __W __old = *(volatile __W *)__address;
    if (__old == __expected) *(volatile __W *)__address = __value;
    return __old;
}

template <class __T> __forceinline__ __T __load(const __T *__address, int __order, int __scope) {
    return __from_bits<__T>(__load_bits((const __bits<__T> *)__address, __order, __scope));
}

template <class __T> __forceinline__ void __store(__T *__address, __T __value, int __order, int __scope) {
    if (__isLocal(__address)) *(volatile __bits<__T> *)__address = __kjit_atomic::__to_bits(__value);
    else __kjit_atomic_store((__bits<__T> *)__address, __kjit_atomic::__to_bits(__value), __order, __scope);
}

// The instruction has one order, which must be as strong as both.
constexpr int __stronger(int __success, int __failure) {
    if (__success == __release && __failure != __relaxed && __failure < __release) return __acq_rel;
    return __success > __failure ? __success : __failure;
}

template <class __T>
__forceinline__ bool __compare_exchange(__T *__address, __T *__expected, __T __value, int __order, int __scope) {
    __bits<__T> __assumed = __kjit_atomic::__to_bits(*__expected);
    __bits<__T> __found = __swap_bits((__bits<__T> *)__address, __assumed, __kjit_atomic::__to_bits(__value), __order, __scope);
    if (__found != __assumed) *__expected = __from_bits<__T>(__found);
    return __found == __assumed;
}

template <__operation __How, class __T> __forceinline__ __T __combine(__T __old, __T __value) {
    if constexpr (__How == __add && __is_integral(__T)) return __T(__bits<__T>(__old) + __bits<__T>(__value));
    else if constexpr (__How == __add) return __old + __value;
    else if constexpr (__How == __exchange) return __value;
    else if constexpr (__How == __and) return __old & __value;
    else if constexpr (__How == __or) return __old | __value;
    else if constexpr (__How == __xor) return __old ^ __value;
    else if constexpr (__How == __min) return __value < __old ? __value : __old;
    else return __value > __old ? __value : __old;
}

// Returns the old value.
template <__operation __How, class __T> __forceinline__ __T __update(__T *__address, __T __value, int __order, int __scope) {
    using __W = __bits<__T>;
    if constexpr (sizeof(__W) >= 4 && __is_floating_point(__T) && __How == __add) {
        if (!__isLocal(__address)) return __kjit_atomic_update<__How>(__address, __value, __order, __scope);
    } else if constexpr (sizeof(__W) >= 4 && __is_integral(__T) && __is_signed(__T) && __How >= __min) {
        using __Signed = __make_signed(__W);
        if (!__isLocal(__address)) return __kjit_atomic_update<__How>((__Signed *)__address, __Signed(__value), __order, __scope);
    } else if constexpr (sizeof(__W) >= 4 && (__is_integral(__T) || __How == __exchange)) {
        if (!__isLocal(__address))
            return __from_bits<__T>(__kjit_atomic_update<__How>((__W *)__address, __kjit_atomic::__to_bits(__value), __order, __scope));
    }
    __W __found = __load_bits((__W *)__address, __relaxed, __scope), __assumed;
    do {
        __assumed = __found;
        __T __wanted = __kjit_atomic::__combine<__How>(__from_bits<__T>(__assumed), __value);
        __found = __swap_bits((__W *)__address, __assumed, __kjit_atomic::__to_bits(__wanted), __order, __scope);
    } while (__found != __assumed);
    return __from_bits<__T>(__found);
}

template <class __T> __forceinline__ __T __negated(__T __value) {
    if constexpr (__is_integral(__T)) return __T(0 - __bits<__T>(__value));
    else return -__value;
}
}
