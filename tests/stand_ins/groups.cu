// archs: 75 90
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

// The expression is of this type, and compiles where it is run.
#define IS(expression, ...) \
    static_assert(Same<decltype(expression), __VA_ARGS__>::value, #expression); \
    (void)(expression)

typedef unsigned long long Wide;
typedef cg::thread_block_tile<8, cg::thread_block> Eight;
enum Colour : char { red };
struct Own {
    __device__ void sync() const {}
    __device__ short thread_rank() const { return 0; }
    __device__ char num_threads() const { return 1; }
};

template <class G, class T> __device__ void shuffle(const G &group, const T &value) {
    IS(group.shfl(value, 1), T);
    IS(group.shfl_up(value, 1), T);
    IS(group.shfl_down(value, 1), T);
}

template <class G> __device__ void within_a_warp(const G &group, int *p) {
    shuffle(group, true);
    shuffle(group, 'a');
    shuffle(group, (unsigned short)1);
    shuffle(group, 1l);
    shuffle(group, 1.0);
    shuffle(group, red);
    shuffle(group, p);
    shuffle(group, make_float3(1, 2, 3));
    shuffle(group, __float2half(1));
    IS(group.match_any(1.5f), unsigned);
    IS(group.match_any('a'), unsigned);
    IS(cg::reduce(group, 'a', cg::plus<char>()), char);
    IS(cg::reduce(group, true, cg::bit_and<bool>()), bool);
    IS(cg::reduce(group, 1u, cg::bit_or<unsigned>()), unsigned);
    IS(cg::reduce(group, 1ll, cg::bit_xor<long long>()), long long);
    IS(cg::reduce(group, __float2half(1), cg::less<half>()), half);
    IS(cg::reduce_store_async(group, p, 1, cg::greater<int>()), void);
    IS(cg::inclusive_scan(group, (short)1), short);
    IS(cg::exclusive_scan(group, (short)1), short);
    IS(cg::exclusive_scan(group, 1.0f, cg::less<float>()), float);
    IS(cg::binary_partition(group, *p), cg::coalesced_group);
    IS(cg::labeled_partition(group, *p), cg::coalesced_group);
    IS(cg::labeled_partition(group, p), cg::coalesced_group);
    IS(cg::labeled_partition(group, *p > 0), cg::coalesced_group);
    IS(cg::thread_rank(group), unsigned);
    IS(cg::group_size(group), unsigned);
    IS(cg::sync(group), void);
    IS(cg::memcpy_async(group, p, p + 8, 4), void);
    IS(cg::wait(group), void);
    IS(cg::wait_prior<1>(group), void);
}

__global__ void of_the_block() {
    IS(cg::this_thread_block(), cg::thread_block);
    cg::thread_block block = cg::this_thread_block();
    IS(cg::thread_block::sync(), void);
    IS(cg::thread_block::size(), unsigned);
    IS(cg::thread_block::num_threads(), unsigned);
    IS(cg::thread_block::thread_rank(), unsigned);
    IS(cg::thread_block::group_index(), dim3);
    IS(cg::thread_block::thread_index(), dim3);
    IS(cg::thread_block::group_dim(), dim3);
    IS(cg::thread_block::dim_threads(), dim3);
    IS(block.barrier_arrive(), cg::thread_block::arrival_token);
    IS(block.barrier_wait(block.barrier_arrive()), void);
    IS(block.get_type(), unsigned);
    static_assert(cg::thread_block::id == 4 && cg::thread_block::thread_scope == cuda::thread_scope_block, "");
}

__global__ void of_the_grid() {
    IS(cg::this_grid(), cg::grid_group);
    cg::grid_group grid = cg::this_grid();
    IS(grid.is_valid(), bool);
    IS(grid.sync(), void);
    IS(cg::grid_group::size(), Wide);
    IS(cg::grid_group::num_threads(), Wide);
    IS(cg::grid_group::thread_rank(), Wide);
    IS(cg::grid_group::num_blocks(), Wide);
    IS(cg::grid_group::block_rank(), Wide);
    IS(cg::grid_group::group_dim(), dim3);
    IS(cg::grid_group::dim_blocks(), dim3);
    IS(cg::grid_group::dim_threads(), dim3);
    IS(cg::grid_group::block_index(), dim3);
    IS(cg::grid_group::thread_index(), dim3);
    IS(grid.barrier_arrive(), cg::grid_group::arrival_token);
    IS(grid.barrier_wait(grid.barrier_arrive()), void);
    IS(grid.get_type(), unsigned);
    IS(cg::thread_rank(grid), Wide);
    static_assert(cg::grid_group::id == 3 && cg::grid_group::thread_scope == cuda::thread_scope_device, "");
}

__global__ void of_a_tile(int *p) {
    IS(cg::tiled_partition<8>(cg::this_thread_block()), Eight);
    Eight eight = cg::tiled_partition<8>(cg::this_thread_block());
    IS(cg::tiled_partition<2>(eight), cg::thread_block_tile<2, Eight>);
    IS(cg::this_thread(), cg::thread_block_tile<1>);
    IS(Eight::meta_group_rank(), unsigned);
    IS(Eight::meta_group_size(), unsigned);
    cg::thread_block_tile<8> tile = eight;
    IS(cg::thread_block_tile<8>::thread_rank(), unsigned);
    IS(tile.sync(), void);
    IS(tile.meta_group_rank(), unsigned);
    IS(tile.meta_group_size(), unsigned);
    IS(tile.shfl('a', 1), char);
    IS(tile.shfl_up('a', 1), char);
    IS(tile.shfl_down('a', 1), char);
    IS(tile.shfl_xor('a', 1), char);
    IS(tile.shfl_xor(p, 1), int *);
    IS(tile.any(1), int);
    IS(tile.all(1), int);
    IS(tile.ballot(1), unsigned);
    IS(tile.match_any(1), unsigned);
    IS(tile.match_all(1, *p), unsigned);
    IS(tile.get_type(), unsigned);
    IS(tile.size(), unsigned);
    IS(tile.num_threads(), unsigned);
    static_assert(Eight::size() == 8 && cg::thread_block_tile<8>::id == 1, "");
    // In NVIDIA's header cg::thread_block_tile<8>::thread_scope is ambiguous.
    static_assert(Eight::thread_scope == cuda::thread_scope_block, "");
    within_a_warp(eight, p);
    within_a_warp(tile, p);
}

__global__ void of_coalesced_threads(int *p) {
    IS(cg::coalesced_threads(), cg::coalesced_group);
    cg::coalesced_group some = cg::coalesced_threads();
    IS(cg::tiled_partition(some, 4), cg::coalesced_group);
    IS(some.sync(), void);
    IS(some.size(), unsigned);
    IS(some.num_threads(), unsigned);
    IS(some.thread_rank(), unsigned);
    IS(some.meta_group_rank(), unsigned);
    IS(some.meta_group_size(), unsigned);
    IS(some.shfl('a', 1), char);
    IS(some.shfl_up('a', 1), char);
    IS(some.shfl_down('a', 1), char);
    IS(some.any(1), int);
    IS(some.all(1), int);
    IS(some.ballot(1), unsigned);
    IS(some.match_any(1), unsigned);
    IS(some.match_all(1, *p), unsigned);
    IS(some.get_type(), unsigned);
    static_assert(cg::coalesced_group::id == 1 && cg::coalesced_group::thread_scope == cuda::thread_scope_block, "");
    within_a_warp(some, p);
}

__global__ void of_any_group() {
    cg::thread_group any = cg::this_thread_block();
    IS(cg::tiled_partition(cg::this_thread_block(), 4), cg::thread_group);
    IS(cg::tiled_partition(any, 4), cg::thread_group);
    IS(any.size(), Wide);
    // NVIDIA declares this one, and never defines it.
    static_assert(Same<decltype(any.num_threads()), Wide>::value, "");
    IS(any.thread_rank(), Wide);
    IS(any.sync(), void);
    IS(any.get_type(), unsigned);
    IS(cg::sync(any), void);
    IS(cg::sync(Own()), void);
    IS(cg::thread_rank(Own()), short);
    IS(cg::group_size(Own()), char);
    static_assert(cg::thread_group::thread_scope == cuda::thread_scope_device, "");
    static_assert(cuda::thread_scope_system == 0 && cuda::thread_scope_thread == 10, "");
}

#if __CUDA_ARCH__ >= 900
__global__ void of_a_cluster(int *p) {
    cg::grid_group grid = cg::this_grid();
    cg::cluster_group cluster = cg::this_cluster();
    IS(grid.dim_clusters(), dim3);
    IS(grid.num_clusters(), Wide);
    IS(grid.cluster_index(), dim3);
    IS(grid.cluster_rank(), Wide);
    IS(cluster.sync(), void);
    IS(cluster.barrier_arrive(), cg::cluster_group::arrival_token);
    IS(cluster.barrier_wait(), void);
    IS(cluster.map_shared_rank(p, 1), int *);
    IS(cluster.query_shared_rank(p), unsigned);
    IS(cluster.dim_blocks(), dim3);
    IS(cluster.block_index(), dim3);
    IS(cluster.num_blocks(), unsigned);
    IS(cluster.block_rank(), unsigned);
    IS(cluster.num_threads(), unsigned);
    IS(cluster.size(), unsigned);
    IS(cluster.thread_rank(), unsigned);
    IS(cluster.dim_threads(), dim3);
    IS(cluster.thread_index(), dim3);
    IS(cg::sync(cluster), void);
}
#endif
