// What pair, array and tuple have alike. The includer has declared the class, and its specialisations of tuple_size and
// tuple_element. It defines:
//   __PARAMETERS, __WHOLE   the class's template parameters, and the class with them
//   __PART                  the element __I of __x
//   __OTHERS, __OTHER       likewise for what it is compared with, with a comma before the parameters
#define __GET(qualifier, reference) \
    template <size_t __I, __PARAMETERS> \
    constexpr qualifier tuple_element_t<__I, __WHOLE> reference get(qualifier __WHOLE reference __x) noexcept { \
        return static_cast<qualifier tuple_element_t<__I, __WHOLE> reference>(__PART); \
    }
__GET(, &) __GET(const, &) __GET(, &&) __GET(const, &&)
#undef __GET

#ifndef __THREE_WAY
#define __COMPARISON(symbol, result) \
    template <__PARAMETERS __OTHERS> constexpr bool operator symbol(const __WHOLE &__x, const __OTHER &__y) { return result; }
__COMPARISON(!=, !(__x == __y))
__COMPARISON(>, __y < __x)
__COMPARISON(<=, !(__y < __x))
__COMPARISON(>=, !(__x < __y))
#undef __COMPARISON
#endif

template <__PARAMETERS> constexpr void swap(__WHOLE &__x, __WHOLE &__y) { __x.swap(__y); }

#ifdef __LIBCUDACXX
// A structured binding asks ::std.
}
namespace std {
template <__PARAMETERS> struct tuple_size<::cuda::std::__WHOLE> : ::cuda::std::tuple_size<::cuda::std::__WHOLE> {};
template <size_t __I, __PARAMETERS>
struct tuple_element<__I, ::cuda::std::__WHOLE> : ::cuda::std::tuple_element<__I, ::cuda::std::__WHOLE> {};
}
namespace cuda::std {
#endif

#undef __PARAMETERS
#undef __WHOLE
#undef __PART
#undef __OTHERS
#undef __OTHER
