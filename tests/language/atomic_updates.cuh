// Reductions and scans whose total goes to an atomic. Each group that scans has its own, so that the order is fixed.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include "digest.cuh"
namespace cg = cooperative_groups;

typedef cuda::atomic<unsigned, cuda::thread_scope_block> Atomic;
typedef cuda::atomic_ref<unsigned, cuda::thread_scope_block> Reference;

template <class G> __device__ void update(const G &group, unsigned number, Digest &digest) {
    __shared__ unsigned words[16], common[6];
    __shared__ float real;
    unsigned t = threadIdx.x;
    if (t < 16) words[t] = 100 + t;
    if (t < 6) common[t] = 0x1234;
    if (t == 0) real = 0.5f;
    __syncthreads();

    cg::reduce_update_async(group, Reference(common[0]), t, cg::plus<unsigned>());
    cg::reduce_update_async(group, Reference(common[1]), 500 - t, cg::less<unsigned>());
    cg::reduce_update_async(group, Reference(common[2]), t * t, cg::greater<unsigned>());
    cg::reduce_update_async(group, Reference(common[3]), ~t, cg::bit_and<unsigned>());
    cg::reduce_update_async(group, Reference(common[4]), t, cg::bit_or<unsigned>());
    cg::reduce_update_async(group, *(Atomic *)&common[5], t * t * t, cg::bit_xor<unsigned>());
    cg::reduce_update_async(group, cuda::atomic_ref<float>(real), (float)t, cg::plus<float>());
    __syncthreads();
    digest(t < 6 ? common[t] : (unsigned)(2 * real));

    Atomic &own = *(Atomic *)&words[number];
    auto lopsided = [](unsigned a, unsigned b) { return 3 * a + b; };
    digest(cg::inclusive_scan_update(group, own, t));
    group.sync();
    digest(cg::exclusive_scan_update(group, Reference(words[number]), t));
    group.sync();
    digest(cg::inclusive_scan_update(group, Reference(words[number]), t, lopsided));
    group.sync();
    digest(cg::exclusive_scan_update(group, own, t, lopsided));
    group.sync();
    digest(own.load());
    group.sync();
    cg::reduce_store_async(group, own, t, cg::plus<unsigned>());
    __syncthreads();
    digest(own.load());
    __syncthreads();
}
