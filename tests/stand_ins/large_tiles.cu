// archs: 75 90
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

// The expression is of this type, and compiles where it is run.
#define IS(expression, ...) \
    static_assert(Same<decltype(expression), __VA_ARGS__>::value, #expression); \
    (void)(expression)

typedef cg::thread_block_tile<128, cg::thread_block> Large;

static_assert(sizeof(cg::block_tile_memory<>) == (__CUDA_ARCH__ < 800 ? 288 : 8), "");
static_assert(sizeof(cg::block_tile_memory<128>) == (__CUDA_ARCH__ < 800 ? 64 : 8), "");
static_assert(alignof(cg::block_tile_memory<64>) == 8, "");

template <class G> __device__ void members(const G &tile, int *p) {
    static_assert(G::size() == 128 && G::num_threads() == 128 && G::thread_scope == cuda::thread_scope_block, "");
    cuda::atomic_ref<int, cuda::thread_scope_device> total(*p);
    IS(G::thread_rank(), unsigned);
    IS(tile.sync(), void);
    IS(tile.meta_group_rank(), unsigned);
    IS(tile.meta_group_size(), unsigned);
    IS(tile.shfl('a', 1), char);
    IS(tile.shfl(p, 1), int *);
    IS(tile.shfl(make_float2(1, 2), 1), float2);
    IS(tile.any(1), int);
    IS(tile.all(1), int);
    IS(cg::tiled_partition<64>(tile), cg::thread_block_tile<64, G>);
    IS(cg::tiled_partition<4>(tile), cg::thread_block_tile<4, G>);
    IS((cg::tiled_partition<4, G>(tile)), cg::thread_block_tile<4, G>);
    IS(cg::sync(tile), void);
    IS(cg::thread_rank(tile), unsigned);
    IS(cg::group_size(tile), unsigned);
    IS(cg::reduce(tile, 1.0, cg::plus<double>()), double);
    IS(cg::reduce(tile, __float2half(1), cg::less<half>()), half);
    IS(cg::inclusive_scan(tile, (short)1), short);
    IS(cg::exclusive_scan(tile, 1.0f, cg::less<float>()), float);
    IS(cg::reduce_store_async(tile, p, 1, cg::greater<int>()), void);
    IS(cg::reduce_store_async(tile, total, 1, cg::greater<int>()), void);
    IS(cg::reduce_update_async(tile, total, 1, cg::plus<int>()), void);
    IS(cg::inclusive_scan_update(tile, total, 1), int);
    IS(cg::exclusive_scan_update(tile, total, 1, cg::less<int>()), int);
    IS(cg::memcpy_async(tile, p, p + 8, 4), void);
    IS(cg::memcpy_async(tile, (void *)p, (const void *)(p + 8), 4), void);
    IS(cg::wait(tile), void);
    IS(cg::wait_prior<1>(tile), void);
    auto first = [p]() -> int & { return *p; };
    IS(cg::invoke_one(tile, first), void);
    IS(cg::invoke_one_broadcast(tile, first), int);
}

__global__ void of_a_large_tile(int *p) {
    __shared__ cg::block_tile_memory<256> memory;
    IS(cg::this_thread_block(memory), cg::thread_block);
    cg::thread_block block = cg::this_thread_block(memory);
    IS(cg::tiled_partition<128>(block), Large);
    IS((cg::tiled_partition<128, cg::thread_block>(block)), Large);
    IS((cg::tiled_partition<8, cg::thread_block>(block)), cg::thread_block_tile<8, cg::thread_block>);
    IS(Large::meta_group_rank(), unsigned);
    IS(Large::meta_group_size(), unsigned);
    Large large = cg::tiled_partition<128>(block);
    members(large, p);
    members(cg::thread_block_tile<128>(large), p);
}
