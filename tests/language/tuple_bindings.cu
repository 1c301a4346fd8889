// launch: 1 1 0
#include "traced.cuh"
namespace std {
template <class> struct tuple_size;
template <decltype(sizeof 0), class> struct tuple_element;
} // namespace std
struct P {
    int a;
    template <int I> __device__ T get() const { return T(a + I); }
};
template <> struct std::tuple_size<P> {
    static constexpr int value = 2;
};
template <decltype(sizeof 0) I> struct std::tuple_element<I, P> {
    using type = T;
};
__global__ void k(const int *in, long long *out) {
    {
        auto [x, y] = P{in[3]};
        note(9);
        *out++ = x.v * 10 + y.v;
    }
    *out++ = trace;
}
