// How pair, array and tuple are ordered: by <, or in C++20's std by <=>, which a NaN leaves unordered.
// __DECIDE returns unless the two elements are tied. __ORDER gives the result's type, from each element's.
#undef __THREE_WAY
#undef __BY
#undef __ORDER
#undef __DECIDE
#undef __TIED
#if __cplusplus >= 202002L && !defined(__LIBCUDACXX)
#define __THREE_WAY
#define __BY <=>
#define __ORDER(...) common_comparison_category_t<__VA_ARGS__>
#define __DECIDE(x, y) if (auto __order = std::__three_way(x, y); __order != 0) return __order
#define __TIED strong_ordering::equal
#else
#define __BY <
#define __ORDER(...) bool
#define __DECIDE(x, y) if (bool __is_less = bool(x < y); __is_less || bool(y < x)) return __is_less
#define __TIED false
#endif
