// Part of ../narrow.h: the types, and the ways into and out of them.
struct __OTHER;
struct __align__(2) __ONE_RAW { unsigned short x; };
struct __align__(4) __TWO_RAW { unsigned short x, y; };

struct __align__(2) __ONE {
    static constexpr int __format = __FORMAT;
    unsigned short __x;
    __ONE() = default;
    constexpr __ONE(const __ONE_RAW &__raw) : __x(__raw.x) {}
    operator __ONE_RAW() const { return {__x}; }
    operator __ONE_RAW() const volatile { return {__x}; }

    // A volatile value moves as its bits. These are templates so that they lose to the plain copy.
    template <class __T, __KJIT_IF(__is_convertible(const __T &, __ONE_RAW))>
    volatile __ONE &operator=(const __T &__from) volatile {
        __x = __bits_of(__from);
        return *this;
    }
    template <class __T, __KJIT_IF(__is_convertible(const __T &, __ONE_RAW) && !__is_same(__T, __ONE))>
    __ONE &operator=(const __T &__from) {
        __x = __bits_of(__from);
        return *this;
    }
    template <int = 0> volatile __ONE &operator=(const volatile __ONE_RAW &__from) volatile {
        __x = __from.x;
        return *this;
    }

#ifdef __WITH_CONVERSIONS
    __ONE(float __value) : __x(__kjit_narrow<4 * __FORMAT>(__value)) {}
    template <class __T, __KJIT_IF(__is_arithmetic(__T) || (__is_enum(__T) && __is_convertible(__T, int)))>
    __ONE(__T __value) : __x(__kjit_narrow<4 * __FORMAT>(__kjit_odd_float(+__value))) {}
    template <class __T, __KJIT_IF(__is_same(__T, __OTHER))>
    explicit __ONE(__T __value) : __x(__kjit_narrow<4 * __FORMAT>(__kjit_widen<!__FORMAT>(__value.__x))) {}

    operator float() const { return __kjit_widen<__FORMAT>(__x); }
    template <class __T, __KJIT_IF(__is_integral(__T) && sizeof(__T) < 4)> constexpr operator __T() const {
        if constexpr (__is_same(__T, bool)) return __x & 0x7fff;
        else return __kjit_to_integer<__T>(__kjit_widen<__FORMAT>(__x));
    }
    // The way through float saturates alike, and leaves calls such as abs(h) unambiguous.
    template <class __T, __KJIT_IF(__is_integral(__T) && sizeof(__T) >= 4)> explicit operator __T() const {
        return __kjit_to_integer<__T>(__kjit_widen<__FORMAT>(__x));
    }
#endif

  private:
    static unsigned short __bits_of(__ONE_RAW __raw) { return __raw.x; }
};

struct __align__(4) __TWO {
    __ONE x, y;
    __TWO() = default;
    __KJIT_MARK("kjit.aggregate") constexpr __TWO(__ONE __x, __ONE __y) : x(__x), y(__y) {}
    __TWO(const __TWO_RAW &__raw) {
        x.__x = __raw.x;
        y.__x = __raw.y;
    }
    operator __TWO_RAW() const { return {x.__x, y.__x}; }
};

__FUNCTION __ONE __FROM_BITS(unsigned short __bits) {
    __ONE __made;
    __made.__x = __bits;
    return __made;
}
__FUNCTION __ONE __NAMED(__short_as_, )(short __bits) { return __FROM_BITS(__bits); }
__FUNCTION unsigned short __NAMED(__, _as_ushort)(__ONE __a) { return __a.__x; }
__FUNCTION short __NAMED(__, _as_short)(__ONE __a) { return __a.__x; }

// A value's bits as a place, for macros that serve both types. `two` is 2 for a pair, and else empty.
#define __BITS(two, value) __BITS_OF##two(value)
#define __BITS_OF(value) (value).__x
#define __BITS_OF2(value) (*(unsigned *)&(value))
#define __WORD(two) __WORD_OF##two
#define __WORD_OF unsigned short
#define __WORD_OF2 unsigned
// The same bits in each part.
#define __SPLAT(two, bits) (__WORD(two))((bits) * 0x10001u)
// Ends a function with these bits as its result, in its parameter __a.
#define __RETURN_BITS(two, bits) \
    __BITS(two, __a) = bits; \
    return __a

__FUNCTION float __NAMED(__, 2float)(__ONE __a) { return __WIDE(__a); }
__FUNCTION __ONE __NAMED(__float2, )(float __a) { return __NEAREST(__a); }
