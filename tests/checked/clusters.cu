// launch: 2 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    __shared__ int mine[32];
    mine[t] = 0;
    pair.sync();
    mine[t] = t; // error: data race | 'mine'
    __syncthreads();
    if (rank) out[t] = pair.map_shared_rank(mine, 0)[t];
    pair.sync();
}
// ----
// launch: 2 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    __shared__ int mine[32];
    mine[t] = t;
    pair.sync();
    if (rank == 0) out[t] = pair.map_shared_rank(mine, 1)[t]; // error: the block of rank 1 may end before
}
// ----
// launch: 2 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    __shared__ int mine[32];
    mine[t] = t;
    pair.sync();
    if (rank == 1) out[t] = pair.map_shared_rank(mine, 0)[t]; // error: the block of rank 0 may end before
}
// ----
// launch: 2 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    pair.barrier_arrive();
    if (rank == 0) out[t] = 1;
    pair.barrier_wait();
    if (rank == 1) out[32 + t] = out[t]; // error: data race
}
// ----
// launch: 2 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    if (rank == 0) out[t] = 1;
    __cluster_barrier_arrive_relaxed();
    pair.barrier_wait();
    if (rank == 1) out[32 + t] = out[t]; // error: data race
}
// ----
// launch: 4 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    if (blockIdx.x == 0) out[t] = 1;
    pair.sync();
    if (blockIdx.x == 2) out[32 + t] = out[t]; // error: data race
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
        __threadfence_cluster();
        atomicExch((unsigned long long *)out, 0);
    } else if (blockIdx.x == 2) {
        while (atomicOr((unsigned long long *)out, 0)) {}
        __threadfence_cluster();
        out[2] = out[1]; // error: data race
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
        __threadfence_block();
        atomicExch((unsigned long long *)out, 0);
    } else if (blockIdx.x == 1) {
        while (atomicOr((unsigned long long *)out, 0)) {}
        __threadfence_block();
        out[2] = out[1]; // error: data race
    }
}
// ----
// launch: 4 1
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    __nv_atomic_fetch_add(&out[0], 1ll, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_CLUSTER); // error: data race | scope
}
// ----
// launch: 2 1
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    __shared__ int count;
    count = 0;
    pair.sync();
    atomicAdd_block(pair.map_shared_rank(&count, 0), 1); // error: data race | scope
    pair.sync();
}
// ----
// launch: 2 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    __shared__ int mine;
    *pair.map_shared_rank(&mine, 2) = 1; // error: no block of rank 2: the cluster has 2
}
// ----
// launch: 2 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    if (rank) __cluster_barrier_arrive();
    __cluster_barrier_wait(); // error: without arriving
}
// ----
// launch: 2 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    __cluster_barrier_arrive();
    __cluster_barrier_arrive(); // error: again before it has waited
}
// ----
// launch: 2 32
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    if (t == 0) __syncthreads();
    __cluster_barrier_arrive();
    __cluster_barrier_wait(); // error: deadlock: not all threads of the cluster
}
// ----
// launch: 2 1
#include <cooperative_groups.h>
#include <cuda/ptx>
namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    __shared__ unsigned long gate;
    ptx::mbarrier_init(&gate, 1);
    pair.sync();
    if (pair.block_rank()) {
        out[0] = 1;
        ptx::mbarrier_arrive(ptx::sem_relaxed, ptx::scope_cluster, ptx::space_cluster, pair.map_shared_rank(&gate, 0));
    } else {
        while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &gate, 0)) {}
        out[1] = out[0]; // error: data race
    }
    pair.sync();
}
// ----
// launch: 2 1
#include <cooperative_groups.h>
#include <cuda/barrier>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) k(const int *in, long long *out) {
    cg::cluster_group pair = cg::this_cluster();
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    init(&gate, 2);
    pair.sync();
    (void)pair.map_shared_rank(&gate, 0)->arrive(); // error: this barrier is another block's
    pair.sync();
}
