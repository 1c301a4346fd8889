// launch: 1 1 0
#define TWO { static int n = 1; out[0] = n++; } { static int n = 100; out[1] = n++; }
__global__ void k(const int *in, long long *out) { TWO }
