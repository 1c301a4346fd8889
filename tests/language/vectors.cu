// launch: 2,1,1 2,3,1 0
__device__ float4 unit = {1, 0, 0, 0};
__constant__ int2 steps[2] = {{1, 2}, {3, 4}};

__global__ void __launch_bounds__(64, 2) k(const int *__restrict__ in, long long *out) {
    if (blockIdx.x != 1 || threadIdx.x != 1 || threadIdx.y != 2) return;
    int n = 0;
    uint3 index = threadIdx;
    dim3 size = blockDim, plain, two(in[5], 6), from = blockIdx;
    uchar4 pixel = make_uchar4(in[300], 2, 3, 4);
    double2 pair = {1.5, 2.5};
    longlong3 far = make_longlong3(1ll << 40, 2, 3);
    int4 quad = reinterpret_cast<const int4 *>(in)[2];
    out[n++] = index.x + 10 * index.y, out[n++] = size.x * size.y * size.z * gridDim.x, out[n++] = warpSize;
    out[n++] = plain.x + plain.y + plain.z, out[n++] = two.x * two.y * two.z, out[n++] = from.x;
    out[n++] = pixel.x + pixel.w, out[n++] = pair.x + pair.y, out[n++] = far.x + far.z, out[n++] = quad.w;
    out[n++] = unit.x + steps[in[1]].y;
    out[n++] = alignof(char3) + 10 * alignof(short4) + 100 * alignof(double4) + 10000 * sizeof(ulong3);
}
