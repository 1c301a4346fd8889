// launch: 1 1 0
#include "lib.h"
struct V {
    int v;
    V(Lib l) : v(l.v) {}
    V() = default;
};
__global__ void k(const int *in, long long *out) { *out++ = (__is_aggregate(V)); }
