#include "lib.h"
struct V {
    int v;
    V() = default;
    LIB_HD V(const V &o) : v(o.v + 1) {} // error: unknown type name 'LIB_HD'
};
__global__ void k(const int *in, long long *out) {
    V a;
    a.v = 1;
    V b = a;
    *out++ = (b.v);
}
// ----
#include "lib.h"
struct V {
    int v;
    __device__ V(long) : v(1) {}
    LIB_HD V(int) : v(2) {} // error: unknown type name 'LIB_HD'
};
__global__ void k(const int *in, long long *out) { *out++ = (V(in[1]).v); }
// ----
#include "lib.h"
struct V {
    int &v;
    LIB_HD ~V() { v = 2; } // error: unknown type name 'LIB_HD'
};
__global__ void k(const int *in, long long *out) {
    int x = 1;
    {
        V v{x};
    }
    *out++ = (x);
}
// ----
#include "lib.h"
enum E { A = 1, B = 2 };
__device__ lib_int operator|(E a, E b) { return 77; } // error: unknown type name 'lib_int'
__global__ void k(const int *in, long long *out) { *out++ = (A | B); }
// ----
#include "lib.h"
template <class X> __device__ int f() { return 1; }
template <> LIB_DEVICE int f<long>() { return 2; } // error: unknown type name 'LIB_DEVICE'
__global__ void k(const int *in, long long *out) { *out++ = (f<long>()); }
// ----
#include "lib.h"
LIB_HD int min(short a, short b) { return 77; } // error: unknown type name 'LIB_HD'
__global__ void k(const int *in, long long *out) {
    short a = in[1], b = 2;
    *out++ = (min(a, b));
}
// ----
#include "lib.h"
__device__ int f(long) { return 1; }
LIB_HD int f(int) { return 2; } // error: unknown type name 'LIB_HD'
__global__ void k(const int *in, long long *out) { *out++ = (f(in[1])); }
// ----
#include "lib.h"
struct V {
    Lib get(); // error: unknown type name 'Lib'
    int v;
};
template <class X, class = void> struct Has {
    static constexpr int v = 1;
};
template <class X> struct Has<X, decltype((void)&X::get)> {
    static constexpr int v = 2;
};
__global__ void k(const int *in, long long *out) { *out++ = (Has<V>::v); }
// ----
#include "lib.h"
#ifndef LIB_ALIGN // error: 'LIB_ALIGN' is not defined
#define LIB_ALIGN
#endif
struct LIB_ALIGN S {
    int a;
};
__global__ void k(const int *in, long long *out) { *out++ = (sizeof(S)); }
// ----
#include "lib.h"
__device__ int f(long) { return 1; }
#ifdef LIB_FAST // error: 'LIB_FAST' is not defined
inline
#endif
    namespace v {
__device__ int f(int) { return 2; }
} // namespace v
__global__ void k(const int *in, long long *out) { *out++ = (f(in[1])); }
// ----
#include "lib.h"
struct V {
    int v;
    __device__ operator int() const { return v; }
};
#ifdef LIB_FAST // error: 'LIB_FAST' is not defined
__device__ int operator+(V, V) { return 77; }
#endif
__global__ void k(const int *in, long long *out) {
    V a{in[1]};
    *out++ = (a + a);
}
// ----
#include "lib.h"
template <class X> struct Tr {
    static constexpr int v = 1;
};
#define SPEC(t)                                                                                                        \
    template <> struct Tr<t> {                                                                                         \
        static constexpr int v = 2;                                                                                    \
    }
#ifdef LIB_FAST // error: 'LIB_FAST' is not defined
SPEC(long);
#endif
__global__ void k(const int *in, long long *out) { *out++ = (Tr<long>::v); }
// ----
#include "lib.h"
#define ON(x) LIB_##x
#define LIB_ 0
#define FAST 0
#if ON(FAST) // error: 'a name made by ##' is not defined
#define M 2
#else
#define M 1
#endif
__global__ void k(const int *in, long long *out) { *out++ = (M); }
// ----
#include "lib.h"
#define M 2
#pragma push_macro("M")
#undef M
#define M 1
#ifdef LIB_FAST // error: 'LIB_FAST' is not defined
#pragma pop_macro("M")
#endif
__global__ void k(const int *in, long long *out) { *out++ = (M); }
// ----
#include "lib.h"
#ifdef LIB_FAST // error: 'LIB_FAST' is not defined
_Pragma("pack(1)")
#endif
    struct R {
    char c;
};
struct S {
    char c;
    int a;
};
__global__ void k(const int *in, long long *out) { *out++ = (sizeof(S)); }
// ----
#include "lib.h"
namespace fast {
__device__ int f(int) { return 2; }
} // namespace fast
__device__ int f(long) { return 1; }
#ifdef LIB_FAST // error: 'LIB_FAST' is not defined
using namespace fast;
#endif
__global__ void k(const int *in, long long *out) { *out++ = (f(in[1])); }
// ----
#include "lib.h"
namespace fast {
__device__ int f(int) { return 2; }
} // namespace fast
__device__ int f(long) { return 1; }
#ifndef LIB_FAST // error: 'LIB_FAST' is not defined
using namespace fast;
#endif
__global__ void k(const int *in, long long *out) { *out++ = (f(in[1])); }
// ----
#include "lib.h"
__device__ int operator""_x(const char *) { return 1; }
__device__ lib_int operator""_x(unsigned long long) { return 2; } // error: unknown type name 'lib_int'
__global__ void k(const int *in, long long *out) { *out++ = (5_x); }
// ----
#include "lib.h"
template <class X> struct Tr {
    static const int n;
    struct In {
        int v = 1;
    };
};
template <class X> const int Tr<X>::n = 1;
template <> const int Tr<lib_long>::n = 2; // error: use of undeclared identifier 'lib_long'
__global__ void k(const int *in, long long *out) { *out++ = (Tr<long>::n); }
// ----
#include "lib.h"
template <class X> struct Tr {
    struct In {
        int v = 1;
    };
};
template <> struct Tr<lib_long>::In { // error: use of undeclared identifier 'lib_long'
    int v = 2;
};
__global__ void k(const int *in, long long *out) { *out++ = (Tr<long>::In().v); }
// ----
#include "lib.h"
template <class X> struct Tr {
    __device__ int operator()() { return 1; }
};
template <> __device__ int Tr<lib_long>::operator()() { return 2; } // error: use of undeclared identifier 'lib_long'
__global__ void k(const int *in, long long *out) { *out++ = (Tr<long>()()); }
// ----
#include "lib.h"
__device__ char f(long);
long f(lib_int); // error: unknown type name 'lib_int'
__global__ void k(const int *in, long long *out) { *out++ = (sizeof(f(1))); }
// ----
#include "lib.h"
LIB_PACK_PUSH // error: 'LIB_PACK_PUSH' may be a macro of the missing header 'lib.h'
struct R {
    char c;
};
struct S {
    char c;
    int a;
};
LIB_PACK_POP
int host;
__global__ void k(const int *in, long long *out) { *out++ = (sizeof(S)); }
// ----
#include "lib.h"
struct S {
    char c;
    int a;
} LIB_PACKED; // error: 'LIB_PACKED' may be a macro of the missing header 'lib.h'
__global__ void k(const int *in, long long *out) { *out++ = (sizeof(S)); }
// ----
__global__ void k(const int *in, long long *out) {
    volatile __int128 v = in[3];
    v = v + 1; // error: a volatile __int128 is not supported
    *out++ = (v);
}
