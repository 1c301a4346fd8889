// launch: 2,3,1 4,2,5 0 cooperative
#include <cooperative_groups.h>
#include "digest.cuh"
namespace cg = cooperative_groups;

__device__ int slots[2][240];
__device__ unsigned first_has_waited;

__global__ void k(const int *in, long long *out) {
    Digest digest = {out};
    cg::grid_group grid = cg::this_grid();
    cg::thread_block block = cg::this_thread_block();
    dim3 at = grid.thread_index(), all = grid.dim_threads();
    digest(at.x + 100 * at.y + 10000 * at.z);
    digest(all.x + 100 * all.y + 10000 * all.z);
    int t = grid.thread_rank();

    slots[0][t] = in[t];
    auto token = grid.barrier_arrive();
    // The first block gets past its wait while the last has only arrived.
    if (t == 239)
        while (!atomicAdd(&first_has_waited, 0)) {}
    grid.barrier_wait((cg::grid_group::arrival_token &&)token);
    if (t == 0) atomicAdd(&first_has_waited, 1);
    slots[1][t] = slots[0][239 - t];
    block.barrier_wait(block.barrier_arrive());
    digest(slots[1][t ^ 1]);
    grid.sync();
    digest(slots[1][(t + 100) % 240]);
}
