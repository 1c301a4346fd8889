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
__device__ int f(int n) {
    T a(1);
    for (T i(0); i.v < 4; i.v++) {
        T b(2);
        if (i.v == 0) continue;
        switch (T s(i.v); s.v) {
        case 1: {
            T c(3);
            break;
        }
        case 2: {
            T d(4);
            continue;
        }
        default: {
            T e(5);
            if (n) return e.v;
            goto out;
        }
        }
        T g(6);
    }
out:
    T z(9);
    return 0;
}
__global__ void k(const int *in, long long *out) {
    *out++ = (f(in[0]));
    *out++ = trace;
    *out++ = (f(in[1]));
    *out++ = trace;
}
