// The ends and the size of an array or a container.
#define __BY_METHOD(name) \
    template <class __C> constexpr auto name(__C &__x) -> decltype(__x.name()) { return __x.name(); } \
    template <class __C> constexpr auto name(const __C &__x) -> decltype(__x.name()) { return __x.name(); }
__BY_METHOD(begin) __BY_METHOD(end) __BY_METHOD(data)
#undef __BY_METHOD
template <class __C> constexpr auto size(const __C &__x) -> decltype(__x.size()) { return __x.size(); }
template <class __C> constexpr auto empty(const __C &__x) -> decltype(__x.empty()) { return __x.empty(); }
template <class __T, size_t __N> constexpr __T *begin(__T (&__x)[__N]) noexcept { return __x; }
template <class __T, size_t __N> constexpr __T *end(__T (&__x)[__N]) noexcept { return __x + __N; }
template <class __T, size_t __N> constexpr __T *data(__T (&__x)[__N]) noexcept { return __x; }
template <class __T, size_t __N> constexpr size_t size(const __T (&)[__N]) noexcept { return __N; }
template <class __T, size_t __N> constexpr bool empty(const __T (&)[__N]) noexcept { return false; }
