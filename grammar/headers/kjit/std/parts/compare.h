// What <=> gives. It may be compared with a literal 0, which alone converts to a pointer.
struct __zero {
    consteval __zero(__zero *) noexcept {}
};

// Less is -1, greater is 1, and unordered is 2.
#define __ORDERING(name) \
    signed char __sign; \
    constexpr explicit name(int __value) noexcept : __sign(__value) {} \
    friend constexpr bool operator==(name __x, name __y) noexcept { return __x.__sign == __y.__sign; } \
    friend constexpr bool operator==(name __x, __zero) noexcept { return __x.__sign == 0; } \
    friend constexpr bool operator<(name __x, __zero) noexcept { return __x.__sign == -1; } \
    friend constexpr bool operator>(name __x, __zero) noexcept { return __x.__sign == 1; } \
    friend constexpr bool operator<=(name __x, __zero) noexcept { return __x.__sign <= 0; } \
    friend constexpr bool operator>=(name __x, __zero) noexcept { return __x.__sign == 0 || __x.__sign == 1; } \
    friend constexpr name operator<=>(name __x, __zero) noexcept { return __x; } \
    friend constexpr name operator<=>(__zero, name __x) noexcept { return name(__x.__sign & 1 ? -__x.__sign : __x.__sign); } \
    static const name less, equivalent, greater;
#define __VALUES(name) inline constexpr name name::less{-1}, name::equivalent{0}, name::greater{1};

struct partial_ordering {
    __ORDERING(partial_ordering)
    static const partial_ordering unordered;
};
__VALUES(partial_ordering)
inline constexpr partial_ordering partial_ordering::unordered{2};

struct weak_ordering {
    __ORDERING(weak_ordering)
    constexpr operator partial_ordering() const noexcept { return partial_ordering(__sign); }
};
__VALUES(weak_ordering)

struct strong_ordering {
    __ORDERING(strong_ordering)
    static const strong_ordering equal;
    constexpr operator partial_ordering() const noexcept { return partial_ordering(__sign); }
    constexpr operator weak_ordering() const noexcept { return weak_ordering(__sign); }
};
__VALUES(strong_ordering)
inline constexpr strong_ordering strong_ordering::equal{0};
#undef __VALUES
#undef __ORDERING

constexpr bool is_eq(partial_ordering __x) noexcept { return __x == 0; }
constexpr bool is_neq(partial_ordering __x) noexcept { return __x != 0; }
constexpr bool is_lt(partial_ordering __x) noexcept { return __x < 0; }
constexpr bool is_lteq(partial_ordering __x) noexcept { return __x <= 0; }
constexpr bool is_gt(partial_ordering __x) noexcept { return __x > 0; }
constexpr bool is_gteq(partial_ordering __x) noexcept { return __x >= 0; }

template <class... __T> struct common_comparison_category {
    using type = conditional_t<!(__is_convertible(__T, partial_ordering) && ...), void,
                               conditional_t<(__is_same(__T, partial_ordering) || ...), partial_ordering,
                                             conditional_t<(__is_same(__T, weak_ordering) || ...), weak_ordering, strong_ordering>>>;
};
template <class... __T> using common_comparison_category_t = typename common_comparison_category<__T...>::type;

// A type that has only < is ordered by that.
template <class __T, class __U> constexpr auto __three_way(const __T &__x, const __U &__y) requires requires { __x < __y; } {
    if constexpr (requires { __x <=> __y; }) return __x <=> __y;
    else return weak_ordering(__x < __y ? -1 : __y < __x ? 1 : 0);
}
template <class __T, class __U = __T> using __order_of = decltype(std::__three_way(std::declval<__T &>(), std::declval<__U &>()));
