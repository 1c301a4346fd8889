// launch: 1 1 0
#include "traced.cuh"
__global__ void k(const int *in, long long *out) {
    for (int i = 0; i < in[3]; i++) {
        T x(1);
        (void)(i && T(2) && T(3));
        note(i ? T(4).v : 0);
    }
    *out++ = trace;
}
