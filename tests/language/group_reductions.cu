// launch: 1 64 0
// The order of combining shows in a sum of floats, and in an operator that does not commute.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include "digest.cuh"
namespace cg = cooperative_groups;

struct Lopsided {
    int calls;
    __device__ unsigned operator()(unsigned a, unsigned b) {
        calls++;
        return 3 * a + b;
    }
};

template <class G> __device__ void combine(const G &group, int *totals, Digest &digest) {
    unsigned t = threadIdx.x;
    float real = 1.0f / (t + 1);
    Lopsided lopsided = {0};
    digest(__float_as_int(cg::reduce(group, real, cg::plus<float>())));
    digest(__float_as_int(cg::exclusive_scan(group, real)));
    digest(cg::reduce(group, t, lopsided));
    digest(cg::inclusive_scan(group, t, lopsided));
    digest(cg::exclusive_scan(group, t, lopsided));
    digest(lopsided.calls);
    digest(cg::reduce(group, (signed char)(37 * t), cg::less<signed char>()));
    digest(cg::reduce(group, (unsigned short)(9001 * t), cg::greater<unsigned short>()));
    digest(cg::reduce(group, (unsigned char)(37 * t), cg::plus<unsigned char>()));
    digest(cg::reduce(group, (short)~(1 << t % 19), cg::bit_and<short>()));
    digest(cg::reduce(group, t % 5 == 0, cg::bit_xor<bool>()) + 2 * cg::reduce(group, t == 4, cg::plus<bool>()));
    digest(cg::exclusive_scan(group, (char)(37 * t)) + 256 * cg::exclusive_scan(group, t % 4 == 1));
    digest(cg::exclusive_scan(group, -(int)t - 1, cg::greater<int>()));
    totals[t] = -1;
    cg::reduce_store_async(group, totals + t, (int)t, cg::bit_or<int>());
    digest(totals[t]);
}

__global__ void k(const int *in, long long *out) {
    __shared__ int totals[64];
    Digest digest = {out};
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    combine(warp, totals, digest);
    combine(cg::tiled_partition<4>(warp), totals, digest);
    combine(cg::binary_partition(warp, true), totals, digest);
    combine(cg::labeled_partition(warp, in[threadIdx.x] % 3), totals, digest);
}
