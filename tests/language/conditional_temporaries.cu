// launch: 1 1 0
__device__ long long trace;
__device__ int note(int digit) {
    trace = (trace * 31 + digit) % 1000000007;
    return digit;
}
struct T {
    int v;
    __device__ T(int v = 7) : v(v) { note(v); }
    __device__ T(const T &o) : v(o.v + 10) { note(v); }
    __device__ T(T &&o) : v(o.v + 20) { note(v); }
    __device__ T &operator=(const T &o) {
        v = o.v + 30;
        note(v);
        return *this;
    }
    __device__ ~T() { note(100 + v); }
    __device__ explicit operator bool() const { return v; }
};
__global__ void k(const int *in, long long *out) {
    for (int i = 0; i < in[3]; i++) {
        T x(1);
        (void)(i && T(2) && T(3));
        note(i ? T(4).v : 0);
    }
    *out++ = trace;
}
