// launch: 1 128 0
// The only large tile has its size from a name that elsewhere stands for a small one.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

constexpr int WIDTH = 16;
namespace other {
template <int WIDTH> __device__ int count() { return cg::tiled_partition<WIDTH>(cg::this_thread_block()).meta_group_size(); }
}

__global__ void k(const int *in, long long *out) {
    int small = cg::tiled_partition<WIDTH>(cg::this_thread_block()).meta_group_size(), large = other::count<64>();
    if (threadIdx.x == 0) out[0] = small, out[1] = large;
}
