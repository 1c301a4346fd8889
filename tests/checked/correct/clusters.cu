// launch: 4 1
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    if (blockIdx.x == 0) {
        out[1] = 1;
        __threadfence_cluster();
        atomicExch((unsigned long long *)out, 0);
    } else if (blockIdx.x == 1) {
        while (atomicOr((unsigned long long *)out, 0)) {}
        __threadfence_cluster();
        out[2] = out[1];
    }
}
// ----
// launch: 4 1
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    if (blockIdx.x == 0) {
        out[1] = 1;
        __threadfence();
        atomicExch((unsigned long long *)out, 0);
    } else if (blockIdx.x == 2) {
        while (atomicOr((unsigned long long *)out, 0)) {}
        __threadfence();
        out[2] = out[1];
    }
}
// ----
// launch: 4 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    __nv_atomic_fetch_add(&out[blockIdx.x / 2], 1ll, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_CLUSTER);
}
// ----
// launch: 2 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    if (rank == 0) out[t] = 1;
    __threadfence_cluster();
    __cluster_barrier_arrive_relaxed();
    pair.barrier_wait();
    if (rank == 1) out[32 + t] = out[t];
}
// ----
// launch: 2 1
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    __shared__ int flag, data;
    flag = 0;
    pair.sync();
    if (rank == 1) {
        *pair.map_shared_rank(&data, 0) = 7;
        __threadfence_cluster();
        atomicExch(pair.map_shared_rank(&flag, 0), 1);
    } else {
        while (!atomicOr(&flag, 0)) {}
        __threadfence_cluster();
        out[0] = data;
    }
    pair.sync();
}
