// What every kernel sees without an #include. The vector types and builtins that the source names follow it.

// As an attribute, it may follow __shared__ as nvcc lets it.
#define alignas(...) __align__((__kjit_alignment<__VA_ARGS__>()))
#define _Alignas alignas
template <class T> constexpr unsigned long __kjit_alignment() { return alignof(T); }
template <unsigned long N> constexpr unsigned long __kjit_alignment() { return N; }

#define restrict __restrict__
#define _Bool bool
#define typeof __typeof__
#define NULL __null

typedef long clock_t;
typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long ulong;

template <bool, class T> struct __kjit_if {};
template <class T> struct __kjit_if<true, T> { typedef T type; };
// A template parameter that removes its template from an overload set unless the condition holds.
#define __KJIT_IF(...) typename __kjit_if<(__VA_ARGS__), int>::type = 0
template <class T> using __kjit_number = typename __kjit_if<__is_arithmetic(T), T>::type;
template <class T> using __kjit_16_bytes = typename __kjit_if<sizeof(T) == 16, T>::type;

struct __KJIT_MARK("kjit.native") uint3 { unsigned x, y, z; };
struct __KJIT_MARK("kjit.native") dim3 {
    unsigned x, y, z;
    __KJIT_MARK("kjit.aggregate") constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};

// nvcc includes these unasked.
#include "limits.h"
#include "math.h"
#include "array.h"

namespace std {}
