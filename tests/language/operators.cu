// launch: 1,1,1 1,1,1 0
#include <limits.h>
#include <stdbool.h>
typedef struct { int v[3]; } Triple;
static __device__ Triple triple(int a) { Triple t = {{a, a + 1, a + 2}}; return t; }
static __device__ int sum(const int values[], int count) { return count ? values[0] + sum(values + 1, count - 1) : 0; }
static __device__ int corner(int grid[][3]) { auto row = grid; return row[1][2]; }
static __device__ float take(int *counter) { return ++*counter; }
static __device__ void nothing(int *p) { return (void)++*p; }

__global__ void k(const int *in, long long *out) {
    int n = 0, a = in[7], b = in[2], grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    out[n++] = a - (b - 1), out[n++] = a / (b * 2), out[n++] = - -a, out[n++] = -(a + b) * ~b, out[n++] = (a & 3) == 3;
    out[n++] = a << b >> 1 | 64 ^ a & b, out[n++] = (a < b) < 1, out[n++] = !a + !!b, out[n++] = a - -3;
    out[n++] = INT_MIN / b, out[n++] = LLONG_MIN / b, out[n++] = (short)-3 * a, out[n++] = '\xff' * a;
    int i = a;
    i *= 1.5, out[n++] = i;
    i /= -2.5f, out[n++] = i;
    unsigned char c = in[200];
    c <<= 1, out[n++] = c, c -= 200, out[n++] = c--, out[n++] = --c;
    bool flag = in[4];
    flag += 1, out[n++] = flag, flag -= 1, out[n++] = flag, out[n++] = (bool)(0.25f * a);
    (a > b ? a : b) = 20, out[n++] = a;
    ++++b, out[n++] = b;
    (i = 3) += 4, out[n++] = i;
    const int *p = in + 10, *q = 2 + p;
    out[n++] = q - p, out[n++] = 1 [p] + p[-1], out[n++] = *p++, out[n++] = *--q + (p == q) + (p != NULL) + !p;
    out[n++] = triple(a).v[in[2]], out[n++] = sum(in, 5), out[n++] = corner(grid), out[n++] = (a ? triple(1) : triple(5)).v[1];
    out[n++] = (a ? "yes" : "no!")[1], out[n++] = sizeof(a++) + a, out[n++] = a > 0 ? 1u : -1;
    int counter = 0;
    float cells[3] = {1, 1, 1}, *cell = cells;
    *cell++ += take(&counter) * 2.0f;
    out[n++] = cells[0] + 10 * (cell - cells) + 100 * counter;
    nothing(&counter);
    out[n++] = counter, out[n++] = (long long)(unsigned)-in[1] + (unsigned long long)1e10f;
    volatile int seen = 3;
    seen += 2, out[n++] = seen;
    out[n++] = (float)in[1] / 3 == 1.0f / 3, out[n++] = 0x1p-3 * 64 + 010 + 0b11 + 1'000;
}
