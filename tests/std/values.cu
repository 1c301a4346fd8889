// headers: algorithm cmath cstring functional limits utility
struct Tracked {
    int value, moves = 0;
    BOTH Tracked(int value) : value(value) {}
    BOTH Tracked(const Tracked &from) : value(from.value), moves(from.moves + 100) {}
    BOTH Tracked(Tracked &&from) : value(from.value), moves(from.moves + 1) { from.value = -1; }
    BOTH Tracked &operator=(Tracked &&from) {
        value = from.value;
        moves = from.moves + 10;
        return *this;
    }
};
template <class T> BOTH Tracked passed(T &&from) { return Tracked(S::forward<T>(from)); }
BOTH int kind(int &) { return 1; }
BOTH int kind(const int &) { return 2; }
BOTH int kind(int &&) { return 3; }

BOTH void compute(const int *in, long long *&out) {
    Tracked a(in[1]), b(in[2]);
    S::swap(a, b);
    PUT(a.value * 1000 + a.moves * 30 + b.moves);
    PUT(passed(a).moves);
    PUT(passed(S::move(a)).moves);
    PUT(a.value);
    int i = in[3], rows[2][2] = {{1, 2}, {3, 4}};
    PUT(kind(i) * 100 + kind(S::as_const(i)) * 10 + kind(S::move(i)));
    PUT(S::exchange(i, 8));
    PUT(*S::addressof(i));
    S::swap(rows[0], rows[1]);
    PUT(rows[0][0] * 10 + rows[1][1]);

    float zero = in[0], nan = S::numeric_limits<float>::quiet_NaN(), one = in[1];
    for (float x : {zero, -zero, nan, one}) {
        for (float y : {zero, -zero, nan, -one}) {
            PUT(bits(S::min(x, y)));
            PUT(bits(S::max(x, y)));
            PUT(bits(S::min({x, y, x})));
            PUT(bits(S::max({y, x})));
            PUT(bits(S::minmax(x, y).second));
            PUT(S::isgreater(x, y) + 2 * S::islessequal(x, y) + 4 * S::isunordered(x, y) + 8 * S::islessgreater(x, y));
        }
        PUT(x == x ? bits(S::clamp(x, -zero, 0.5f)) : S::isnan(S::clamp(x, -zero, 0.5f))); // a GPU has its own NaN
        PUT(S::isnan(x) + 2 * S::signbit(x) + 4 * S::isfinite(x) + 8 * S::isnormal(x) + 16 * S::fpclassify(x));
    }
    int j = i;
    PUT((&S::min(i, j) == &i) + 2 * (&S::max(i, j) == &i) + 4 * (&S::clamp(i, j, j) == &i));
    PUT(S::min(in[4], in[9], S::greater<int>()) * 10 + S::max({in[4], in[2], in[9]}, S::greater<>()));
    PUT(S::max<long>(in[1], 3u));
    PUT(S::fpclassify(1e-40f * one) * 100 + S::fpclassify(1e-40 * one) * 10 + S::fpclassify(one / zero));

    // The sizes tell the overloads apart.
    PUT(bits(S::abs(-1.5f * one)) + sizeof(S::abs(short())) + sizeof(S::abs(1l)) * 10);
    PUT(sizeof(S::pow(one, one)) * 1000 + sizeof(S::pow(one, 2)) * 100 + sizeof(S::sqrt(4)) * 10 + sizeof(S::isnan(one)));
    PUT(sizeof(S::fmax(one, 2.0)) * 1000 + sizeof(S::floor(one)) * 100 + sizeof(S::ldexp(1, 1)) * 10 + sizeof(S::fabs(1)));
    PUT(bits(S::sqrt(in[2])));
    PUT(bits(S::sqrt(2 * one)));
    PUT(bits(S::ldexp(in[3], 4) + S::round(2.5f * one) + S::fmod(7.5, in[2]) + S::lround(-2.5 * one)));

    PUT(S::plus<char>()(100, in[100]) + S::minus<>()(1.5, in[3]) * 2 + S::multiplies<int>()(in[3], 2.9));
    PUT(S::divides<>()(in[7], 2) * 100 + S::modulus<int>()(in[7], 4) * 10 + S::negate<>()(in[1]));
    PUT(S::bit_and<>()(in[6], 3) + S::bit_or<int>()(in[8], 16) + S::bit_xor<>()(in[5], 64) + S::bit_not<int>()(in[0]));
    PUT(S::less<>()(1, 2) + 2 * S::less_equal<int>()(3, 2) + 4 * S::equal_to<>()(2, 2.0) + 8 * S::not_equal_to<>()(1, 1));
    PUT(S::logical_and<>()(1, 0) + 2 * S::logical_or<>()(1, 0) + 4 * S::logical_not<>()(0));
    PUT(S::invoke([](int x, int y) { return x * 10 + y; }, in[1], in[2]));
    S::memset(&i, 1, 2);
    S::memcpy(&j, &i, sizeof i);
    PUT(j);
}
