#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;

__global__ void k(const int *in, int *out) {
    __shared__ int stage[32];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, stage, in, sizeof stage);
    cg::wait(block);
    out[threadIdx.x] = stage[threadIdx.x];
}
