// launch: 1 1 0
#include "traced.cuh"
__global__ void k(const int *in, long long *out) {
    int n = 0;
    {
        {
        inner:
            note(1);
        }
        T a(2);
        if (n++ < in[2]) goto inner;
    }
    *out++ = trace;
    n = 0;
    {
        goto fwd;
    back:
        note(3);
        if (n) goto done;
    fwd:
        T b(4);
        n++;
        goto back;
    }
done:
    *out++ = trace;
}
