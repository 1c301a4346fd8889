// launch: 1,1,1 1,1,1 0
#include <stdint.h>
struct Flags { unsigned ready : 1, count : 3; int delta : 4; unsigned : 0; unsigned char tail : 2; bool on : 1; };
struct __attribute__((packed)) Wire { char tag; int value; short check; };
#pragma pack(push, 2)
struct Half { char a; long long b; };
#pragma pack(pop)
struct Spaced { char a; alignas(16) int b; char c; };
struct __align__(32) Wide { float v[3]; };
struct Empty {};
struct Link { struct Link *next; int (*rows)[2]; };
enum Small : unsigned char { ONE = 1, MANY = 200 };
enum class Colour { RED, GREEN = 5 };
enum Big { HUGE_ONE = 1ll << 40 };

__global__ void k(const int *in, long long *out) {
    int n = 0;
    Flags flags = {1, 6, -3, 2, true};
    flags.count += in[3], flags.delta -= in[7];
    out[n++] = flags.count, out[n++] = flags.delta, out[n++] = flags.ready - 2, out[n++] = flags.tail + flags.on;
    out[n++] = (unsigned)flags.ready - (unsigned)flags.tail, out[n++] = sizeof flags;
    flags.count = 7, flags.count /= -in[1];
    out[n++] = flags.count;
    Wire wire[2] = {{1, 0x01020304, 5}, {6, in[7], 8}};
    out[n++] = sizeof wire, out[n++] = ((unsigned char *)wire)[in[2]], out[n++] = wire[in[1]].value;
    Half half = {1, in[9]};
    out[n++] = sizeof half, out[n++] = (char *)&half.b - (char *)&half;
    Spaced spaced = {1, 2, 3};
    out[n++] = sizeof spaced, out[n++] = &spaced.c - &spaced.a, out[n++] = spaced.b;
    Wide wide[2] = {};
    out[n++] = (char *)&wide[in[1]] - (char *)wide, out[n++] = sizeof(Empty);
    __attribute__((aligned(64))) char buffer[3];
    alignas(double) char other[3];
    out[n++] = (uintptr_t)buffer % 64 + (uintptr_t)other % 8;
    int rows[2][2] = {{1, 2}, {3, 4}};
    Link second = {0, rows}, first = {&second, 0};
    out[n++] = first.next->rows[in[1]][0];
    Small small = MANY;
    out[n++] = small + small, out[n++] = (int)Colour::GREEN + (Colour(in[5]) == Colour::GREEN), out[n++] = HUGE_ONE + in[1];
}
