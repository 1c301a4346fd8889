// launch: 1,1,1 1,1,1 0
// Every function in both its forms, with every type. There is no object, so they are compiled but never reached.
template <class T> __device__ void fetch(cudaTextureObject_t t, T *to, float x, int i) {
    to[0] = tex1Dfetch<T>(t, i), tex1Dfetch(to + 1, t, i);
    to[2] = tex1D<T>(t, x), tex1D(to + 3, t, x);
    to[4] = tex2D<T>(t, x, 1), tex2D(to + 5, t, x, 1.0);
    to[6] = tex3D<T>(t, x, 1, 2), tex3D<T>(to + 7, t, x, 1, 2);
    to[8] = tex1DLayered<T>(t, x, i), tex1DLayered(to + 9, t, x, i);
    to[10] = tex2DLayered<T>(t, x, 1, i), tex2DLayered(to + 11, t, x, 1, i);
}

template <class T> __device__ void move(cudaSurfaceObject_t s, T *to, int x, cudaSurfaceBoundaryMode mode) {
    surf1Dwrite(surf1Dread<T>(s, x), s, x), surf1Dread(to, s, x, cudaBoundaryModeZero);
    surf2Dwrite(surf2Dread<T>(s, x, 1, mode), s, x, 2, cudaBoundaryModeClamp), surf2Dread(to + 1, s, x, 1);
    surf3Dwrite<T>(surf3Dread<T>(s, x, 1, 2), s, x, 2, 1, mode), surf3Dread(to + 2, s, x, 1, 2);
    surf1DLayeredwrite(surf1DLayeredread<T>(s, x, 1), s, x, 2), surf1DLayeredread(to + 3, s, x, 1);
    surf2DLayeredwrite(surf2DLayeredread<T>(s, x, 1, 2), s, x, 2, 1), surf2DLayeredread(to + 4, s, x, 1, 2);
}

template <class... T> __device__ void fetch_each(const int *in, void *out) { (fetch(in[0], (T *)out, in[1], in[2]), ...); }
template <class... T> __device__ void move_each(const int *in, void *out) {
    (move(in[0], (T *)out, in[1], (cudaSurfaceBoundaryMode)in[2]), ...);
}

#define FAMILIES(n) char##n, uchar##n, short##n, ushort##n, int##n, uint##n, float##n
#define TEXELS char, signed char, unsigned char, short, unsigned short, int, unsigned, float, FAMILIES(1), FAMILIES(2), FAMILIES(4)

// A program's own overloads stand beside CUDA's, and the form that returns finds them.
struct Level { int value; };
__device__ void tex1D(Level *to, cudaTextureObject_t t, float x) { to->value = t ? tex1D<int>(t, x) : 7; }
__device__ void surf1Dwrite(double value, cudaSurfaceObject_t s, int x) { surf1Dwrite(__double_as_longlong(value), s, x); }

__global__ void k(const int *in, long long *out) {
    cudaTextureObject_t texture = in[0];
    out[0] = tex1D<Level>(texture, 0).value + 5;
    out[1] = cudaBoundaryModeZero + 10 * cudaBoundaryModeClamp + 100 * cudaBoundaryModeTrap;
    if (!in[0]) return;
    fetch_each<TEXELS>(in, out);
    move_each<TEXELS, long long, unsigned long long, longlong1, ulonglong1, longlong2, ulonglong2>(in, out);
    surf1Dwrite(1.0, in[0], 0);
}
