// flags: --cuda-version 11.7
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::tiled_partition<64>(cg::this_thread_block()); // error: a tile of more than 32 threads needs CUDA 11.8 or newer and sm_70 or newer (feature 'large_tiles')
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::tiled_partition<1024>(cg::this_thread_block()); // error: has 64, 128, 256 or 512 threads
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::tiled_partition<96>(cg::this_thread_block()); // error: has 64, 128, 256 or 512 threads
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    cg::tiled_partition<128>(tile); // error: must be smaller than the tile that it is cut from
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::tiled_partition<64>(cg::tiled_partition<32>(cg::this_thread_block())); // error: must be a thread block, or a tile that is no smaller
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::tiled_partition<64>(cg::this_grid()); // error: must be a thread block, or a tile that is no smaller
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    tile.shfl(make_int3(1, 2, 3), 0); // error: can exchange at most 8 bytes
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    tile.shfl_down(1, 1); // error: no member named 'shfl_down'
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    cg::thread_group any = tile; // error: no viable conversion
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    cg::binary_partition(tile, *p); // error: argument 1 of cg::binary_partition must be a tile
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    cg::memcpy_async(tile, p, 2, (float *)p, 2); // error: only between pointers to one type
}
