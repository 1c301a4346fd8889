// launch: 2,1,1 32,1,1 0 sm_90
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// A mapped address means the same to the block that it is handed to.
__global__ void __cluster_dims__(2, 1, 1) k(const int *in, long long *out) {
    __shared__ int mine[32], *published;
    cg::cluster_group pair = cg::this_cluster();
    int t = threadIdx.x, rank = pair.block_rank();
    mine[t] = in[rank * 100 + t];
    if (t == 0) published = pair.map_shared_rank(mine, rank);
    pair.sync();
    int *theirs = *pair.map_shared_rank(&published, rank ^ 1);
    out[rank * 32 + t] = theirs[t] + 1000 * pair.query_shared_rank(theirs);
    pair.sync();
}
