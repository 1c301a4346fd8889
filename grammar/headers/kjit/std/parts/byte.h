enum class byte : unsigned char {};
template <class __T, __KJIT_IF(__is_integral(__T))> constexpr __T to_integer(byte __x) noexcept { return __T(__x); }
#define __OPERATOR(symbol, type, ...) \
    __VA_ARGS__ constexpr byte operator symbol(byte __x, type __y) noexcept { return byte(unsigned(__x) symbol unsigned(__y)); } \
    __VA_ARGS__ constexpr byte &operator symbol##=(byte &__x, type __y) noexcept { return __x = __x symbol __y; }
__OPERATOR(&, byte) __OPERATOR(|, byte) __OPERATOR(^, byte)
__OPERATOR(<<, __T, template <class __T, __KJIT_IF(__is_integral(__T))>)
__OPERATOR(>>, __T, template <class __T, __KJIT_IF(__is_integral(__T))>)
constexpr byte operator~(byte __x) noexcept { return byte(~unsigned(__x)); }
#undef __OPERATOR
