// What is not a number is shuffled a word at a time.
#define __STRUCT_SHUFFLE(name) \
    template <class __T, __KJIT_IF(!__is_arithmetic(__T))> __T name(__T __value, unsigned __by) const { \
        unsigned __words[(sizeof(__T) + 3) / 4] = {}; \
        __builtin_memcpy(__words, &__value, sizeof __value); \
        _Pragma("unroll") for (unsigned __i = 0; __i < sizeof __words / 4; __i++) \
            __words[__i] = name(__words[__i], __by); \
        __builtin_memcpy(&__value, __words, sizeof __value); \
        return __value; \
    }
