// launch: 1,1,1 16,4,1 0
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

struct Both { __device__ int2 operator()(int2 a, int2 b) const { return {a.x + b.x, a.y > b.y ? a.y : b.y}; } };
static __device__ unsigned rank_in(cg::thread_group group) { return group.sync(), 100 * group.size() + group.thread_rank(); }

__global__ void k(const int *in, long long *out) {
    __shared__ __align__(16) int rows[4][16], quads[64][4];
    auto block = cg::this_thread_block();
    auto sixteen = cg::tiled_partition<16>(block);
    cg::thread_block_tile<4> four = cg::tiled_partition<4>(sixteen);
    int t = block.thread_rank(), agree;
    cg::memcpy_async(sixteen, rows[sixteen.meta_group_rank()], in + 100 * sixteen.meta_group_rank(), sizeof rows[0]);
    cg::wait(sixteen);
    __pipeline_memcpy_async(quads[t], in + 4 * t, 16, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    int2 both = cg::reduce(sixteen, make_int2(t, t * 7 % 11), Both());
    double results[] = {four.meta_group_rank(), four.meta_group_size(), four.shfl(t, 2), four.shfl_down(t * 0.5, 1) * 2, sixteen.shfl_xor(t, 9),
                           four.any(t == 57) + 2 * four.all(t > 56), sixteen.match_any(t / 3), four.match_all(t / 4, agree), agree, both.x, both.y,
                           cg::reduce(cg::tiled_partition<32>(block), t, cg::less<int>()), rows[t / 16][15 - t % 16], quads[t][2] + quads[t][3],
                           rank_in(block), rank_in(four), rank_in(cg::tiled_partition(block, 8))};
    if (t == 58) for (int i = 0; i < 17; i++) out[i] = results[i];
    __syncwarp();
    if (t % 3 != 1) return;
    cg::coalesced_group some = cg::coalesced_threads();
    long long more[] = {some.size(), some.thread_rank(), some.shfl(t, 0), some.shfl_up(t, 2), some.ballot(t % 2), cg::reduce(some, t, cg::plus<int>()), cg::exclusive_scan(some, t)};
    if (t == 58) for (int i = 0; i < 7; i++) out[17 + i] = more[i];
}
