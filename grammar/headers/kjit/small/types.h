// The three types of one format. The includer defines:
//   __ONE, __TWO, __FOUR   the types, and __STORAGE(count), those of their bits
//   __FORMAT               the class that converts, and __IS_SCALE if that is e8m0
//   __WITH_...             the parts that the source has not turned off
#define __FROM_REAL(__T) explicit __ONE(__T __a) : __x(__FORMAT::__narrow(__a, __T())) {}
#define __FROM_PAIR(__T) explicit __TWO(__T __a) : __x(__FORMAT::__narrow(__a.x, __a.y)) {}
#define __QUAD(a, b, c, d) __x(__FORMAT::__narrow(a, b) | __FORMAT::__narrow(c, d) << 2 * __FORMAT::__stride)
#define __FROM_PAIRS(__T) explicit __FOUR(__T __a, __T __b) : __QUAD(__a.x, __a.y, __b.x, __b.y) {}
#define __FROM_QUAD(__T) explicit __FOUR(__T __a) : __QUAD(__a.x, __a.y, __a.z, __a.w) {}
#define __FROM_INTEGER(__T) explicit __ONE(__T __a) : __x(__FORMAT::__from_integer(__a)) {}

struct __ONE {
    __STORAGE() __x;
    __ONE() = default;
#ifdef __WITH_CONVERSIONS
    __FROM_REAL(__half) __FROM_REAL(__nv_bfloat16) __FROM_REAL(float) __FROM_REAL(double)
    __FROM_INTEGER(short) __FROM_INTEGER(unsigned short) __FROM_INTEGER(int) __FROM_INTEGER(unsigned)
    __FROM_INTEGER(long) __FROM_INTEGER(unsigned long) __FROM_INTEGER(long long) __FROM_INTEGER(unsigned long long)
#ifdef __WITH_OPERATORS
    explicit operator __half() const { return __FORMAT::__to_halves(__x).x; }
    explicit operator __nv_bfloat16() const { return __FORMAT::__to_bfloats(__x).x; }
    explicit operator float() const { return __FORMAT::__to_floats(__x).x; }
    explicit operator double() const { return __FORMAT::__to_double(__x); }
    explicit operator bool() const { return __FORMAT::__to_bool(__x); }
    template <class __T, __KJIT_IF(__is_integral(__T) && !__is_same(__T, bool))> explicit operator __T() const {
        return __kjit_to_integer<__T>(__FORMAT::__to_floats(__x).x);
    }
#endif
#endif
};

struct __TWO {
    __STORAGE(x2) __x;
    __TWO() = default;
#ifdef __WITH_CONVERSIONS
    __FROM_PAIR(__half2) __FROM_PAIR(__nv_bfloat162) __FROM_PAIR(float2) __FROM_PAIR(double2)
#ifdef __WITH_OPERATORS
    explicit operator __half2() const { return __FORMAT::__to_halves(__x); }
    explicit operator float2() const { return __FORMAT::__to_floats(__x); }
#ifdef __IS_SCALE
    explicit operator __nv_bfloat162() const { return __FORMAT::__to_bfloats(__x); }
#endif
#endif
#endif
};

struct __FOUR {
    __STORAGE(x4) __x;
    __FOUR() = default;
#ifdef __WITH_CONVERSIONS
    __FROM_PAIRS(__half2) __FROM_PAIRS(__nv_bfloat162)
    __FROM_QUAD(float4) __FROM_QUAD(double4) __FROM_QUAD(double4_16a) __FROM_QUAD(double4_32a)
#ifdef __WITH_OPERATORS
    explicit operator float4() const {
        float2 __low = __FORMAT::__to_floats(__x), __high = __FORMAT::__to_floats(__x >> 2 * __FORMAT::__stride);
        return {__low.x, __low.y, __high.x, __high.y};
    }
#endif
#endif
};

#undef __ONE
#undef __TWO
#undef __FOUR
#undef __FORMAT
#undef __IS_SCALE
