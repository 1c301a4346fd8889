// launch: 8,1,1 64,1,1 64 sm_90
// A histogram whose bins are spread over the shared memory of a cluster.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void __cluster_dims__(4, 1, 1) k(const int *in, long long *out) {
    extern __shared__ int bins[];
    cg::cluster_group cluster = cg::this_cluster();
    int t = threadIdx.x;
    if (t < 16) bins[t] = 0;
    auto token = cluster.barrier_arrive();
    int first = cg::this_grid().thread_rank();
    cluster.barrier_wait(static_cast<decltype(token) &&>(token));
    for (int i = first; i < 1024; i += 512) atomicAdd(cluster.map_shared_rank(bins, i * i % 61 / 16) + i * i % 61 % 16, in[i]);
    cg::sync(cluster);
    if (t < 16) atomicAdd((unsigned long long *)out + cluster.block_rank() * 16 + t, bins[t]);
}
