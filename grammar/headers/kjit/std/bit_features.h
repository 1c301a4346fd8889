#if __cplusplus >= 202002L
#define __cpp_lib_bit_cast 201806L
#define __cpp_lib_bitops 201907L
#define __cpp_lib_endian 201907L
#define __cpp_lib_int_pow2 202002L
#endif
