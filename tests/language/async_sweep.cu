// launch: 1,1,1 8,4,1 0 direct-only
// Every pair of alignments, at sizes on both sides of each word width. Each count is of wrong bytes.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__device__ __align__(16) unsigned char pattern[768], scratch[768];

static __device__ int sweep(const cg::thread_block &block, unsigned char *to) {
    const int sizes[] = {0, 1, 3, 4, 7, 16, 19, 35, 700};
    int wrong = 0;
    for (int pair = 0; pair < 256; pair += 3)
        for (int s = 0; s < 9; s++) {
            int at = pair / 16, from = pair % 16, size = sizes[s], span = size + 32;
            for (int i = block.thread_rank(); i < span; i += block.size()) to[i] = 0;
            block.sync();
            cg::memcpy_async(block, to + at, pattern + from, size);
            cg::wait(block);
            for (int i = block.thread_rank(); i < span; i += block.size())
                wrong += to[i] != (i >= at && i < at + size ? pattern[from + i - at] : 0);
            block.sync();
        }
    return __syncthreads_count(wrong);
}

__global__ void k(const int *in, long long *out) {
    __shared__ __align__(16) unsigned char bytes[768];
    __shared__ int words[40];
    __shared__ __align__(8) short halves[16];
    cg::thread_block block = cg::this_thread_block();
    for (int i = block.thread_rank(); i < 768; i += block.size()) pattern[i] = i % 251 + 1;
    if (block.thread_rank() < 20) words[block.thread_rank()] = words[20 + block.thread_rank()] = -5;
    block.sync();
    int to_shared = sweep(block, bytes), to_global = sweep(block, scratch);
    cg::memcpy_async(block, words + 1, 9, in + 100, 30);
    cg::memcpy_async(block, words + 20, 20, in + 200, 3);
    cg::memcpy_async(block, halves, in + 2, cuda::aligned_size_t<8>(32));
    cg::wait(block);
    if (block.thread_rank()) return;
    out[0] = to_shared, out[1] = to_global;
    out[2] = words[0], out[3] = words[9], out[4] = words[10], out[5] = words[22], out[6] = words[23], out[7] = halves[14];
}
