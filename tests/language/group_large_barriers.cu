// launch: 1 1024 0
// Thirty tiles of one block, each with a barrier of its own: they diverge, loop unequally often and nest.
#include <cooperative_groups.h>
#include "digest.cuh"
namespace cg = cooperative_groups;

// Each round moves every value 37 ranks, and so into another warp.
template <class G> __device__ unsigned rotate(const G &tile, unsigned *cells, unsigned value, int rounds) {
    unsigned *own = cells + threadIdx.x - tile.thread_rank();
    for (int i = 0; i < rounds; i++) {
        own[tile.thread_rank()] = value;
        tile.sync();
        value = 3 * own[(tile.thread_rank() + 37) % tile.size()] + i;
        cg::sync(tile);
    }
    return value;
}

__global__ void __launch_bounds__(1024) k(const int *in, long long *out) {
    __shared__ cg::block_tile_memory<> memory;
    __shared__ unsigned cells[1024];
    cg::thread_block block = cg::this_thread_block(memory);
    Digest digest = {out};
    auto half = cg::tiled_partition<512>(block);
    auto quarter = cg::tiled_partition<256>(block);
    auto eighth = cg::tiled_partition<128>(block);
    auto pair = cg::tiled_partition<64>(block);
    unsigned value = in[threadIdx.x];

    digest(value = rotate(pair, cells, value, pair.meta_group_rank() % 5));
    digest(value = rotate(eighth, cells, value, eighth.meta_group_rank() % 3));
    if (half.meta_group_rank() == 0) value = rotate(half, cells, value, 2);
    else if (quarter.meta_group_rank() == 2) value = rotate(quarter, cells, value, 3);
    else value = rotate(pair, cells, value, 1);
    digest(value);

    // A tile is cut anew while its neighbours are in their own barriers.
    for (unsigned i = 0; i <= quarter.meta_group_rank(); i++)
        value = rotate(cg::tiled_partition<64>(quarter), cells, value, 1);
    digest(value);

    if (eighth.meta_group_rank() % 2) return;
    digest(rotate(eighth, cells, value, 2));
}
