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
