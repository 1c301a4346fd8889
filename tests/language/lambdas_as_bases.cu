// launch: 1 1 0
template <class... F> struct Ov : F... {
    using F::operator()...;
};
template <class... F> __device__ Ov<F...> ov(F... f) { return {f...}; }
__global__ void k(const int *in, long long *out) {
    int a = in[2];
    char c = 3;
    auto o = ov([a](int x) { return a + x; }, [](float) { return 7; }, [&c](char) { return ++c; });
    *out++ = (o(1));
    *out++ = (o(1.f));
    *out++ = (o('c'));
    *out++ = c;
}
