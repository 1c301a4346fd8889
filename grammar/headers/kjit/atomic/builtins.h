// The __nv_atomic builtins. They take more types than NVIDIA's do, and orders and scopes that are no literals.
#include "operations.h"
enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM };

#if KJIT_HAS(nv_atomics)
#define __GATE(name)
#else
#define __GATE(name) __KJIT_REFUSED("__nv_atomic_" #name " needs CUDA 12.8 or newer and sm_60 or newer (feature 'nv_atomics')")
#endif
#define __SCOPE int __scope = __NV_THREAD_SCOPE_SYSTEM
#define __DEFINE(result, name, ...) \
    template <class __T> __GATE(name) __forceinline__ result __nv_atomic_##name(__VA_ARGS__, __SCOPE)
#define __VALUE typename __kjit_if<true, __T>::type

__DEFINE(__T, load_n, const __T *__address, int __order) { return __kjit_atomic::__load(__address, __order, __scope); }
__DEFINE(void, load, const __T *__address, __T *__result, int __order) {
    *__result = __kjit_atomic::__load(__address, __order, __scope);
}
__DEFINE(void, store_n, __T *__address, __VALUE __value, int __order) {
    __kjit_atomic::__store(__address, __value, __order, __scope);
}
__DEFINE(void, store, __T *__address, const __T *__value, int __order) {
    __kjit_atomic::__store(__address, *__value, __order, __scope);
}
__DEFINE(__T, exchange_n, __T *__address, __VALUE __value, int __order) {
    return __kjit_atomic::__update<__kjit_atomic::__exchange>(__address, __value, __order, __scope);
}
__DEFINE(void, exchange, __T *__address, const __T *__value, __T *__result, int __order) {
    *__result = __kjit_atomic::__update<__kjit_atomic::__exchange>(__address, *__value, __order, __scope);
}
__DEFINE(bool, compare_exchange_n, __T *__address, __T *__expected, __VALUE __value, bool, int __success, int __failure) {
    return __kjit_atomic::__compare_exchange(__address, __expected, __value, __kjit_atomic::__stronger(__success, __failure), __scope);
}
__DEFINE(bool, compare_exchange, __T *__address, __T *__expected, const __T *__value, bool, int __success, int __failure) {
    return __kjit_atomic::__compare_exchange(__address, __expected, *__value, __kjit_atomic::__stronger(__success, __failure), __scope);
}

#define __UPDATE(name, how, operand) \
    __DEFINE(__kjit_number<__T>, fetch_##name, __T *__address, __VALUE __value, int __order) { \
        return __kjit_atomic::__update<__kjit_atomic::how>(__address, operand, __order, __scope); \
    } \
    __DEFINE(void, name, __T *__address, __kjit_number<__T> __value, int __order) { \
        __kjit_atomic::__update<__kjit_atomic::how>(__address, operand, __order, __scope); \
    }
__UPDATE(add, __add, __value)
__UPDATE(sub, __add, __kjit_atomic::__negated(__value))
__UPDATE(and, __and, __value)
__UPDATE(or, __or, __value)
__UPDATE(xor, __xor, __value)
__UPDATE(min, __min, __value)
__UPDATE(max, __max, __value)

// NVIDIA's is sequentially consistent in every order but one.
__GATE(thread_fence) __forceinline__ void __nv_atomic_thread_fence(int __order, __SCOPE) {
    __kjit_atomic_fence(__order == __NV_ATOMIC_ACQ_REL ? __order : __NV_ATOMIC_SEQ_CST, __scope);
}

#undef __UPDATE
#undef __VALUE
#undef __DEFINE
#undef __SCOPE
#undef __GATE
