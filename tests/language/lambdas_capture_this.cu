// launch: 1 1 0
struct S {
    int v;
    __device__ int f() {
        auto a = [*this]() mutable {
            auto b = [this] { return ++v; };
            b();
            auto c = [*this] { return v; };
            v += 5;
            return c() * 100 + v;
        };
        return a() * 100 + v;
    }
    int w = [this] { return v + 1; }();
};
__global__ void k(const int *in, long long *out) {
    S s{in[3]};
    *out++ = s.w;
    *out++ = (s.f());
}
