// launch: 1 64 0
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__device__ long long summary(const cg::coalesced_group &group, int value) {
    return 100000000ll * cg::reduce(group, value, cg::plus<int>()) + 1000000 * group.size() + 10000 * group.thread_rank() +
           100 * group.meta_group_rank() + group.meta_group_size();
}

__global__ void k(const int *in, long long *out) {
    auto tile = cg::tiled_partition<16>(cg::this_thread_block());
    int value = in[threadIdx.x];
    cg::coalesced_group labelled = cg::labeled_partition(tile, value * 7 % 5);
    long long first = summary(labelled, value), second = summary(cg::binary_partition(labelled, value > 37), value);
    out[threadIdx.x] = threadIdx.x % 2 ? first : second;
}
