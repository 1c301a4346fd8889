#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void k(const int *in, int *out) {
    cg::this_grid().sync();
    out[threadIdx.x] = in[threadIdx.x];
}
