#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void k(const float *in, float *out) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    float sum = cg::reduce(warp, in[threadIdx.x], cg::plus<float>());
    if (warp.thread_rank() == 0) atomicAdd(out, sum);
}
