// launch: 1 128
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    __shared__ int cells[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int t = threadIdx.x;
    for (int i = 0; i < 300; i++) {
        cells[t] = i;
        tile.sync();
        if (cells[t ^ 37] != i) __trap();
        tile.sync();
    }
}
