// headers: limits cstdint cstddef
#include <cuda_bf16.h>

struct Own { int value; };
template <> struct S::numeric_limits<Own> { static constexpr int digits = 77; };

template <class T> BOTH void put_limits(long long *&out) {
    using L = S::numeric_limits<T>;
    PUT(L::is_specialized + 2 * L::is_signed + 4 * L::is_integer + 8 * L::is_exact + 16 * L::is_bounded);
    PUT(L::has_infinity + 2 * L::has_quiet_NaN + 4 * L::has_signaling_NaN + 8 * L::has_denorm_loss);
    PUT(L::is_iec559 + 2 * L::is_modulo + 4 * L::tinyness_before);
    PUT(L::has_denorm * 10 + L::round_style);
    PUT(L::digits * 10000 + L::digits10 * 100 + L::max_digits10);
    PUT(L::radix);
    PUT(L::min_exponent * 10000 + L::max_exponent);
    PUT(L::min_exponent10 * 10000 + L::max_exponent10);
    PUT(bits(L::min()));
    PUT(bits(L::max()));
    PUT(bits(L::lowest()));
    PUT(bits(L::epsilon()));
    PUT(bits(L::round_error()));
    PUT(bits(L::infinity()));
    PUT(bits(L::quiet_NaN()));
    PUT(bits(L::signaling_NaN()));
    PUT(bits(L::denorm_min()));
}
template <class... T> BOTH void put_each(long long *&out) { (put_limits<T>(out), ...); }
template <class... T> BOTH void put_sizes(long long *&out) { (PUT(sizeof(T) * 2 + (T(-1) < 0)), ...); }

static_assert(S::numeric_limits<float>::max() > 1e38f && S::numeric_limits<int>::min() < 0);

BOTH void compute(const int *in, long long *&out) {
    put_each<float, const double, __half, __nv_bfloat16, bool, char, signed char, unsigned char, short, unsigned short,
             volatile int, unsigned, long, unsigned long, long long, unsigned long long, char16_t, wchar_t, Own *>(out);
    PUT(S::numeric_limits<const Own>::digits);
    put_sizes<S::int8_t, S::uint8_t, S::int16_t, S::uint16_t, S::int32_t, S::uint32_t, S::int64_t, S::uint64_t,
              S::int_fast8_t, S::uint_fast16_t, S::int_fast32_t, S::int_least16_t, S::intptr_t, S::uintmax_t, S::size_t,
              S::ptrdiff_t>(out);
    PUT(sizeof(S::max_align_t) * 100 + alignof(S::max_align_t));
    S::byte flags{0x5a};
    flags |= S::byte(in[1]) << 7;
    flags ^= ~flags >> in[5];
    PUT(S::to_integer<int>(flags & S::byte(0xfe)));
}
