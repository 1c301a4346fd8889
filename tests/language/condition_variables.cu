// launch: 1 1 0
#include "traced.cuh"
__global__ void k(const int *in, long long *out) {
    int n = in[3];
    while (T t{n--}) {
        if (t.v == 2) continue;
        T u(9);
    }
    for (int m = 3; T t{m}; m--, note(t.v)) {
        T w(8);
        if (m == 2) continue;
        if (m == 1) break;
    }
    if (T a{0})
        note(1);
    else if (T b{2})
        note(a.v + b.v);
    do {
        T c(4);
        if (n++ < 1) continue;
    } while (T(n < 2));
    *out++ = trace;
}
