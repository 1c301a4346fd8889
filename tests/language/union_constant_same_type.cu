// launch: 1 1 0
struct Opt {
    union {
        char none;
        int v;
    };
    bool has;
    __device__ constexpr Opt(int v) : v(v), has(true) {}
};
__global__ void k(const int *in, long long *out) {
    constexpr Opt o(1000);
    *out++ = (o.v);
}
