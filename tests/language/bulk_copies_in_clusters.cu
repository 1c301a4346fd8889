// launch: 2,1,1 32,1,1 0 sm_90
// Bulk copies between the blocks of a cluster, and a multicast to both.
// Each block sends a row to both, and then passes its results to the other.
#include <cooperative_groups.h>
#include <cuda/ptx>
namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

__global__ void __cluster_dims__(2, 1, 1) k(const int *in, long long *out) {
    __shared__ uint64_t loaded, shared, taken;
    __shared__ alignas(16) int rows[2][32], mine[32], theirs[32];
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    if (t == 0) {
        ptx::mbarrier_init(&loaded, 1), ptx::mbarrier_init(&shared, 1), ptx::mbarrier_init(&taken, 32);
        ptx::fence_mbarrier_init(ptx::sem_release, ptx::scope_cluster);
    }
    ptx::barrier_cluster_arrive(ptx::sem_relaxed);
    ptx::barrier_cluster_wait();
    if (t == 0) {
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &loaded, sizeof rows);
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, rows[rank], in + 100 * rank, sizeof rows[0], &loaded, (uint16_t)3);
    }
    while (!ptx::mbarrier_try_wait_parity(&loaded, 0)) {}
    mine[t] = rows[0][t] * rows[1][31 - t] + rank;
    ptx::fence_proxy_async(ptx::space_shared);
    __syncthreads();
    if (t == 0) {
        uint64_t *remote = pair.map_shared_rank(&shared, rank ^ 1);
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cluster, ptx::space_cluster, remote, sizeof mine);
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_shared, pair.map_shared_rank(theirs, rank ^ 1), mine, sizeof mine, remote);
    }
    while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &shared, 0)) {}
    out[32 * rank + t] = theirs[t];
    ptx::mbarrier_arrive(ptx::sem_release, ptx::scope_cluster, ptx::space_cluster, pair.map_shared_rank(&taken, rank ^ 1));
    while (!ptx::mbarrier_test_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &taken, 0)) {}
}
