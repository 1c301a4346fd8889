// launch: 1,1,1 1,1,1 0
__global__ void k(const int *in, long long *out) {
    float values[] = {float(in[1]), -1.0f / in[0], in[0] / float(in[0])};
    for (float x : values) {
        *out++ = !!__finitef(x) + 2 * !!__isinff(x) + 4 * !!__isnanf(x);
        *out++ = !!__finite(x) + 2 * !!__isinf(x) + 4 * !!__isnan(x);
    }
    *out++ = !!__signbitf(values[0]) + 2 * !!__signbit(values[1]);
}
