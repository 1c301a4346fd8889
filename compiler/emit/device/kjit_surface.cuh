// Every access has the same operands: four words of data, the surface and three coordinates.
#define KJIT_OPERANDS "l"(surface), "r"(x), "r"(y), "r"(z) : "memory"
#define KJIT_READ(form, data, place) \
    asm volatile("suld.b." form " {" data "}, [%4, {" place "}];" : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3]) : KJIT_OPERANDS)
#define KJIT_WRITE(form, data, place) \
    asm volatile("sust.b." form " [%4, {" place "}], {" data "};" :: "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3]), KJIT_OPERANDS)
#define KJIT_IN_MODE(access, form, data, place) \
    { \
        if (mode == 0) access(form ".zero", data, place); \
        if (mode == 1) access(form ".clamp", data, place); \
        if (mode == 2) access(form ".trap", data, place); \
    }
#define KJIT_AT_SIZE(access, shape, place) \
    if constexpr (sizeof value == 1) KJIT_IN_MODE(access, shape ".b8", "%0", place) \
    if constexpr (sizeof value == 2) KJIT_IN_MODE(access, shape ".b16", "%0", place) \
    if constexpr (sizeof value == 4) KJIT_IN_MODE(access, shape ".b32", "%0", place) \
    if constexpr (sizeof value == 8) KJIT_IN_MODE(access, shape ".v2.b32", "%0, %1", place) \
    if constexpr (sizeof value == 16) KJIT_IN_MODE(access, shape ".v4.b32", "%0, %1, %2, %3", place)
#define KJIT_MEMBERS(name, shape, place, unused, ...) \
    static __device__ __forceinline__ T name##read(unsigned long long surface, __VA_ARGS__, int mode) { \
        unused; \
        unsigned w[4] = {}; \
        T value; \
        KJIT_AT_SIZE(KJIT_READ, shape, place) \
        memcpy(&value, w, sizeof value); \
        return value; \
    } \
    template <class V> \
    static __device__ __forceinline__ void name##write(unsigned long long surface, __VA_ARGS__, int mode, V value) { \
        unused; \
        unsigned w[4] = {}; \
        memcpy(w, &value, sizeof value); \
        KJIT_AT_SIZE(KJIT_WRITE, shape, place) \
    }
// T is what a read gives. A layer is passed as z.
template <class T> struct kjit_surface {
    KJIT_MEMBERS(surf1D, "1d", "%5", int y = 0; int z = 0, int x)
    KJIT_MEMBERS(surf2D, "2d", "%5, %6", int z = 0, int x, int y)
    KJIT_MEMBERS(surf3D, "3d", "%5, %6, %7, %7", , int x, int y, int z)
    KJIT_MEMBERS(surf1DLayered, "a1d", "%7, %5", int y = 0, int x, int z)
    KJIT_MEMBERS(surf2DLayered, "a2d", "%7, %5, %6, %6", , int x, int y, int z)
};
#undef KJIT_MEMBERS
#undef KJIT_AT_SIZE
#undef KJIT_IN_MODE
#undef KJIT_WRITE
#undef KJIT_READ
#undef KJIT_OPERANDS
