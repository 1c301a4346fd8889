template <class __To, class __From, __KJIT_IF(sizeof(__To) == sizeof(__From))>
constexpr __To bit_cast(const __From &__x) noexcept { return __builtin_bit_cast(__To, __x); }
enum class endian { little = 1234, big = 4321, native = little };

// For the unsigned types of up to 64 bits. The instructions are no constant expressions, so those count in a loop.
#define __OF_UNSIGNED \
    template <class __T, __KJIT_IF(__is_integral(__T) && __is_unsigned(__T) && !__is_same(__T, bool) && sizeof(__T) <= 8)> constexpr
#define __WIDTH int(8 * sizeof(__T))
__OF_UNSIGNED int popcount(__T __x) noexcept {
    if (!__builtin_is_constant_evaluated()) return sizeof(__T) == 8 ? __popcll(__x) : __popc(__x);
    int __count = 0;
    for (; __x; __x >>= 1) __count += __x & 1;
    return __count;
}
__OF_UNSIGNED int countl_zero(__T __x) noexcept {
    if (!__builtin_is_constant_evaluated()) return sizeof(__T) == 8 ? __clzll(__x) : __clz(__x) - (32 - __WIDTH);
    int __count = __WIDTH;
    for (; __x; __x >>= 1) __count--;
    return __count;
}
__OF_UNSIGNED int countr_zero(__T __x) noexcept { return std::popcount(__T(~__x & (__x - 1))); }
__OF_UNSIGNED int countl_one(__T __x) noexcept { return std::countl_zero(__T(~__x)); }
__OF_UNSIGNED int countr_one(__T __x) noexcept { return std::countr_zero(__T(~__x)); }
__OF_UNSIGNED bool has_single_bit(__T __x) noexcept { return __x && !(__x & (__x - 1)); }
__OF_UNSIGNED int bit_width(__T __x) noexcept { return __WIDTH - std::countl_zero(__x); }
__OF_UNSIGNED __T bit_floor(__T __x) noexcept { return __x ? __T(1) << (std::bit_width(__x) - 1) : 0; }
__OF_UNSIGNED __T bit_ceil(__T __x) noexcept { return __x > 1 ? __T(1) << std::bit_width(__T(__x - 1)) : 1; }
__OF_UNSIGNED __T rotl(__T __x, int __by) noexcept {
    return __x << (__by & (__WIDTH - 1)) | __x >> (-unsigned(__by) & (__WIDTH - 1));
}
__OF_UNSIGNED __T rotr(__T __x, int __by) noexcept { return std::rotl(__x, int(-unsigned(__by))); }
#undef __WIDTH
#undef __OF_UNSIGNED
