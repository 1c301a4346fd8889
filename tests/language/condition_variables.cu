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
