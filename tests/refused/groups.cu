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
// flags: --cuda-version 12.0
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::invoke_one(cg::this_thread_block(), [] {}); // error: cg::invoke_one needs CUDA 12.1 or newer
}
// ----
// flags: --cuda-version 12.0
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::invoke_one_broadcast(cg::this_thread(), [] { return 1; }); // error: cg::invoke_one_broadcast needs CUDA 12.1 or newer
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::invoke_one_broadcast(cg::this_thread_block(), [] { return 1; }); // error: takes a tile or a coalesced group
}
// ----
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::invoke_one_broadcast(cg::coalesced_threads(), [] {}); // error: needs a result
}
// ----
// flags: --cuda-version 11.7
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    __shared__ cg::block_tile_memory<256> memory;
    cg::this_thread_block(memory); // error: a tile of more than 32 threads needs CUDA 11.8 or newer
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::reduce_update_async(cg::coalesced_threads(), *p, 1, cg::plus<int>()); // error: no matching function for call to 'reduce_update_async'
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::inclusive_scan_update(cg::coalesced_threads(), cuda::atomic_ref<int>(*p), 1.5); // error: no matching function for call to 'inclusive_scan_update'
}
// ----
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
namespace cg = cooperative_groups;
__global__ void k(int *p) {
    cg::exclusive_scan_update(cg::coalesced_threads(), p, 1); // error: no matching function for call to 'exclusive_scan_update'
}
