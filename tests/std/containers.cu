// headers: array limits tuple type_traits utility
struct Empty {};
struct Strict { explicit BOTH Strict(int) {} };

template <class T> BOTH void put_shape(long long *&out) {
    PUT(sizeof(T) * 100 + alignof(T));
    PUT(S::is_trivially_copyable_v<T> + 2 * S::is_trivially_copy_constructible_v<T> +
        4 * S::is_trivially_destructible_v<T> + 8 * S::is_trivial_v<T>);
    PUT(S::is_default_constructible_v<T> + 2 * S::is_copy_assignable_v<T> + 4 * S::is_move_assignable_v<T>);
}
template <class... T> BOTH void put_shapes(long long *&out) { (put_shape<T>(out), ...); }
template <class T> BOTH int order(const T &x, const T &y) {
    return (x == y) + 2 * (x != y) + 4 * (x < y) + 8 * (x <= y) + 16 * (x > y) + 32 * (x >= y);
}
template <int I, class T> BOTH long long place(const T &whole) { return (const char *)&S::get<I>(whole) - (const char *)&whole; }
BOTH S::tuple<int, float> halved(int n) { return {n / 2, n / 2.0f}; }

constexpr S::array<int, 3> table = {4, 5, 6};
static_assert(table[1] == 5 && S::get<2>(table) == 6 && table.size() == 3 && S::make_pair(1, 2.0).second == 2);
static_assert(S::get<1>(S::make_tuple(1, 'x')) == 'x' && S::tuple_size_v<const S::tuple<int, int>> == 2);
static_assert(S::is_same_v<S::tuple_element_t<1, const S::pair<int, char>>, const char>);
static_assert(S::is_same_v<decltype(S::get<0>(S::declval<S::tuple<int &>>())), int &>);
static_assert(S::is_same_v<decltype(S::get<0>(S::declval<S::pair<int, int>>())), int &&>);

BOTH void compute(const int *in, long long *&out) {
    put_shapes<S::pair<char, double>, S::pair<int, Empty>, S::pair<Strict, int>>(out);
    put_shapes<S::array<short, 3>, S::array<float4, 2>>(out);
    put_shapes<S::tuple<char, char, int>, S::tuple<double, Empty, char>, S::tuple<int>>(out);
    PUT(S::is_convertible_v<S::pair<int, int>, S::pair<Strict, int>> +
        2 * S::is_constructible_v<S::pair<Strict, int>, S::pair<int, int>> +
        4 * S::is_convertible_v<S::tuple<int, int>, S::tuple<Strict, int>> +
        8 * S::is_constructible_v<S::tuple<Strict, int>, int, int> + 16 * S::is_convertible_v<int, S::tuple<long>>);

    PUT(S::is_copy_assignable_v<S::pair<const int, int>> + 2 * S::is_copy_assignable_v<S::tuple<const int>>);

    S::pair<int, float> pair(in[1], 2.5), other;
    PUT(other.first + other.second);
    other = S::make_pair(short(in[7]), 1.0);
    S::swap(pair, other);
    auto [number, real] = pair;
    PUT(number * 10 + real);
    other = pair;
    S::get<0>(other)++;
    PUT(other.first);
    S::pair<int &, int> tied(number, 0);
    tied = S::pair(in[5], in[6]);
    PUT(number);

    S::array<int, 4> array{in[3], in[1]}, copy = array;
    copy.back() = 9;
    for (int &each : array) each += each + 1;
    PUT(array[0] * 1000 + array.at(1) * 100 + *(array.end() - 1) * 10 + copy.data()[3]);
    array.swap(copy);
    copy.fill(in[2]);
    auto &[first, second, third, fourth] = array;
    first += fourth;
    PUT(array.front() * 10 + S::get<3>(copy) + second + third);
    PUT(S::array<int, 0>().size() + S::array<int, 0>().empty() + S::array{1.0, 2.0}.size() * 10);
    int plain[] = {in[4], in[5], in[6]};
    PUT(S::size(plain) * 1000 + *S::begin(plain) * 100 + (S::end(array) - S::data(array)));

    S::tuple<char, short, double, int> tuple(1, 2, 3.5, in[4]), blank;
    PUT(place<0>(tuple) * 1000000 + place<1>(tuple) * 10000 + place<2>(tuple) * 100 + place<3>(tuple));
    PUT(S::get<3>(blank) + S::get<double>(tuple) * 2);
    blank = tuple;
    PUT(S::apply([](auto... each) { return (each + ...); }, blank));
    auto [whole, exact] = halved(in[7]);
    PUT(whole * 100 + exact * 2);
    const auto ignored = S::remove_cv_t<decltype(S::ignore)>();
    S::tie(first, ignored) = halved(in[20]);
    S::tie(second, third) = S::make_tuple(third + 5, second);
    PUT(first * 100 + second * 10 + third);
    S::tie(first, second) = S::tie(third, fourth);
    S::tie(third, real) = pair;
    PUT(first * 100 + second * 10 + third);
    S::tuple<long, double> widened = halved(in[9]), from_pair = pair;
    S::swap(widened, from_pair);
    PUT(S::get<0>(widened) * 10 + S::get<0>(from_pair) + S::get<0>(S::forward_as_tuple(first, 1)));

    float nan = S::numeric_limits<float>::quiet_NaN();
    for (float x : {1.0f, 2.0f, nan}) {
        for (int y : {in[1], in[2], in[3]}) {
            PUT(order(S::make_pair(x, y), S::make_pair(1.0f, 2)));
            PUT(order(S::make_tuple(0, x, y), S::make_tuple(0, 1.0f, 2)));
            PUT(order(S::array<float, 2>{x, float(y)}, S::array<float, 2>{1, 2}));
        }
    }
}
