// launch: 2 19,2,2 0
// Blocks of 76 threads, whose last warp has 12.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include "digest.cuh"
namespace cg = cooperative_groups;

__device__ long long place(const cg::thread_group &group) {
    group.sync();
    return group.get_type() + 8 * group.size() + 8192 * group.thread_rank();
}

template <class G> __device__ long long place_in_parent(const G &group) {
    return group.size() + 64 * (group.thread_rank() + 64 * (group.meta_group_rank() + 128 * group.meta_group_size()));
}

__global__ void k(const int *in, long long *out) {
    Digest digest = {out};
    cg::thread_block block = cg::this_thread_block();
    int t = block.thread_rank();
    auto warp = cg::tiled_partition<32>(block);
    auto four = cg::tiled_partition<4>(warp);
    digest(place(block));
    digest(place(warp));
    digest(place(four));
    digest(place(cg::this_thread()));
    digest(place_in_parent(warp));
    digest(place_in_parent(four));
    digest(place_in_parent(cg::thread_block_tile<4>(four)));
    digest(place_in_parent(cg::tiled_partition<8>(block)));
    digest(place_in_parent(cg::this_thread()));
    for (unsigned size = 1; size <= 32; size *= 2) {
        digest(place(cg::tiled_partition(block, size)));
        digest(place(cg::tiled_partition(cg::tiled_partition(block, 8), size)));
        digest(place(cg::tiled_partition(cg::thread_group(warp), size)));
    }
    digest(place(cg::tiled_partition(cg::this_grid(), 8)));

    // The last tile's missing threads do not vote.
    int agree;
    digest(warp.all(1) + 2 * warp.any(t == 70) + 4ll * warp.ballot(1));
    digest(warp.match_all(t / 32, agree) + ((long long)agree << 32));
    digest(cg::reduce(warp, t, cg::bit_xor<int>()));
    digest(cg::reduce(cg::tiled_partition<16>(block), t + 1, cg::less<int>()));

    if (t >= 64) return;
    cg::coalesced_group some = cg::labeled_partition(warp, in + t % 3);
    digest(place_in_parent(some));
    digest(place(some));
    digest(place_in_parent(cg::labeled_partition(warp, t % 2 == 0)));
    digest(place_in_parent(cg::labeled_partition(warp, (char)(t % 2 == 0))));
    for (unsigned size = 2; size <= 16; size *= 2) {
        cg::coalesced_group part = cg::tiled_partition(some, size);
        digest(place_in_parent(part));
        digest(part.shfl(t, 0));
        digest(place(cg::tiled_partition(cg::thread_group(some), size)));
    }
}
