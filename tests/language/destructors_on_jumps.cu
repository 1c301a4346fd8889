// launch: 1 1 0
#include "traced.cuh"
__device__ int f(int n) {
    T a(1);
    for (T i(0); i.v < 4; i.v++) {
        T b(2);
        if (i.v == 0) continue;
        switch (T s(i.v); s.v) {
        case 1: {
            T c(3);
            break;
        }
        case 2: {
            T d(4);
            continue;
        }
        default: {
            T e(5);
            if (n) return e.v;
            goto out;
        }
        }
        T g(6);
    }
out:
    T z(9);
    return 0;
}
__global__ void k(const int *in, long long *out) {
    *out++ = (f(in[0]));
    *out++ = trace;
    *out++ = (f(in[1]));
    *out++ = trace;
}
