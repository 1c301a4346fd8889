// What <algorithm> has beyond the two extremes, for values rather than ranges.
template <class __T, class __Less>
constexpr const __T &clamp(const __T &__x, const __T &__low, const __T &__high, __Less __less) {
    return __less(__x, __low) ? __low : __less(__high, __x) ? __high : __x;
}
template <class __T> constexpr const __T &clamp(const __T &__x, const __T &__low, const __T &__high) {
    return __x < __low ? __low : __high < __x ? __high : __x;
}

template <class __T> constexpr pair<const __T &, const __T &> minmax(const __T &__x, const __T &__y) {
    if (__y < __x) return {__y, __x};
    return {__x, __y};
}

#define __OF_LIST(is_better) { \
    const __T *__best = __list.begin(); \
    for (const __T *__next = __best + 1; __next < __list.end(); __next++) \
        if (is_better) __best = __next; \
    return *__best; \
}
template <class __T> constexpr __T min(::std::initializer_list<__T> __list) __OF_LIST(*__next < *__best)
template <class __T> constexpr __T max(::std::initializer_list<__T> __list) __OF_LIST(*__best < *__next)
template <class __T, class __Less>
constexpr __T min(::std::initializer_list<__T> __list, __Less __less) __OF_LIST(__less(*__next, *__best))
template <class __T, class __Less>
constexpr __T max(::std::initializer_list<__T> __list, __Less __less) __OF_LIST(__less(*__best, *__next))
#undef __OF_LIST
