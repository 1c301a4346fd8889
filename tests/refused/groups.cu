#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::sync(*p); // error: argument 1 of cg::sync must be a group, such as cg::this_thread_block(), but it is 'int'
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::wait(p); // error: argument 1 of cg::wait must be a group
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::memcpy_async(threadIdx, p, p + 8, 4); // error: argument 1 of cg::memcpy_async must be a group
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::memcpy_async(cg::this_thread_block(), p, p[8], 4); // error: argument 3 of cg::memcpy_async must be the source, a pointer, but it is 'int'
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(const int *p) {
    cg::memcpy_async(cg::this_thread_block(), p, p + 8, 4); // error: must be the destination, a pointer to what is not const
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::memcpy_async(cg::this_thread_block(), p, 2, (float *)p, 2); // error: only between pointers to one type
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    int n = *p; cg::wait_prior<n>(cg::this_thread_block()); // error: must be a compile-time constant
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    int n = *p; cg::memcpy_async(cg::this_thread_block(), p, p + 8, cuda::aligned_size_t<n>(16)); // error: must be a compile-time constant
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::memcpy_async(cg::this_thread_block(), p, p + 8, cuda::aligned_size_t<12>(24)); // error: must be a power of two
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::this_thread_block().block_rank(); // error: no member named 'block_rank'
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::tiled_partition<64>(cg::this_thread_block()).sync(); // error: tiles of more than 32 threads are not supported
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    __shared__ cg::block_tile_memory<256> scratch; // error: 'block_tile_memory<256>' is unavailable: tiles of more than 32 threads
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::invoke_one(cg::coalesced_threads(), p); // error: 'invoke_one' is unavailable: it is not supported
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::invoke_one_broadcast(cg::coalesced_threads(), p); // error: 'invoke_one_broadcast' is unavailable: it is not supported
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::reduce_update_async(cg::coalesced_threads(), *p, 1, cg::plus<int>()); // error: 'reduce_update_async' is unavailable: it takes a cuda::atomic
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::inclusive_scan_update(cg::coalesced_threads(), *p, 1, cg::plus<int>()); // error: 'inclusive_scan_update' is unavailable: it takes a cuda::atomic
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::exclusive_scan_update(cg::coalesced_threads(), *p, 1, cg::plus<int>()); // error: 'exclusive_scan_update' is unavailable: it takes a cuda::atomic
}
