// launch: 1 512 0
#include "large_reductions.cuh"

__global__ void k(const int *in, long long *out) {
    __shared__ cg::block_tile_memory<512> memory;
    cg::thread_block block = cg::this_thread_block(memory);
    Digest digest = {out};
    combine<64>(block, digest);
}
