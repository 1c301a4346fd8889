// The C library's types that nvcc gives a source unasked. Each has a line to itself, so that it can give way alone.
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char u_int8_t;
typedef unsigned short u_int16_t;
typedef unsigned int u_int32_t;
typedef unsigned long u_int64_t;
typedef unsigned char u_char;
typedef unsigned short u_short;
typedef unsigned int u_int;
typedef unsigned long u_long;
typedef long ssize_t;
typedef long off_t;
typedef long time_t;
typedef float float_t;
typedef double double_t;
struct __align__(16) max_align_t { long long __words[4]; };
struct timeval { long tv_sec, tv_usec; };
struct timespec { long tv_sec, tv_nsec; };
typedef struct _IO_FILE FILE;
#define __STREAM(name) __KJIT_REFUSED(#name " is refused: kernels have no files; use printf") extern FILE *name;
__STREAM(stdin)
__STREAM(stdout)
__STREAM(stderr)
