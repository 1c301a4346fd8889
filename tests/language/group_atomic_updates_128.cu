// launch: 1 128 0
#include "atomic_updates.cuh"

__global__ void k(const int *in, long long *out) {
    __shared__ cg::block_tile_memory<128> memory;
    cg::thread_block block = cg::this_thread_block(memory);
    Digest digest = {out};
    update(cg::tiled_partition<128>(block), 0, digest);
}
