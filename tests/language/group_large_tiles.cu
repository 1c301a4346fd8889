// launch: 2 64,4,2 0
// Where tiles of several warps lie, what is cut from them, and their shuffles and votes.
#include <cooperative_groups.h>
#include "digest.cuh"
namespace cg = cooperative_groups;

struct Three {
    short a, b, c;
};

template <class G> __device__ int place(const G &tile) {
    return tile.thread_rank() + 1000 * tile.meta_group_rank() + 100000 * tile.meta_group_size();
}

template <unsigned Size> __device__ void members(cg::thread_block_tile<Size> tile, int t, Digest &digest) {
    digest(place(tile));
    digest(tile.shfl(t * 0x100000001ll, Size - 3));
    digest(tile.shfl((unsigned char)t, 33 + tile.meta_group_rank()));
    Three three = tile.shfl(Three{(short)t, (short)-t, 7}, 5);
    digest(three.a + 3 * three.b + three.c);
    digest(tile.any(t == 300 ? 4 : 0) + 2 * tile.all(t != 97 ? 4 : 0) + 4 * tile.any(0) + 8 * tile.all(2));
}

__global__ void k(const int *in, long long *out) {
    __shared__ cg::block_tile_memory<512> memory;
    cg::thread_block block = cg::this_thread_block(memory);
    int t = block.thread_rank();
    Digest digest = {out};
    auto whole = cg::tiled_partition<512>(block);
    auto half = cg::tiled_partition<256>(block);
    auto quarter = cg::tiled_partition<128>(half);
    auto eighth = cg::tiled_partition<64>(half);
    members<512>(whole, t, digest);
    members<256>(half, t, digest);
    members<128>(quarter, t, digest);
    members<64>(eighth, t, digest);
    digest(place(quarter));
    digest(place(eighth));

    auto warp = cg::tiled_partition<32>(quarter);
    cg::thread_block_tile<8> eight = cg::tiled_partition<8>(eighth);
    digest(place(warp));
    digest(place(cg::thread_block_tile<32>(warp)));
    digest(place(eight));
    digest(place(cg::tiled_partition<2>(eight)));
    digest(eight.shfl_xor(t, 5));
    digest(cg::thread_rank(half) + 1000 * cg::group_size(half));
}
