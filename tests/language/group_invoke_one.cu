// launch: 2 128 0
// One thread of each group makes the call, with the arguments as they were given. Which thread is left open.
#include <cooperative_groups.h>
#include "digest.cuh"
namespace cg = cooperative_groups;

__device__ void add(long long *word, int amount) { atomicAdd((unsigned long long *)word, amount); }

struct Own {
    __device__ static unsigned thread_rank() { return threadIdx.x % 50; }
};
struct Pair {
    int x;
    short y;
};
struct Category {
    __device__ int operator()(int &) const { return 1; }
    __device__ int operator()(const int &) const { return 2; }
    __device__ int operator()(int &&) const { return 3; }
};

template <class G> __device__ void broadcast(const G &group, int label, long long *calls, Digest &digest) {
    int runs = 0;
    Pair pair = cg::invoke_one_broadcast(group, [&](int by) { return runs++, Pair{label * by, 7}; }, 3);
    add(calls, runs);
    digest(pair.x + 1000 * pair.y);
    digest(cg::invoke_one_broadcast(group, Category(), label) + 10 * cg::invoke_one_broadcast(group, Category(), 1) +
           100 * cg::invoke_one_broadcast(group, Category(), (const int &)label));
}

__global__ void k(const int *in, long long *out) {
    __shared__ cg::block_tile_memory<128> memory;
    cg::thread_block block = cg::this_thread_block(memory);
    auto large = cg::tiled_partition<64>(block);
    auto small = cg::tiled_partition<8>(block);
    cg::coalesced_group thirds = cg::labeled_partition(cg::tiled_partition<32>(block), threadIdx.x % 3);
    cg::invoke_one(cg::this_grid(), add, out, 1);
    cg::invoke_one(block, add, out + 1, 1);
    cg::invoke_one(large, add, out + 2, 1);
    cg::invoke_one(small, add, out + 3, 1);
    cg::invoke_one(thirds, add, out + 4, 1);
    cg::invoke_one(cg::this_thread(), [=] { add(out + 5, 1); });
    cg::invoke_one(cg::tiled_partition(block, 4), add, out + 6, 1);
    cg::invoke_one(Own(), add, out + 7, 1);

    Digest digest = {out + 11};
    broadcast(large, threadIdx.x / 64, out + 8, digest);
    broadcast(small, threadIdx.x / 8, out + 9, digest);
    broadcast(thirds, threadIdx.x % 3, out + 10, digest);
}
