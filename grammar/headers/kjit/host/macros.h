// What sources commonly use or test of the C library's macros. grammar/known_headers.def names the others.
#define __GLIBC__ 2
#define __GLIBC_PREREQ(major, minor) (__GLIBC__ > (major) || (__GLIBC__ == (major) && __GLIBC_MINOR__ >= (minor)))
#define __GNUC_PREREQ(major, minor) (__GNUC__ > (major) || (__GNUC__ == (major) && __GNUC_MINOR__ >= (minor)))
#define _GNU_SOURCE 1
#define _POSIX_C_SOURCE 200809L
#define _XOPEN_SOURCE 700
#define _MATH_H 1
#define _STDDEF_H
#define _STDIO_H 1
#define _STDLIB_H 1
#define _STRING_H 1
#define CUDA_DOUBLE_MATH_FUNCTIONS 1

#define __WORDSIZE 64
#define WORD_BIT 32
#define LONG_BIT 64
#define __LITTLE_ENDIAN 1234
#define __BIG_ENDIAN 4321
#define __PDP_ENDIAN 3412
#define __BYTE_ORDER 1234
#define __FLOAT_WORD_ORDER 1234
#define LITTLE_ENDIAN 1234
#define BIG_ENDIAN 4321
#define PDP_ENDIAN 3412
#define BYTE_ORDER 1234

#define offsetof(type, member) __builtin_offsetof(type, member)
#define LONG_LONG_MIN (-__LONG_LONG_MAX__ - 1)
#define LONG_LONG_MAX __LONG_LONG_MAX__
#define ULONG_LONG_MAX (__LONG_LONG_MAX__ * 2ULL + 1)
#define SSIZE_MAX __LONG_MAX__
#define RAND_MAX 2147483647
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define PATH_MAX 4096
#define FILENAME_MAX 4096
#define BUFSIZ 8192
#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define stdin stdin
#define stdout stdout
#define stderr stderr
#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1

#define MAXFLOAT __FLT_MAX__
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define M_Ef 2.718281828459045f
#define M_LOG2Ef 1.442695040888963f
#define M_LOG10Ef 0.434294481903252f
#define M_LN2f 0.693147180559945f
#define M_LN10f 2.302585092994046f
#define M_PIf 3.141592653589793f
#define M_PI_2f 1.570796326794897f
#define M_PI_4f 0.785398163397448f
#define M_1_PIf 0.318309886183791f
#define M_2_PIf 0.636619772367581f
#define M_2_SQRTPIf 1.128379167095513f
#define M_SQRT2f 1.414213562373095f
#define M_SQRT1_2f 0.707106781186548f
