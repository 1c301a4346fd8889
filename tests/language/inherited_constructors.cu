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
struct B {
    int v;
    __device__ B(int a, int b = 5) : v(a * 10 + b) {}
    template <class X> __device__ B(X *p, X &&r) : v(*p + r) {}
};
struct A {
    int q = 9;
};
struct E : A, B {
    using B::B;
    int w = v + 1;
};
struct F : E {
    using E::E;
    T t{3};
};
__global__ void k(const int *in, long long *out) {
    {
        F f(in[1]);
        *out++ = f.w;
        *out++ = f.q;
        int x = 3;
        F h(&x, 4);
        *out++ = h.w;
    }
    *out++ = trace;
}
