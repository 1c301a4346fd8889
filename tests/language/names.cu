// launch: 1,1,1 1,1,1 0
// Names that collide with CUDA's, with kjit's own or with each other.
#define N 3
#define G 4
#define value 5
#define group 6
#include <cooperative_groups.h>
namespace outer { namespace inner { __device__ int twice(int x) { return 2 * x; } __device__ int level = 1; } }
namespace other { __device__ int twice(int x) { return x + x + 1; } __device__ int level = 2; }
namespace shortcut = outer::inner;
struct fmaf_type { int fmaf_type_; };
__device__ int norm(int x) { return x * x; }

__global__ void k(const int *in, long long *out) {
    int min = in[4], kjit_block = 1, temporary = 2, label_0 = 3, größe = 4;
    float fmaf = in[2], term = in[3];
    int cg = cooperative_groups::this_thread_block().size();
    out[0] = min + kjit_block + temporary + label_0 + größe + cg;
    out[1] = fmaf * term + fmaf;
    out[2] = shortcut::twice(in[5]) * 100 + other::twice(in[5]);
    out[3] = shortcut::level * 10 + other::level;
    out[4] = norm(in[3]) + N + G + value + group;
}
