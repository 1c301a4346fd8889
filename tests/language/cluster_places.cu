// launch: 4,6,2 4,2,1 0 sm_90
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ long long digits(dim3 v) { return v.x * 10000 + v.y * 100 + v.z; }

__global__ void __cluster_dims__(2, 3) k(const int *in, long long *out) {
    __shared__ int mine;
    cg::cluster_group cluster = cg::this_cluster();
    cg::grid_group grid = cg::this_grid();
    if (digits(blockIdx) != 30401 || digits(threadIdx) != 20100) return;
    int *other = cluster.map_shared_rank(&mine, 0), *own = cluster.map_shared_rank(other, 3);
    long long found[] = {digits(cluster.dim_blocks()), digits(cluster.block_index()), cluster.num_blocks(), cluster.block_rank(),
                         digits(cluster.dim_threads()), digits(cluster.thread_index()), cluster.num_threads(), cluster.thread_rank(),
                         digits(grid.dim_clusters()), digits(grid.cluster_index()), (long long)grid.num_clusters(),
                         (long long)grid.cluster_rank(), (long long)grid.block_rank(), __clusterDimIsSpecified(),
                         cluster.query_shared_rank(other), cluster.query_shared_rank(&mine), own == &mine, __isShared(other),
                         __isClusterShared(other), __isCtaShared(own), __isClusterShared(in), cluster.get_type()};
    for (long long value : found) *out++ = value;
}
