// launch: 2,1,1 32,1,1 0 sm_90
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void __cluster_dims__(2, 1, 1) k(const int *in, long long *out) {
    int t = threadIdx.x;
    __shared__ int mine[32];
    cg::cluster_group pair = cg::this_cluster();
    int rank = pair.block_rank();
    mine[t] = in[rank * 100 + t];
    pair.sync();
    out[rank * 32 + t] = pair.map_shared_rank(mine, rank ^ 1)[t];
    pair.sync();
}
