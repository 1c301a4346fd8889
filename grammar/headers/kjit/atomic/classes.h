// <cuda/atomic> and <cuda/std/atomic>.
#ifdef __KJIT_LIBCUDACXX
#include "kjit/thread_scope.h"
#include "operations.h"

namespace cuda::std {
#if __cplusplus >= 202002L
enum class memory_order { relaxed, consume, acquire, release, acq_rel, seq_cst };
#define __NAME_ORDER(name) inline constexpr memory_order memory_order_##name = memory_order::name;
__NAME_ORDER(relaxed) __NAME_ORDER(consume) __NAME_ORDER(acquire)
__NAME_ORDER(release) __NAME_ORDER(acq_rel) __NAME_ORDER(seq_cst)
#undef __NAME_ORDER
#else
enum memory_order {
    memory_order_relaxed,
    memory_order_consume,
    memory_order_acquire,
    memory_order_release,
    memory_order_acq_rel,
    memory_order_seq_cst
};
#endif

constexpr int __scope_number(thread_scope __scope) {
    return __scope == thread_scope_system ? 4 : __scope == thread_scope_device ? 3 : __scope == thread_scope_block;
}

__forceinline__ void __pause() {
#if KJIT_HAS(nanosleep)
    __nanosleep(32);
#endif
}

// What is added to a value. A pointer moves by elements.
template <class __T> struct __step {
    using __type = __T;
    static __forceinline__ __T __add(__T *__address, __T __by, int __order, int __scope) {
        static_assert(__is_arithmetic(__T) && !__is_same(__T, bool), "only an atomic number or pointer can be added to");
        return __kjit_atomic::__update<__kjit_atomic::__add>(__address, __by, __order, __scope);
    }
    static __forceinline__ __T __after(__T __old, __T __by) { return __kjit_atomic::__combine<__kjit_atomic::__add>(__old, __by); }
};
template <class __T> struct __step<__T *> {
    using __type = long;
    static __forceinline__ __T *__add(__T **__address, long __by, int __order, int __scope) {
        return (__T *)__step<unsigned long>::__add((unsigned long *)__address, __by * sizeof(__T), __order, __scope);
    }
    static __forceinline__ __T *__after(__T *__old, long __by) { return __old + __by; }
};

// As in libcu++, it takes at least 4 bytes.
template <class __T, thread_scope __Scope> struct __owner {
    static_assert(__is_trivially_copyable(__T), "an atomic's type must be trivially copyable");
    __kjit_atomic::__cell<__T, (sizeof(__kjit_atomic::__bits<__T>) + 3) / 4 * 4> __held;
    __owner() = default;
    __owner(const __owner &) = delete;
    constexpr __owner(__T __value) noexcept : __held{__value} {}
    __owner &operator=(const __owner &) = delete;
#define __QUALIFIER volatile
#define __READER const volatile
#define __ADDRESS (__T *)this
#include "methods.h"
};

#if KJIT_HAS(atomic_ref)
#define __GATE
#else
#define __GATE __KJIT_REFUSED("atomic_ref needs CUDA 11.6 or newer and sm_60 or newer (feature 'atomic_ref')")
#endif
template <class __Referred, thread_scope __Scope, class __T = __remove_cv(__Referred)> struct __referrer {
    static_assert(!(sizeof(__T) & (sizeof(__T) - 1)), "the size of an atomic_ref's type must be 1, 2, 4 or 8 bytes");
    static constexpr size_t required_alignment = sizeof(__T);
    __T *__address;
    __GATE __forceinline__ explicit __referrer(__Referred &__object) : __address((__T *)__builtin_addressof(__object)) {}
    __referrer(const __referrer &) = default;
    __referrer &operator=(const __referrer &) = delete;
#define __QUALIFIER const
#define __READER const
#define __ADDRESS __address
#include "methods.h"
};
#undef __GATE

#define __ASSIGNMENT(qualifier) \
    __forceinline__ __remove_cv(__T) operator=(__remove_cv(__T) __value) qualifier noexcept { \
        this->store(__value); \
        return __value; \
    }
#define __CLASSES(parameters, scope) \
    template <class __T __UNWRAP parameters> struct atomic : ::cuda::std::__owner<__T, scope> { \
        atomic() = default; \
        constexpr atomic(__T __value) noexcept : ::cuda::std::__owner<__T, scope>(__value) {} \
        __ASSIGNMENT() __ASSIGNMENT(volatile) \
    }; \
    template <class __T __UNWRAP parameters> struct atomic_ref : ::cuda::std::__referrer<__T, scope> { \
        __forceinline__ explicit atomic_ref(__T &__object) : ::cuda::std::__referrer<__T, scope>(__object) {} \
        __ASSIGNMENT(const) \
    };
#define __UNWRAP(...) __VA_ARGS__
__CLASSES((), thread_scope_system)

using atomic_bool = atomic<bool>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;
using atomic_long = atomic<long>;
using atomic_ulong = atomic<unsigned long>;
using atomic_llong = atomic<long long>;
using atomic_ullong = atomic<unsigned long long>;
using atomic_size_t = atomic<size_t>;

struct atomic_flag {
    __owner<unsigned, thread_scope_system> __is_set;
    atomic_flag() = default;
    constexpr atomic_flag(bool __value) noexcept : __is_set(__value) {}
#define __ORDER memory_order __order = memory_order_seq_cst
    __forceinline__ bool test(__ORDER) const volatile noexcept { return __is_set.load(__order); }
    __forceinline__ bool test_and_set(__ORDER) volatile noexcept { return __is_set.exchange(1, __order); }
    __forceinline__ void clear(__ORDER) volatile noexcept { __is_set.store(0, __order); }
    __forceinline__ void wait(bool __old, __ORDER) const volatile noexcept { __is_set.wait(__old, __order); }
#undef __ORDER
    void notify_one() volatile noexcept {}
    void notify_all() volatile noexcept {}
};

// C's spellings of the methods.
#define __FUNCTION_OF(name, method) \
    template <class __T, thread_scope __Scope, class... __A> \
    __forceinline__ auto name(const volatile __owner<__T, __Scope> *__object, __A... __arguments) noexcept { \
        return ((__owner<__T, __Scope> *)__object)->method(__arguments...); \
    }
#define __BOTH_FUNCTIONS(method) __FUNCTION_OF(atomic_##method, method) __FUNCTION_OF(atomic_##method##_explicit, method)
__BOTH_FUNCTIONS(load) __BOTH_FUNCTIONS(store) __BOTH_FUNCTIONS(exchange)
__BOTH_FUNCTIONS(fetch_add) __BOTH_FUNCTIONS(fetch_sub)
__BOTH_FUNCTIONS(fetch_and) __BOTH_FUNCTIONS(fetch_or) __BOTH_FUNCTIONS(fetch_xor)
#undef __BOTH_FUNCTIONS
#undef __FUNCTION_OF
template <class __T, thread_scope __Scope>
__forceinline__ void atomic_init(volatile __owner<__T, __Scope> *__object, __remove_cv(__T) __value) noexcept {
    __object->store(__value, memory_order_relaxed);
}

__forceinline__ void atomic_thread_fence(memory_order __order) noexcept {
    __kjit_atomic_fence(int(__order), __scope_number(thread_scope_system));
}
}

namespace cuda {
using ::cuda::std::memory_order;
#define __NAME_ORDER(name) inline constexpr memory_order memory_order_##name = ::cuda::std::memory_order_##name;
__NAME_ORDER(relaxed) __NAME_ORDER(consume) __NAME_ORDER(acquire)
__NAME_ORDER(release) __NAME_ORDER(acq_rel) __NAME_ORDER(seq_cst)
#undef __NAME_ORDER

__CLASSES((, thread_scope __Scope = thread_scope_system), __Scope)
#undef __UNWRAP
#undef __CLASSES
#undef __ASSIGNMENT

__forceinline__ void atomic_thread_fence(memory_order __order, thread_scope __scope = thread_scope_system) {
    if (__scope != thread_scope_thread) __kjit_atomic_fence(int(__order), ::cuda::std::__scope_number(__scope));
}
}
#endif
