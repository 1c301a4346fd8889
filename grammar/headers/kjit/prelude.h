// What every kernel sees without an #include. The vector types and builtins that the source names follow it.
#define __KJIT_MARK(...) __attribute__((annotate(__VA_ARGS__)))
#define __global__ __KJIT_MARK("kjit.global")
#define __device__ __KJIT_MARK("kjit.device")
#define __shared__ __KJIT_MARK("kjit.shared")
#define __constant__ __KJIT_MARK("kjit.constant")
#define __managed__ __KJIT_MARK("kjit.managed")
#define __host__
#define __grid_constant__ __KJIT_MARK("kjit.grid_constant")
#define __forceinline__ inline __KJIT_MARK("kjit.forceinline")
#define __noinline__ __KJIT_MARK("kjit.noinline")
#define __launch_bounds__(...) __KJIT_MARK("kjit.launch_bounds", __VA_ARGS__)

// libclang hides the argument of an alignment, so each is repeated in an annotation.
#define __align__(n) __attribute__((aligned(n), annotate("kjit.align", n)))
#define __builtin_align__(n) __align__(n)
// As an attribute, it may follow __shared__ as nvcc lets it.
#define alignas(...) __align__((__kjit_alignment<__VA_ARGS__>()))
#define _Alignas alignas
template <class T> constexpr unsigned long __kjit_alignment() { return alignof(T); }
template <unsigned long N> constexpr unsigned long __kjit_alignment() { return N; }

#define restrict __restrict__
#define _Bool bool
#define typeof __typeof__
#define NULL __null

// Function-like, so that a mistyped feature is an error rather than zero.
#define KJIT_HAS(feature) __kjit_has_##feature()



typedef long clock_t;
typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long ulong;

template <bool, class T> struct __kjit_if {};
template <class T> struct __kjit_if<true, T> { typedef T type; };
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
