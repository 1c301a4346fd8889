// launch: 2 32 0 cooperative
// NVIDIA's headers refuse these. kjit takes them, and programs rely on that.
#include <cooperative_groups.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

struct Holder { cg::thread_group group; };
__device__ int count_of(cg::thread_block_tile<8> &tile) { return tile.meta_group_size(); }
template <unsigned Size> __device__ int size_of(cg::thread_block_tile<Size>) { return Size; }

__global__ void k(const int *in, long long *out) {
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    Holder holder = {cg::this_thread_block()};
    holder.group = tile;
    // NVIDIA's takes this, but its grid overwrites the field that says what kind of group it is.
    cg::thread_group all = cg::this_grid();
    if (all.thread_rank() == 63) out[6] = all.size();
    all.sync();
    if (all.thread_rank()) return;
    out[7] = out[6];
    half h = __float2half(in[3] + 0.5f), cleared = h;
    cleared = {};
    out[0] = 2 * abs(-h);
    out[1] = 2 * max(h, -h);
    out[2] = (int)cleared;
    out[3] = count_of(tile);
    out[4] = size_of(tile);
    out[5] = holder.group.size();
}
