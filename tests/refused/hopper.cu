// flags: --arch sm_80
__global__ void __cluster_dims__(2) k() {} // error: __cluster_dims__ needs sm_90 or newer
// ----
// flags: --arch sm_89
#include <cooperative_groups.h>
__global__ void k() {
    cooperative_groups::this_cluster().sync(); // error: needs sm_90 or newer
}
// ----
// flags: --arch sm_80
#include <cooperative_groups.h>
__global__ void k(unsigned *p) {
    *p = cooperative_groups::grid_group::cluster_rank(); // error: needs sm_90 or newer
}
// ----
// flags: --arch sm_90
__global__ void __cluster_dims__(2, 0) k() {} // error: an argument of __cluster_dims__ must be positive
// ----
// flags: --arch sm_90
__global__ void __cluster_dims__(2, 1, 1, 1) k() {} // error: takes at most three numbers
// ----
// flags: --arch sm_90
__device__ void __cluster_dims__(2) f() {} // error: __cluster_dims__ belongs on a kernel
__global__ void k() { f(); }
// ----
// flags: --arch sm_80
__global__ void k() {
    cudaGridDependencySynchronize(); // error: needs sm_90 or newer
}
// ----
// flags: --arch sm_80
__global__ void k() {
    cudaTriggerProgrammaticLaunchCompletion(); // error: needs sm_90 or newer
}
// ----
// flags: --cuda-version 12.3
__global__ void __maxnreg__(32) k() {} // error: __maxnreg__ needs CUDA 12.4 or newer
// ----
__global__ void __maxnreg__(32) __launch_bounds__(64) k() {} // error: cannot have both
// ----
// flags: --cuda-version 12.0
struct Large { char bytes[4097]; };
__global__ void k(Large large) {} // error: needs CUDA 12.1 or newer
// ----
// flags: --arch sm_80
#include <cuda/barrier>
__global__ void k() {
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    cuda::device::barrier_expect_tx(barrier, 16); // error: needs sm_90 or newer
}
// ----
// flags: --arch sm_89
#include <cuda/barrier>
__global__ void k(float *p) {
    __shared__ __align__(16) float tile[4];
    cuda::device::experimental::cp_async_bulk_shared_to_global(p, tile, 16); // error: needs sm_90 or newer
}
// ----
#include <cuda/barrier>
__global__ void k() {
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    barrier.try_wait_for(barrier.arrive(), 1); // error: waits with a time limit are not supported
}
// ----
// flags: --arch sm_90
#include <cuda/ptx>
__global__ void k(unsigned *p) {
    *p = cuda::ptx::bfind(*p); // error: use asm for the rest
}
