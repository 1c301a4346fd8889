// launch: 1 64 0
// Values of every kind, and ranks and steps that lie outside the group.
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include "digest.cuh"
namespace cg = cooperative_groups;

enum Colour : short { red, green = -3 };
struct Odd { char c[7]; };

template <class G> __device__ void shuffle(const G &group, const int *in, Digest &digest) {
    int t = threadIdx.x;
    auto byte = group.shfl((signed char)(5 * t), 1);
    byte += 100;
    digest(byte);
    digest(group.shfl_up(t % 3 == 0, 1) + 2 * group.shfl_down(t % 2 ? red : green, 1));
    digest(*group.shfl_down(in + 3 * t, 2) + group.shfl(Odd{{1, 2, 3, 4, 5, 6, (char)t}}, 2).c[6]);
    digest(__half2int_rn(group.shfl_up(__int2half_rn(t), 3)));
    digest(group.shfl_down(t, group.size()) + 64 * group.shfl_up(t, group.size()));
    digest(group.shfl_down(t, 33) + 64 * group.shfl_up(t, 34));
    digest(group.shfl_down(t, -3) + 64 * group.shfl_up(t, -3));
    digest(group.shfl_down(t, -1) + 64 * group.shfl_up(t, -1));
    digest(group.shfl(t, group.thread_rank() + 1) + 64 * group.shfl(t, 40));
    digest(group.match_any(t % 3 ? 0.0f : -0.0f) + ((long long)group.match_any((char)(t / 4)) << 32));
    int agree;
    digest(group.match_all(t / 8 * 0.5, agree) + ((long long)agree << 32));
    digest(group.ballot(t % 5) + ((long long)group.any(t == 34) << 32) + ((long long)group.all(t != 34) << 33));
}

__global__ void k(const int *in, long long *out) {
    Digest digest = {out};
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    shuffle(warp, in, digest);
    shuffle(cg::tiled_partition<8>(warp), in, digest);
    shuffle(cg::binary_partition(warp, true), in, digest);
    digest(warp.shfl((int)threadIdx.x, -1) + 64 * cg::binary_partition(warp, true).shfl((int)threadIdx.x, -2));
    // A rank that this group lacks reads lane 31, which it has.
    cg::coalesced_group some = cg::binary_partition(warp, threadIdx.x % 32 % 3 == 1);
    if (threadIdx.x % 32 % 3 == 1) shuffle(some, in, digest);
}
