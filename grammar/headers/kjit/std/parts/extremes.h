// Of two that are equal, or where one is a NaN, both give the first.
template <class __T> constexpr const __T &min(const __T &__x, const __T &__y) { return __y < __x ? __y : __x; }
template <class __T> constexpr const __T &max(const __T &__x, const __T &__y) { return __x < __y ? __y : __x; }
template <class __T, class __Less> constexpr const __T &min(const __T &__x, const __T &__y, __Less __less) {
    return __less(__y, __x) ? __y : __x;
}
template <class __T, class __Less> constexpr const __T &max(const __T &__x, const __T &__y, __Less __less) {
    return __less(__x, __y) ? __y : __x;
}
