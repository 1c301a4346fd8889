// T is int4, uint4 or float4. A fetch is volatile so that it stays ahead of a store to the texture's memory.
#define KJIT_FETCH(type, constraint, shape, coordinate, places, ...) \
    asm volatile("tex." shape ".v4." type "." coordinate " {%0, %1, %2, %3}, [%4, {" places "}];" \
                 : constraint(texel.x), constraint(texel.y), constraint(texel.z), constraint(texel.w) \
                 : "l"(texture), __VA_ARGS__)
#define KJIT_MEMBER(name, parameters, ...) \
    static __device__ __forceinline__ T name parameters { \
        T texel; \
        typedef decltype(texel.x) Channel; \
        if constexpr ((Channel)0.5f != 0) KJIT_FETCH("f32", "=f", __VA_ARGS__); \
        else if constexpr ((Channel)-1 > 0) KJIT_FETCH("u32", "=r", __VA_ARGS__); \
        else KJIT_FETCH("s32", "=r", __VA_ARGS__); \
        return texel; \
    }
template <class T> struct kjit_texture {
    typedef unsigned long long Object;
    KJIT_MEMBER(tex1Dfetch, (Object texture, int x), "1d", "s32", "%5", "r"(x))
    KJIT_MEMBER(tex1D, (Object texture, float x), "1d", "f32", "%5", "f"(x))
    KJIT_MEMBER(tex2D, (Object texture, float x, float y), "2d", "f32", "%5, %6", "f"(x), "f"(y))
    KJIT_MEMBER(tex3D, (Object texture, float x, float y, float z), "3d", "f32", "%5, %6, %7, %7", "f"(x), "f"(y), "f"(z))
    KJIT_MEMBER(tex1DLayered, (Object texture, float x, int layer), "a1d", "f32", "%6, %5", "f"(x), "r"(layer))
    KJIT_MEMBER(tex2DLayered, (Object texture, float x, float y, int layer), "a2d", "f32", "%7, %5, %6, %6", "f"(x), "f"(y),
                "r"(layer))
};
#undef KJIT_MEMBER
#undef KJIT_FETCH
