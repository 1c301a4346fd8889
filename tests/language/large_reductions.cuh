// The order of combining shows in a sum of floats, and in a scan whose operator does not commute.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include "digest.cuh"
namespace cg = cooperative_groups;

template <unsigned Size> __device__ void combine(const cg::thread_block &block, Digest &digest) {
    __shared__ int totals[8];
    auto tile = cg::tiled_partition<Size>(block);
    unsigned t = threadIdx.x;
    float real = 1.0f / (t + 1);
    auto lopsided = [](unsigned a, unsigned b) { return 3 * a + b; };
    digest(cg::reduce(tile, t, cg::plus<unsigned>()));
    digest(cg::reduce(tile, (int)(t * 37 % 501) - 200, cg::less<int>()));
    digest(cg::reduce(tile, t * 0x100000001ll, cg::greater<long long>()));
    digest(__float_as_int(cg::reduce(tile, real, cg::plus<float>())));
    digest(cg::inclusive_scan(tile, t));
    digest(cg::exclusive_scan(tile, t));
    digest(__float_as_int(cg::inclusive_scan(tile, real)));
    digest(__float_as_int(cg::exclusive_scan(tile, real)));
    digest(cg::inclusive_scan(tile, t, lopsided));
    digest(cg::exclusive_scan(tile, t, lopsided));
    digest(cg::exclusive_scan(tile, 1000 - (int)t, cg::less<int>()));
    cg::reduce_store_async(tile, &totals[tile.meta_group_rank()], (int)(t * t), cg::bit_xor<int>());
    tile.sync();
    digest(totals[tile.meta_group_rank()]);
}
