texture<float, 2, cudaReadModeElementType> image; // error: CUDA 12 removed texture references; use a cudaTextureObject_t
__global__ void k(float *p) { *p = tex2D(image, 1, 2); }
// ----
texture<float4> row; // error: CUDA 12 removed texture references
__global__ void k(float4 *p) { *p = tex1Dfetch(row, 1); }
// ----
surface<void, 2> canvas; // error: CUDA 12 removed surface references; use a cudaSurfaceObject_t
__global__ void k() { surf2Dwrite(1, canvas, 0, 0); }
// ----
__global__ void k(cudaTextureObject_t t, float *p) {
    *p = tex2D(t, 1, 2); // error: a fetch is written as in tex2D<T>(texture, x, y)
}
// ----
__global__ void k(cudaTextureObject_t t, double *p) {
    *p = tex1Dfetch<double>(t, 1); // error: T has 1, 2 or 4 floats or integers of up to 32 bits
}
// ----
__global__ void k(cudaSurfaceObject_t s, float3 *p) {
    surf1Dwrite(*p, s, 0); // error: T has 1, 2 or 4 floats or integers
}
// ----
__global__ void k(cudaTextureObject_t t, float *p) {
    *p = tex2DLod<float>(t, 1, 2, 0); // error: tex2DLod is not supported: kjit has no mipmaps
}
// ----
__global__ void k(cudaTextureObject_t t, float *p) {
    tex1DGrad(p, t, 1, 2, 3); // error: tex1DGrad is not supported: kjit has no mipmaps
}
// ----
__global__ void k(cudaTextureObject_t t, float4 *p) {
    *p = tex2Dgather<float4>(t, 1, 2); // error: tex2Dgather is not supported
}
// ----
__global__ void k(cudaTextureObject_t t, float *p) {
    *p = texCubemap<float>(t, 1, 2, 3); // error: texCubemap is not supported: kjit has no cubemaps
}
// ----
__global__ void k(cudaSurfaceObject_t s) {
    surfCubemapwrite<int>(1, s, 0, 0, 0); // error: surfCubemapwrite is not supported: kjit has no cubemaps
}
// ----
__global__ void k(cudaTextureObject_t t, float *p, bool *is_resident) {
    *p = tex2D<float>(t, 1, 2, is_resident); // error: kjit has no sparse textures
}
