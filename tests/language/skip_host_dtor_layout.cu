// launch: 1 1 0
#include "lib.h"
struct B {
    int a;
    char c;
    B(const Lib &l) {}
};
struct E : B {
    char d;
};
__global__ void k(const int *in, long long *out) { *out++ = (sizeof(E)); }
