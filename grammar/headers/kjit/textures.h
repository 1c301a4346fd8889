// Texture and surface objects.
typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };

// A fetch gives four channels of 32 bits, and a texel takes what it has room for.
template <class __T> struct __kjit_texel {};
#define __TEXEL(T, Wide, ...) \
    template <> struct __kjit_texel<T> { \
        typedef void result; \
        typedef Wide wide; \
        static __forceinline__ T __narrow(Wide __v) { return {__VA_ARGS__}; } \
    };
#define __TEXELS(T, family, Wide) \
    __TEXEL(T, Wide, (T)__v.x) \
    __TEXEL(family##1, Wide, (T)__v.x) \
    __TEXEL(family##2, Wide, (T)__v.x, (T)__v.y) \
    __TEXEL(family##4, Wide, (T)__v.x, (T)__v.y, (T)__v.z, (T)__v.w)
__TEXEL(char, int4, (char)__v.x)
__TEXELS(signed char, char, int4)
__TEXELS(unsigned char, uchar, uint4)
__TEXELS(short, short, int4)
__TEXELS(unsigned short, ushort, uint4)
__TEXELS(int, int, int4)
__TEXELS(unsigned, uint, uint4)
__TEXELS(float, float, float4)

// A surface moves bytes, whatever their type.
template <class __T> struct __kjit_surfel {};
#define __SURFEL(T, Bits) template <> struct __kjit_surfel<T> { typedef void result; typedef Bits bits; };
#define __SURFELS(T, family, One, Two) __SURFEL(T, One) __SURFEL(family##1, One) __SURFEL(family##2, Two)
__SURFEL(char, unsigned char)
__SURFELS(signed char, char, unsigned char, unsigned short) __SURFEL(char4, unsigned)
__SURFELS(unsigned char, uchar, unsigned char, unsigned short) __SURFEL(uchar4, unsigned)
__SURFELS(short, short, unsigned short, unsigned) __SURFEL(short4, uint2)
__SURFELS(unsigned short, ushort, unsigned short, unsigned) __SURFEL(ushort4, uint2)
__SURFELS(int, int, unsigned, uint2) __SURFEL(int4, uint4)
__SURFELS(unsigned, uint, unsigned, uint2) __SURFEL(uint4, uint4)
__SURFELS(float, float, unsigned, uint2) __SURFEL(float4, uint4)
__SURFELS(long long, longlong, uint2, uint4)
__SURFELS(unsigned long long, ulonglong, uint2, uint4)

#define __LIST(...) __VA_ARGS__
#define __FETCH(name, parameters, arguments) \
    template <class __T> \
    __forceinline__ typename __kjit_texel<__T>::result name(__T *__to, cudaTextureObject_t __texture, __LIST parameters) { \
        typedef __kjit_texel<__T> __Texel; \
        *__to = __Texel::__narrow(__kjit_##name(__texture, __LIST arguments, typename __Texel::wide{})); \
    } \
    template <class __T> __forceinline__ __T name(cudaTextureObject_t __texture, __LIST parameters) { \
        __T __texel; \
        name(&__texel, __texture, __LIST arguments); \
        return __texel; \
    }
#define __PLACE(parameters) \
    cudaSurfaceObject_t __surface, __LIST parameters, cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap
#define __SURFACE(name, parameters, arguments) \
    template <class __T> __forceinline__ typename __kjit_surfel<__T>::result name##read(__T *__to, __PLACE(parameters)) { \
        typedef typename __kjit_surfel<__T>::bits __Bits; \
        *__to = __builtin_bit_cast(__T, __kjit_##name##read(__surface, __LIST arguments, __mode, __Bits{})); \
    } \
    template <class __T> __forceinline__ __T name##read(__PLACE(parameters)) { \
        __T __value; \
        name##read(&__value, __surface, __LIST arguments, __mode); \
        return __value; \
    } \
    template <class __T> __forceinline__ typename __kjit_surfel<__T>::result name##write(__T __value, __PLACE(parameters)) { \
        typedef typename __kjit_surfel<__T>::bits __Bits; \
        __kjit_##name##write(__surface, __LIST arguments, __mode, __builtin_bit_cast(__Bits, __value)); \
    }
#define __LEFT_OUT(name, what) \
    template <class __T = void, class... __A> __KJIT_REFUSED(#name " is not supported: kjit has no " what) __T name(__A...);
#define __MIPMAPPED(name) __LEFT_OUT(name##Lod, "mipmaps") __LEFT_OUT(name##Grad, "mipmaps")
#define __SPARSE(name, parameters) \
    template <class __T> __KJIT_REFUSED(#name " cannot say what is resident: kjit has no sparse textures") \
    __T name(cudaTextureObject_t, __LIST parameters, bool *); \
    template <class __T> __KJIT_REFUSED(#name " cannot say what is resident: kjit has no sparse textures") \
    void name(__T *, cudaTextureObject_t, __LIST parameters, bool *);

// In the global scope, these would give way to a program's own overloads instead of standing beside them.
inline namespace __kjit_textures {
__FETCH(tex1Dfetch, (int __x), (__x))
__FETCH(tex1D, (float __x), (__x))
__FETCH(tex2D, (float __x, float __y), (__x, __y))
__FETCH(tex3D, (float __x, float __y, float __z), (__x, __y, __z))
__FETCH(tex1DLayered, (float __x, int __layer), (__x, __layer))
__FETCH(tex2DLayered, (float __x, float __y, int __layer), (__x, __y, __layer))
__SURFACE(surf1D, (int __x), (__x))
__SURFACE(surf2D, (int __x, int __y), (__x, __y))
__SURFACE(surf3D, (int __x, int __y, int __z), (__x, __y, __z))
__SURFACE(surf1DLayered, (int __x, int __layer), (__x, __layer))
__SURFACE(surf2DLayered, (int __x, int __y, int __layer), (__x, __y, __layer))

__SPARSE(tex2D, (float, float))
__SPARSE(tex3D, (float, float, float))
__SPARSE(tex2DLayered, (float, float, int))
__MIPMAPPED(tex1D) __MIPMAPPED(tex2D) __MIPMAPPED(tex3D) __MIPMAPPED(tex1DLayered) __MIPMAPPED(tex2DLayered)
__MIPMAPPED(texCubemap) __MIPMAPPED(texCubemapLayered)
__LEFT_OUT(tex2Dgather, "texture gather")
__LEFT_OUT(texCubemap, "cubemaps") __LEFT_OUT(texCubemapLayered, "cubemaps")
__LEFT_OUT(surfCubemapread, "cubemaps") __LEFT_OUT(surfCubemapLayeredread, "cubemaps")
__LEFT_OUT(surfCubemapwrite, "cubemaps") __LEFT_OUT(surfCubemapLayeredwrite, "cubemaps")
}

#undef __SPARSE
#undef __MIPMAPPED
#undef __LEFT_OUT
#undef __SURFACE
#undef __PLACE
#undef __FETCH
#undef __LIST
#undef __SURFELS
#undef __SURFEL
#undef __TEXELS
#undef __TEXEL
