// launch: 1 1 0
template <class F> __device__ int c(F) {
    static int n;
    return ++n;
}
template <int N> __device__ int *sh() {
    __shared__ int s[2];
    return s;
}
__global__ void k(const int *in, long long *out) {
    auto a = [] {};
    auto b = [] {};
    c(a);
    c(a);
    *out++ = (c(b));
    *out++ = (c(a));
    auto g = [](auto x) {
        static int n = 5;
        return n++;
    };
    g(1);
    *out++ = (g(1));
    *out++ = (g(1.f));
    *out++ = (sh<1>() != sh<2>());
    auto s = [](auto x) {
        __shared__ int v;
        return &v;
    };
    *out++ = (s(1) != s('c'));
    *out++ = (s(1) == s(2));
}
