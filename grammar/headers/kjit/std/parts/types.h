// The fixed-width types are spelled out, since a program may have other global ones.
using ::size_t;
using ::ptrdiff_t;
using nullptr_t = decltype(nullptr);
#define __INTEGERS(name, bits, type) \
    using int##name##bits##_t = signed type; \
    using uint##name##bits##_t = unsigned type;
__INTEGERS(, 8, char) __INTEGERS(_least, 8, char) __INTEGERS(_fast, 8, char)
__INTEGERS(, 16, short) __INTEGERS(_least, 16, short) __INTEGERS(_fast, 16, long)
__INTEGERS(, 32, int) __INTEGERS(_least, 32, int) __INTEGERS(_fast, 32, long)
__INTEGERS(, 64, long) __INTEGERS(_least, 64, long) __INTEGERS(_fast, 64, long)
__INTEGERS(ptr, , long) __INTEGERS(max, , long)
#undef __INTEGERS
using ::max_align_t;
using ::memcpy;
using ::memset;
#ifndef __LIBCUDACXX
using ::clock_t;
using ::clock;
using ::printf;
#endif
