// The methods of an atomic and of an atomic_ref. Each defines __ADDRESS, a __T *, and the qualifiers of its methods:
// __READER for those that change nothing, and __QUALIFIER for the rest.
#define __METHOD(result, name, ...) __forceinline__ result name(__VA_ARGS__) __QUALIFIER noexcept
#define __ORDER memory_order __order = memory_order_seq_cst
#define __WHERE int(__order), __scope_number(__Scope)

using value_type = __T;
using difference_type = typename __step<__T>::__type;
static constexpr bool is_always_lock_free = true;
bool is_lock_free() const volatile noexcept { return true; }

__forceinline__ __T load(__ORDER) __READER noexcept { return __kjit_atomic::__load(__ADDRESS, __WHERE); }
__forceinline__ operator __T() __READER noexcept { return load(); }
__METHOD(void, store, __T __value, __ORDER) { __kjit_atomic::__store(__ADDRESS, __value, __WHERE); }

#define __COMPARE_EXCHANGE(name) \
    __METHOD(bool, name, __T &__expected, __T __value, __ORDER) { \
        return __kjit_atomic::__compare_exchange(__ADDRESS, &__expected, __value, __WHERE); \
    } \
    __METHOD(bool, name, __T &__expected, __T __value, memory_order __success, memory_order __failure) { \
        return name(__expected, __value, memory_order(__kjit_atomic::__stronger(int(__success), int(__failure)))); \
    }
__COMPARE_EXCHANGE(compare_exchange_strong)
__COMPARE_EXCHANGE(compare_exchange_weak)

#define __FETCH(name, how) \
    __METHOD(__T, name, __T __value, __ORDER) { return __kjit_atomic::__update<__kjit_atomic::how>(__ADDRESS, __value, __WHERE); }
__FETCH(exchange, __exchange)
__FETCH(fetch_and, __and) __FETCH(fetch_or, __or) __FETCH(fetch_xor, __xor)
__FETCH(fetch_min, __min) __FETCH(fetch_max, __max)
__METHOD(__T, fetch_add, difference_type __by, __ORDER) { return __step<__T>::__add(__ADDRESS, __by, __WHERE); }
__METHOD(__T, fetch_sub, difference_type __by, __ORDER) { return fetch_add(__kjit_atomic::__negated(__by), __order); }

__METHOD(__T, operator++, int) { return fetch_add(1); }
__METHOD(__T, operator--, int) { return fetch_sub(1); }
__METHOD(__T, operator++, ) { return *this += 1; }
__METHOD(__T, operator--, ) { return *this -= 1; }
__METHOD(__T, operator+=, difference_type __by) { return __step<__T>::__after(fetch_add(__by), __by); }
__METHOD(__T, operator-=, difference_type __by) { return *this += __kjit_atomic::__negated(__by); }
__METHOD(__T, operator&=, __T __value) { return fetch_and(__value) & __value; }
__METHOD(__T, operator|=, __T __value) { return fetch_or(__value) | __value; }
__METHOD(__T, operator^=, __T __value) { return fetch_xor(__value) ^ __value; }

// A waiter polls, so nobody need be told.
__forceinline__ void wait(__T __old, __ORDER) __READER noexcept {
    while (__kjit_atomic::__to_bits(load(__order)) == __kjit_atomic::__to_bits(__old)) __pause();
}
__METHOD(void, notify_one, ) {}
__METHOD(void, notify_all, ) {}

#undef __FETCH
#undef __COMPARE_EXCHANGE
#undef __WHERE
#undef __ORDER
#undef __METHOD
#undef __QUALIFIER
#undef __READER
#undef __ADDRESS
