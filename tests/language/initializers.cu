// launch: 1,1,1 1,1,1 0
#include <stddef.h>
typedef struct { int x, y; } Point;
typedef struct { char name[6]; Point corners[2]; float weight; } Box;
typedef union { float f; unsigned u; unsigned char bytes[4]; } Bits;
typedef struct { int kind; union { int whole; float real; }; struct { short low, high; }; } Tagged;

__constant__ Box stored[2] = {{"ab", {{1, 2}, {3, 4}}, 0.5f}, "cdefg", 5, 6, 7};
__device__ Tagged tags[2] = {{1, {7}}, {2, {.real = 1.5f}, {3, 4}}};
__constant__ float limits[3] = {INFINITY, -INFINITY, 1 / 3.0};
static const int primes[] = {2, 3, 5, 7, 11};
__device__ const char *const names[] = {"zero", "one"};
__device__ int target[3] = {4, 5, 6};
__device__ int *last = &target[2];

static __device__ int area(Point p) { return p.x * p.y; }
static __device__ int next_ticket(void) {
    static int tickets = 40;
    return ++tickets;
}

__global__ void k(const int *in, long long *out) {
    int n = 0;
    int elided[2][3] = {1, 2, 3, 4};
    int sparse[8] = {[5] = in[9], 10, [1] = 2};
    Box box = {.weight = 2, .corners[1].y = in[8], .name = "xy"};
    Bits bits = {.u = 0x3f800000u + in[0]};
    Tagged tagged = {.high = 9, .real = in[2]};
    char text[] = "a\0b\x7f\n\"\\??/";
    Point zero = {0}, copies[2] = {zero, {in[3], in[4]}};
    int scalar = {in[6]};
    out[n++] = elided[1][0] * 10 + elided[1][2];
    out[n++] = sparse[1] + 10 * sparse[5] + 100 * sparse[6] + sparse[7];
    out[n++] = box.weight + 10 * box.corners[1].y + box.corners[0].x + 100 * box.name[1] + box.name[5];
    out[n++] = bits.f, out[n++] = tagged.real * 10 + tagged.high + tagged.low + tagged.kind;
    out[n++] = sizeof text;
    for (unsigned i = 0; i < sizeof text; i++) out[n++] = text[i];
    out[n++] = area(copies[1]) + area(copies[0]) + scalar;
    out[n++] = area((Point){in[5], 6});
    out[n++] = stored[in[1]].corners[1].x * 10 + stored[in[1]].corners[1].y, out[n++] = stored[in[0]].name[1];
    out[n++] = tags[in[1]].real * 10 + tags[in[1]].high, out[n++] = tags[in[0]].whole;
    out[n++] = (limits[in[0]] > 1e38f) + 2 * (limits[in[1]] < -1e38f), out[n++] = limits[in[2]] * 3000;
    out[n++] = primes[in[4]] + sizeof primes, out[n++] = names[in[1]][2], out[n++] = *last;
    next_ticket();
    out[n++] = next_ticket();
    out[n++] = offsetof(Box, weight), out[n++] = offsetof(Box, corners[1].y);
}
