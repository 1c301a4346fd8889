// launch: 1 256 0
// Each form of memcpy_async on tiles of several warps. A thread reads what the other warps have copied.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include "digest.cuh"
namespace cg = cooperative_groups;

enum { WORDS = 256 };

template <class G> __device__ void take(const G &tile, int *words, Digest &digest) {
    unsigned sum = 0;
    for (int i = 0; i < WORDS; i++) sum = 31 * sum + words[i];
    digest(sum);
    tile.sync();
    for (int i = tile.thread_rank(); i < WORDS; i += tile.size()) words[i] = -1;
    tile.sync();
}

__global__ void k(const int *in, long long *out) {
    __shared__ cg::block_tile_memory<256> memory;
    __shared__ __align__(64) int first[2][WORDS], second[2][WORDS];
    auto tile = cg::tiled_partition<128>(cg::this_thread_block(memory));
    int *to = first[tile.meta_group_rank()], *other = second[tile.meta_group_rank()];
    const int *from = in + 512 * tile.meta_group_rank();
    Digest digest = {out};
    for (int i = tile.thread_rank(); i < WORDS; i += tile.size()) to[i] = other[i] = -1;
    tile.sync();

    // NVIDIA's copy faults on two odd addresses that differ by two, so these differ by four.
    const int sizes[] = {0, 1, 17, 64, 65, 1001};
    for (int bytes : sizes) {
        cg::memcpy_async(tile, (char *)to + 3, (const char *)from + 7, bytes);
        cg::wait(tile);
        take(tile, to, digest);
    }
    cg::memcpy_async(tile, to, from, cuda::aligned_size_t<64>(576));
    cg::wait(tile);
    take(tile, to, digest);
    cg::memcpy_async(tile, to + 1, 201, from + 2, 250);
    cg::wait(tile);
    take(tile, to, digest);
    cg::memcpy_async(tile, to, cuda::aligned_size_t<16>(240), from, cuda::aligned_size_t<16>(80));
    cg::wait(tile);
    take(tile, to, digest);

    // The second copy is a stage even for the warps that have no share in it.
    cg::memcpy_async(tile, to, from, sizeof(int) * WORDS);
    cg::memcpy_async(tile, other, from + 9, 8);
    cg::wait_prior<1>(tile);
    take(tile, to, digest);
    cg::wait(tile);
    take(tile, other, digest);
}
