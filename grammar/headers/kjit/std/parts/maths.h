// <cmath>: CUDA's own functions, and what C++ adds to them.
#include "kjit/scope/maths"
using float_t = float;
using double_t = double;

// An integer counts as a double.
template <class __T> using __integer = typename __kjit_if<__is_integral(__T), int>::type;
template <class __T, __integer<__T> = 0> double ldexp(__T __x, int __exponent) { return ::ldexp(double(__x), __exponent); }
template <class __T, __integer<__T> = 0> double scalbn(__T __x, int __exponent) { return ::scalbn(double(__x), __exponent); }
template <class __T, __integer<__T> = 0> double frexp(__T __x, int *__exponent) { return ::frexp(double(__x), __exponent); }
template <class __T> using __real_type = typename __either<__is_same(__kjit_number<__T>, float), float, double>::type;

template <class __T, class __R = __real_type<__T>> constexpr int fpclassify(__T __x) {
    __R __size = __x < 0 ? -__R(__x) : __R(__x);
    // These are the values of FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL and FP_NORMAL.
    return __size != __size ? 0 : __size > __limits<__R>::max() ? 1 : __size == 0 ? 2 : __size < __limits<__R>::min() ? 3 : 4;
}
template <class __T, class = __real_type<__T>> constexpr bool isnormal(__T __x) { return std::fpclassify(__x) == 4; }

#define __RELATION(name, result) \
    template <class __T, class __U, class __R = decltype(__real_type<__T>() + __real_type<__U>())> \
    constexpr bool name(__T __a, __U __b) { \
        __R __x = __a, __y = __b; \
        return result; \
    }
__RELATION(isgreater, __x > __y) __RELATION(isgreaterequal, __x >= __y)
__RELATION(isless, __x < __y) __RELATION(islessequal, __x <= __y)
__RELATION(islessgreater, __x < __y || __x > __y) __RELATION(isunordered, __x != __x || __y != __y)
#undef __RELATION
