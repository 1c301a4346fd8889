// launch: 1 128 0
#include "atomic_updates.cuh"

__global__ void k(const int *in, long long *out) {
    __shared__ cg::block_tile_memory<128> memory;
    cg::thread_block block = cg::this_thread_block(memory);
    unsigned t = threadIdx.x;
    Digest digest = {out};
    update(cg::binary_partition(cg::tiled_partition<32>(block), t % 3 == 0), t / 32 * 2 + (t % 3 == 0), digest);
}
