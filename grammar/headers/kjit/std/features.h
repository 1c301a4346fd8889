// kjit answers as the library of GCC 12 does, for the features that it has.
#define __GLIBCXX__ 20220819
#define _GLIBCXX_RELEASE 12
#define __cpp_lib_addressof_constexpr 201603L
#define __cpp_lib_as_const 201510L
#define __cpp_lib_bool_constant 201505L
#define __cpp_lib_exchange_function 201304L
#define __cpp_lib_has_unique_object_representations 201606L
#define __cpp_lib_integer_sequence 201304L
#define __cpp_lib_integral_constant_callable 201304L
#define __cpp_lib_is_aggregate 201703L
#define __cpp_lib_is_final 201402L
#define __cpp_lib_is_invocable 201703L
#define __cpp_lib_is_null_pointer 201309L
#define __cpp_lib_is_swappable 201603L
#define __cpp_lib_logical_traits 201510L
#define __cpp_lib_result_of_sfinae 201210L
#define __cpp_lib_transformation_trait_aliases 201304L
#define __cpp_lib_tuple_element_t 201402L
#define __cpp_lib_type_trait_variable_templates 201510L
#define __cpp_lib_void_t 201411L
#if __cplusplus >= 202002L
#define __cpp_lib_bounded_array_traits 201902L
#define __cpp_lib_char8_t 201907L
#define __cpp_lib_concepts 202002L
#define __cpp_lib_integer_comparison_functions 202002L
#define __cpp_lib_is_constant_evaluated 201811L
#define __cpp_lib_is_nothrow_convertible 201806L
#define __cpp_lib_remove_cvref 201711L
#define __cpp_lib_three_way_comparison 201907L
#define __cpp_lib_type_identity 201806L
#endif
