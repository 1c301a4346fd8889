// launch: 1 256 0
// Under --check these barriers are calls, which tiles reach unequally often and which carry pointers to locals.
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
__device__ int descend(cg::thread_block_tile<64> tile, int depth, int v) {
    return depth ? descend(tile, depth - 1, cg::reduce(tile, v, cg::plus<int>()) % 1009 + tile.thread_rank()) + 1 : v;
}
__global__ void __launch_bounds__(1024, 2) k(const int *in, long long *out) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int v = in[threadIdx.x], number = tile.meta_group_rank(), kept[3] = {1, in[2], 3};
    v += cg::reduce(tile, v, [&](int a, int b) { return a + b + kept[in[1]] - 2; });
    if (number & 1) v += cg::inclusive_scan(tile, v & 7);
    for (int i = 0; i < number; i++) v += tile.shfl(v, 63 - 20 * i);
    v += descend(tile, number, v);
    if (threadIdx.x % 4 == 0) out[threadIdx.x / 4] = v;
}
