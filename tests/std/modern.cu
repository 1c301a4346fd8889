// headers: array bit concepts
#if __cplusplus >= 202002L || IS_CUDA_STD
template <class T> BOTH void put_bits(T x, long long *&out) {
    PUT(S::popcount(x) + 100 * S::has_single_bit(x) + 1000 * S::bit_width(x));
    PUT(S::countl_zero(x) * 1000000 + S::countl_one(x) * 10000 + S::countr_zero(x) * 100 + S::countr_one(x));
    PUT(S::bit_floor(x));
    PUT(S::bit_ceil(T(x >> 1)));
    PUT(S::rotl(x, 3) + S::rotl(x, 0) + S::rotl(x, -70));
    PUT(S::rotr(x, 65));
}
static_assert(S::popcount(0xf0u) == 4 && S::countl_zero((unsigned char)1) == 7 && S::countr_zero(0ull) == 64);
static_assert(S::bit_cast<unsigned>(1.0f) == 0x3f800000 && S::endian::native == S::endian::little);
#endif

#if __cplusplus >= 202002L
struct Point {
    int x;
    float y;
    auto operator<=>(const Point &) const = default;
};
struct Fixed { const int value; };
template <S::integral T> BOTH int kind(T) { return 1; }
template <S::signed_integral T> BOTH int kind(T) { return 2; }
template <S::floating_point T> BOTH int kind(T) { return 3; }
template <class T> BOTH int concepts() {
    return S::regular<T> + 2 * S::copyable<T> + 4 * S::movable<T> + 8 * S::totally_ordered<T> +
           16 * S::default_initializable<T> + 32 * S::copy_constructible<T> + 64 * S::convertible_to<T, long> +
           128 * S::same_as<T, int> + 256 * S::invocable<T> + 512 * S::derived_from<T, Point>;
}
BOTH int sign(std::partial_ordering order) {
    return (order < 0) + 2 * (order == 0) + 4 * (0 < order) + 8 * std::is_gteq(order) + 16 * (order <= 0) +
           32 * (order == std::partial_ordering::unordered);
}
#endif

BOTH void compute(const int *in, long long *&out) {
    PUT(in[1]);
#if __cplusplus >= 202002L || IS_CUDA_STD
    for (long long x : {0ll, 1ll, 0x80ll, 0xf7ll, -1ll, 0x123456789abc00ll, -0x7000000000000001ll}) {
        put_bits<unsigned char>(x * in[1], out);
        put_bits<unsigned short>(x * in[1], out);
        put_bits<unsigned>(x * in[1], out);
        put_bits<unsigned long long>(x * in[1], out);
    }
    PUT(S::bit_cast<long long>(1.5 * in[1]) + S::bit_cast<S::array<short, 2>>(float(in[2]))[1]);
    PUT(S::to_array({in[3], in[4]})[1]);
#endif
#if __cplusplus >= 202002L
    PUT(kind(1u) * 100 + kind(1) * 10 + kind(1.0));
    PUT(concepts<int>());
    PUT(concepts<Point>());
    PUT(concepts<Fixed>());
    PUT(concepts<int &>());
    float nan = S::bit_cast<float>(0x7fc00000 + in[0]);
    for (float y : {1.0f, 2.0f, 3.0f, nan}) PUT(sign(Point{in[1], y} <=> Point{1, 2}));
    PUT(sign(in[1] <=> in[2]) + (in[2] <=> in[2] == std::strong_ordering::equal) * 100);
#endif
}
