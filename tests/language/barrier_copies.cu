// launch: 1,1,1 64,1,1 0
// At each alignment, by a group and by one thread.
#include <cooperative_groups.h>
#include <cuda/barrier>
#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;

__global__ void k(const int *in, long long *out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ alignas(16) int bulk[256], words[100], pairs[128], own[256];
    __shared__ unsigned char bytes[67];
    cg::thread_block block = cg::this_thread_block();
    int t = threadIdx.x;
    if (t == 0) init(&gate, block.size());
    block.sync();
    out[t] = 0;
    for (int round = 0; round < 3; round++) {
        const int *from = in + 256 * round;
        cuda::memcpy_async(block, bulk, from, cuda::aligned_size_t<16>(sizeof bulk), gate);
        cuda::memcpy_async(block, words, from + 1, sizeof words, gate);
        cuda::memcpy_async(block, (void *)pairs, (const void *)(from + 2), cuda::aligned_size_t<8>(sizeof pairs), gate);
        cuda::memcpy_async(cg::tiled_partition<32>(block), bytes + t / 32 * 32, (const unsigned char *)from + t / 32 * 32, 32 + t / 32 * 3, gate);
        cuda::memcpy_async((int4 *)own + t, (const int4 *)from + t, sizeof(int4), gate);
        gate.arrive_and_wait();
        out[t] += bulk[255 - t] + 2 * words[99 - t] + 3 * pairs[127 - t] + 5 * bytes[66 - t] + 7 * own[255 - 3 * t];
        gate.arrive_and_wait();
    }
}
