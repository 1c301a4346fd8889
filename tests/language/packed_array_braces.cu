// launch: 1 1 0
// nvcc 13.0 faults on the first four, so the values are the host compiler's.
struct Pair { unsigned a, b; };
struct __attribute__((packed)) Cells { char tag; unsigned cells[2]; };
struct __attribute__((packed)) Pairs { char tag; Pair pairs[2]; };
struct __attribute__((packed)) Square { char tag; unsigned cells[2][2]; };
struct __attribute__((packed)) Fixed { char tag; const unsigned cells[2]; };
struct Holder { char tag; Cells inner; };
__device__ unsigned pick(Cells from, int at) { return from.cells[at]; }
__global__ void k(const int *in, long long *out) {
    unsigned v = in[7], one = in[1];
    Cells cells = {1, {v, v * 3}};
    Pairs pairs = {1, {{v, 2}, {3, v + 1}}};
    Square square = {1, {{v}, {v + 2, v + 3}}};
    Holder holder = {1, {2, {v + 4}}};
    Fixed fixed = {1, {v, v + 5}};
    *out++ = one[cells.cells];
    *out++ = pairs.pairs[one].b;
    *out++ = square.cells[one][one] + square.cells[one - 1][one];
    *out++ = holder.inner.cells[one - 1];
    *out++ = fixed.cells[one] + *fixed.cells;
    *out++ = pick({1, {v, v + 6}}, one);
}
