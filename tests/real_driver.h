// Calls that a program would make on the CUDA driver itself, beside kjit.
#ifndef TESTS_REAL_DRIVER_H
#define TESTS_REAL_DRIVER_H

#include "tests/harness.h"

#include <dlfcn.h>

#define TYPES_1(a) __typeof__(a)
#define TYPES_2(a, ...) TYPES_1(a), TYPES_1(__VA_ARGS__)
#define TYPES_3(a, ...) TYPES_1(a), TYPES_2(__VA_ARGS__)
#define TYPES_4(a, ...) TYPES_1(a), TYPES_3(__VA_ARGS__)
#define TYPES_5(a, ...) TYPES_1(a), TYPES_4(__VA_ARGS__)
#define TYPES_6(a, ...) TYPES_1(a), TYPES_5(__VA_ARGS__)
#define SEVENTH(a, b, c, d, e, f, g, ...) g
#define TYPES(...) SEVENTH(__VA_ARGS__, TYPES_6, TYPES_5, TYPES_4, TYPES_3, TYPES_2, TYPES_1, )(__VA_ARGS__)

// Gives the driver's result. The prototype is made from the arguments, so each must be as wide as its parameter.
#define CU_RESULT(name, ...) ((int (*)(TYPES(__VA_ARGS__)))dlsym(dlopen("libcuda.so.1", RTLD_LAZY), #name))(__VA_ARGS__)
#define CU(name, ...)                                              \
    do {                                                           \
        int result_ = CU_RESULT(name, __VA_ARGS__);                \
        ck_assert_msg(result_ == 0, "%s gave %d", #name, result_); \
    } while (0)

// Makes the primary context current in this thread, as the CUDA runtime would.
static inline void use_primary_context(void) {
    void *context;
    CU(cuInit, 0);
    CU(cuDevicePrimaryCtxRetain, &context, 0);
    CU(cuCtxSetCurrent, context);
}

#endif
