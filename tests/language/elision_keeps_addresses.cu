// launch: 1 1 0
struct S {
    S *me;
    int v;
    __device__ S(int v) : me(this), v(v) {}
    __device__ S(const S &o) : me(this), v(o.v + 1) {}
};
__device__ S f(int x) { return S(x); }
struct W {
    S s;
    S t[2];
};
__device__ W g() { return {f(1), {f(2), 3}}; }
__device__ int p(S s) { return s.me == &s; }
__global__ void k(const int *in, long long *out) {
    W w = g();
    *out++ = (w.s.me == &w.s);
    *out++ = (w.t[1].me == &w.t[1]);
    *out++ = w.t[0].v;
    *out++ = (p(f(1)));
    auto l = [s = f(4)] { return s.me == &s; };
    *out++ = (l());
}
