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
struct S {
    T t[2][2];
    int n[3];
    T u;
};
__global__ void k(const int *in, long long *out) {
    {
        S a{{{1, 2}, {3, 4}}, {5, 6, 7}, 8};
        S b = a;
        S c = static_cast<S &&>(a);
        b = c;
        *out++ = b.t[1][1].v;
        *out++ = b.n[2];
    }
    *out++ = trace;
}
