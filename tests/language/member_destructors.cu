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
struct A {
    T t{1};
    __device__ ~A() { note(40); }
};
struct B {
    T u[2] = {2, 3};
};
struct C : A, B {
    T w{4};
    struct {
        int z;
    };
    __device__ ~C() {
        T l(5);
        if (w.v) return;
        note(41);
    }
};
__global__ void k(const int *in, long long *out) {
    {
        C c;
    }
    *out++ = trace;
}
