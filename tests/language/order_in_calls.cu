// launch: 1 1 0
struct S {
    int v;
    __device__ S &add(int x) {
        v = v * 10 + x;
        return *this;
    }
    __device__ S &operator<<(int x) { return add(x); }
};
__global__ void k(const int *in, long long *out) {
    S s{in[1]};
    s.add(2).add(s.v);
    *out++ = s.v;
    s.v = 1;
    s << 2 << s.v;
    *out++ = s.v;
    int i = 1;
    s.v = 0;
    s.add(i++).add(i).add(++i);
    *out++ = s.v;
    s.v = 0;
    s << i << i++ << i;
    *out++ = s.v;
}
