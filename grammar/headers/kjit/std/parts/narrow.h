// libcu++ knows half and bfloat16. Their header may come later, so they are told by a member.
template <class __T> struct __narrow_format {
    static constexpr int __fraction = __T::__format ? 7 : 10;
    static constexpr unsigned long __quiet = 1ul << (__fraction - 1);
    static constexpr __T __from(unsigned short __bits) { return __builtin_bit_cast(__T, __bits); }
};
template <class __T>
struct __limits<__T, decltype(void(__T::__format))>
    : __real_limits<__T, 15 - __narrow_format<__T>::__fraction, __narrow_format<__T>::__fraction, __narrow_format<__T>> {};

template <class __T, class = void> constexpr bool __is_narrow = false;
template <class __T> constexpr bool __is_narrow<__T, decltype(void(__T::__format))> = true;
// A call would otherwise go by way of float, and give a float.
#define __NOT_NARROW(name) \
    template <class... __A, __KJIT_IF((__is_narrow<__A> || ...))> \
    __KJIT_UNAVAILABLE("it is not supported on half or bfloat16; convert to float") void name(__A...);
#include "kjit/scope/narrow_maths"
#undef __NOT_NARROW
