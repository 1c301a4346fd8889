// launch: 1 1 0
#include "traced.cuh"
struct R {
    const T &a;
    T &&b;
};
__global__ void k(const int *in, long long *out) {
    {
        const T &a = T(1);
        note(2);
        R r{T(3), T(4)};
        note(5);
        const T &c = in[1] ? T(8) : T(9);
        note(10);
        auto &&d = (note(1), T(11));
        note(12);
    }
    *out++ = trace;
}
