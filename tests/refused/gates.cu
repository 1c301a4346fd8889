// flags: --cuda-version 10.2
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::this_grid().sync(); // error: cg::this_grid needs CUDA 11.0 or newer, but the target is CUDA 10.2
}
// ----
// flags: --cuda-version 10.2
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::sync(cg::this_thread_block()); // error: cg::sync needs CUDA 11.0
}
// ----
// flags: --cuda-version 10.2 --lower cg
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::wait(cg::this_thread_block()); // error: cg::wait needs CUDA 11.0
}
// ----
// flags: --cuda-version 10.2
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::wait_prior<1>(cg::this_thread_block()); // error: cg::wait_prior needs CUDA 11.0
}
// ----
// flags: --cuda-version 11.0
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::memcpy_async(cg::this_thread_block(), p, p + 8, 4); // error: cg::memcpy_async needs CUDA 11.1 or newer, but the target is CUDA 11.0
}
// ----
// flags: --cuda-version 11.5
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::this_thread_block().num_threads(); // error: num_threads needs CUDA 11.6 or newer, but the target is CUDA 11.5
}
// ----
// flags: --cuda-version 11.5
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::this_thread_block().dim_threads(); // error: dim_threads needs CUDA 11.6 or newer, but the target is CUDA 11.5
}
// ----
// flags: --cuda-version 11.5
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::this_grid().num_threads(); // error: num_threads needs CUDA 11.6 or newer, but the target is CUDA 11.5
}
// ----
// flags: --cuda-version 11.5
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::this_grid().dim_blocks(); // error: dim_blocks needs CUDA 11.6 or newer, but the target is CUDA 11.5
}
// ----
// flags: --cuda-version 11.5
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::this_grid().block_rank(); // error: block_rank needs CUDA 11.6 or newer, but the target is CUDA 11.5
}
// ----
// flags: --cuda-version 11.5
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::this_grid().num_blocks(); // error: num_blocks needs CUDA 11.6 or newer, but the target is CUDA 11.5
}
// ----
// flags: --cuda-version 11.5
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::this_grid().block_index(); // error: block_index needs CUDA 11.6 or newer, but the target is CUDA 11.5
}
// ----
// flags: --cuda-version 10.0
__global__ void k(unsigned short *p) {
    atomicCAS(p, 1, 2); // error: atomicCAS needs CUDA 10.1
}
// ----
// flags: --arch sm_75 --cuda-version 11.8
__global__ void k(int *p) {
    *p = __reduce_add_sync(~0u, 1); // error: __reduce_add_sync needs sm_80 or newer, but the target is CUDA 11.8 on sm_75
}
// ----
// flags: --arch sm_80 --cuda-version 11.8
__global__ void k(float2 *p) {
    atomicAdd(p, *p); // error: needs CUDA 12.1 or newer and sm_90 or newer
}
// ----
__global__ void k(int *p) {
    *p = __shfl_down(*p, 1); // error: __shfl_down was removed after sm_62
}
// ----
// flags: --cuda-version 11.8
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::this_multi_grid(); // error: this_multi_grid is not supported
}
// ----
// flags: --arch sm_75
__device__ int helper(int x) {
    return __reduce_min_sync(~0u, x); // error: needs sm_80
}
__global__ void k(int *p) { *p = helper(1); }
// ----
#if KJIT_HAS(memcpy_asink) // error: unknown feature
#endif
__global__ void k() {}
// ----
// flags: --cuda-version 11.6
__global__ void k(const __grid_constant__ int n) {} // error: __grid_constant__ needs CUDA 11.7 or newer
// ----
// flags: --cuda-version 12.6
__global__ void k(int *p) {
    __nv_atomic_add(p, 1, __NV_ATOMIC_RELAXED); // error: __nv_atomic_add needs CUDA 12.8 or newer
}
// ----
// flags: --cuda-version 11.5
#include <cuda/atomic>
__global__ void k(int *p) {
    cuda::atomic_ref<int>(*p).store(1); // error: atomic_ref needs CUDA 11.6 or newer
}
// ----
// flags: --cuda-version 10.1
#include <cuda/atomic>
__global__ void k(cuda::atomic<int> *p) {
    ++*p; // error: cuda::atomic with its fences needs CUDA 10.2 or newer
}
// ----
// flags: --cuda-version 11.8
__global__ void k(int *p) {
    *p = __vimax3_s32(p[0], p[1], p[2]); // error: __vimax3_s32 needs CUDA 12.0 or newer
}
// ----
// flags: --cuda-version 11.7
#include <cuda_fp8.h>
__global__ void k(__nv_fp8_e4m3 *p, float *out) {
    *out = (float)*p; // error: needs CUDA 11.8 or newer, but the target is CUDA 11.7 on sm_90 (feature 'fp8')
}
// ----
// flags: --cuda-version 12.6
#include <cuda_fp8.h>
__global__ void k(__nv_fp8_e8m0 *p, float x) {
    *p = __nv_fp8_e8m0(x); // error: needs CUDA 12.8 or newer, but the target is CUDA 12.6 on sm_90 (feature 'microscaling')
}
// ----
// flags: --cuda-version 12.6
#include <cuda_fp4.h>
__global__ void k(unsigned char *p, float x) {
    *p = __nv_cvt_float_to_fp4(x, __NV_E2M1, cudaRoundZero); // error: (feature 'microscaling')
}
