// launch: 1 128
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    __shared__ int cells[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int t = threadIdx.x;
    cells[t] = t;
    if (t == 63) *out = cells[0]; // error: race | 'cells'
}
// ----
// launch: 1 128
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    __shared__ int cells[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int t = threadIdx.x;
    cells[t] = t;
    tile.sync();
    if (t == 127) *out = cells[0]; // error: race | 'cells'
}
// ----
// launch: 1 128
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    __shared__ int cells[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int t = threadIdx.x;
    cells[t] = t;
    cg::tiled_partition<32>(tile).sync();
    if (t == 63) *out = cells[0]; // error: race | 'cells'
}
// ----
// launch: 1 128
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    __shared__ int cells[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int t = threadIdx.x;
    // The last warp writes, and is at the next barrier before the first has left this one.
    if (t == 63) cells[0] = 1;
    tile.sync();
    if (t == 63) cells[0] = 2;
    if (t == 0) *out = cells[0]; // error: race | 'cells'
    tile.sync();
}
// ----
// launch: 1 128
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    __shared__ int cells[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int t = threadIdx.x;
    if (t < 32) tile.sync(); // error: deadlock
}
// ----
// launch: 1 96
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    __shared__ int cells[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int t = threadIdx.x;
    tile.sync(); // error: deadlock
}
// ----
// launch: 1 64
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(const int *in, long long *out) {
    __shared__ int cells[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int t = threadIdx.x;
    cg::memcpy_async(tile, cells, in, sizeof cells);
    if (t == 0) *out = cells[0]; // error: is used before the wait
    cg::wait(tile);
}
