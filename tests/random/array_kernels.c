// Kernels over arrays, for comparing variants. Thread g alone touches element g of each array that is written, and
// nothing writes the table t. Values stay small, so that every element type holds them.
#include "tests/random/kernels.h"
#include "tests/random/scalar_kernels.h"

const char random_array_library[] = "__device__ unsigned twice(unsigned x) { x *= 2; return x; }\n"
                                    "__device__ int fetch_int(const int *p) { return *p; }\n"
                                    "__device__ float larger(float x, float y) { return x > y ? x : y; }\n"
                                    "__device__ long slot(long g) { return g; }\n"
                                    "__device__ unsigned top(unsigned x, unsigned y) { return (x - y) >> 28; }\n"
                                    "__device__ bool below(unsigned x, unsigned y) { return x - 9 < y; }\n";

static const char declarations[] =
    "#include <cooperative_groups.h>\n"
    // ptxas 13.0 crashes on about one in 400 kernels that have both recursion and barriers.
    "#define depth(n) (3 * (n))\n"
    "struct Pair { unsigned first, second; };\n"
    "struct Bits { unsigned low : 4; int sign : 5; unsigned long long wide : 20; };\n"
    "struct Inner { unsigned short count; };\n"
    "struct __attribute__((packed)) Packed { char tag; float weight; Inner inner; unsigned low : 4, high : 12; };\n"
    "template <class T> struct View {\n"
    "    const T *from;\n"
    "    T *to;\n"
    "    __device__ unsigned read(long g) const { return (unsigned)from[g]; }\n"
    "};\n"
    "template <class T> struct Two { T first, second; };\n"
    "enum { SPARE = 4096 };\n"
    "__constant__ unsigned table[4] = {10, 20, 30, 40};\n"
    "__device__ const unsigned fixed[2] = {5, 6};\n"
    "__device__ const unsigned *cursor = &table[2], *const last = &fixed[1];\n"
    "#define TWO_STATICS(v, x) { static unsigned n = x; v += n; } { static unsigned n = 100; v *= n; }\n"
    "__device__ size_t global() { return (size_t)blockIdx.x * blockDim.x + threadIdx.x; }\n"
    "__device__ unsigned twice(unsigned x);\n"
    "__device__ int fetch_int(const int *p);\n"
    "__device__ unsigned span(const char *s) { return (unsigned)((s + 3) - s); }\n"
    "__device__ float larger(float x, float y);\n"
    "__device__ long slot(long g);\n"
    "__device__ Bits bits_of(unsigned x) { return Bits{x & 15, (int)(x >> 4 & 15) - 8, x >> 12}; }\n"
    "__device__ unsigned top(unsigned x, unsigned y);\n"
    "__device__ bool below(unsigned x, unsigned y);\n"
    "__device__ u64 quotient(u64 x, u64 y) { return (x - y) / 3; }\n"
    "template <class T> __device__ unsigned fetch(const T *from, long at) { return (unsigned)from[at]; }\n"
    "template <class T> __device__ unsigned or_zero(const T *from, long at, int n) {\n"
    "    if (at < 0 || at >= n) return 0;\n"
    "    return (unsigned)from[at];\n"
    "}\n"
    "template <class T> __device__ unsigned either_side(const T *from, unsigned at) {\n"
    "    unsigned x = at < 64 ? (unsigned)from[at] : 1, y = at + 16 < 64 ? (unsigned)from[at + 16] : 2;\n"
    "    return x + y;\n"
    "}\n"
    "template <class T> __device__ unsigned cut_sides(const T *from, size_t at) {\n"
    "    unsigned x = (unsigned)at < 64 ? (unsigned)from[(unsigned)at] : 1;\n"
    "    return x + ((unsigned)(at + 16) < 64 ? (unsigned)from[(unsigned)(at + 16)] : 2);\n"
    "}\n"
    "template <class T> __device__ void put(T *to, int at, unsigned value) { to[at] = (T)(value & 127); }\n"
    "template <class T> __device__ T &bump(T &x) { return x += 1; }\n"
    "template <class T> __device__ T *either(bool first, T *x, T *y) { return first ? x : y; }\n"
    "template <class T> __device__ T *at(T *p, long g) { return p + g; }\n"
    "template <class T> __device__ __noinline__ T *far_at(T *p, long g) { return p + g; }\n"
    "template <class T> __device__ void swap(T &x, T &y) { T z = x; x = y; y = z; }\n";

#define BODY(steps) "T *mine = b + g; unsigned v = 1; " steps " c[g] += (T)(v * 2654435761u >> 27);"
#define POINTERS "const T *src = a; T *dst = b, *other = c; "

static const Rule array_rules[] = {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long templates are split
    RULE("element", 6, "unsigned char", "short", "unsigned", "float", "double", "long long"),
    RULE("place", 2, "b[g]", "c[g]", "(*(b + g))", "mine[0]", "(&c[g + 3])[-3]"),
    RULE("value", 8, "(unsigned)a[g]", "(unsigned)b[g]", "(unsigned)g", "v", "s", "(unsigned)m", "${n}u",
         "(unsigned)t[g]", "(unsigned)$place", "(unsigned)t[g + $n]", "(unsigned)t[g % 48]", "(unsigned)t[g / 16 + m]",
         "(unsigned)t[(g & 63) + (g >> 6 << 4)]", "(unsigned)t[$value & 255]", "(unsigned)t[g / (m + 1)]",
         "(unsigned)t[in[g / 16 % 8] * 4 * $n + g % 16]", "(unsigned)t[(in[m & 7] << $n % 5) + g]",
         "(unsigned)t[(unsigned char)(g + 16 * in[$n])]", "(unsigned)t[(unsigned)g - in[4] * 4 + 16]",
         "(unsigned)t[(g + in[$n] * 4u) % 24u]", "(unsigned)t[g + in[$n] * 2 & 7]",
         "(unsigned)((const Two<T> *)t)[g % 1024].second", "(unsigned)t[(int)g % (m + 8) + 16]",
         "(threadIdx.x + blockIdx.x * $n)", "(gridDim.x ^ blockDim.x)", "(unsigned)((int)g - n / 2) / 4",
         "(unsigned)(((int)g - 4096) / 8 + ((int)g - 4096) % 16)", "($value $arithmetic $value)",
         "($value $bitwise $value)", "($test ? $value : $value)", "fetch(t, g)", "fetch(a, g)", "twice($value)",
         "($value << m)", "((1u << m) - 1)", "($value / (m | 1u))", "(s % (unsigned)m)",
         "__float_as_uint(__expf(m * 0.${n}7f))", "__float_as_uint(sinf(threadIdx.x % 4 + 0.${n}f))",
         "(unsigned)(m * -1e9f)", "(unsigned)(width * 0x7654321 > 0)",
         "__float_as_uint(fmaxf((m & 1 ? -1.f : 1.f) * 0.f, 0.f))",
         "__float_as_uint(min(0.f, (width & 2 ? 1.f : -1.f) * 0.f))", "span(\"abc\")",
         "__float_as_uint(larger((float)in[0], m & 1 ? -0.f : 0.f))",
         "__float_as_uint(larger(threadIdx.x ? in[0] * ($n - 4.f) : 1.f, -0.f))",
         "__viaddmax_s16x2_relu($value, m * 0x${n}0007fffu, $value)", "either_side(t, $n - $wide - threadIdx.x % 32)",
         "either_side(t, $even + 21 + $even)", "either_side(t, (threadIdx.y + 1) * 20 + threadIdx.x - 1)",
         "either_side(t, (threadIdx.x & 7) + 20 + (blockIdx.x & 7) - 1)",
         "either_side(t, 13 + (unsigned)(signed char)-in[$n + 9] * 2 + (threadIdx.y + 20) * 2)",
         "(unsigned)(t + 64)[(int)(((unsigned)in[$n] ^ 0x7fffffff) + 0x7ffffff0)]",
         "cut_sides(t, ${n}ull - blockIdx.x - threadIdx.x % 32)"),
    // Their other terms are even, and often add up to less than zero.
    RULE("even", 3, "(0 - blockIdx.x % 4) * 4", "((unsigned)in[$n] % 4 - 3) * 2", "(threadIdx.x % 4 - m % 4) * 8"),
    // What NVRTC knows of these misleads it, once they are subtracted.
    RULE("wide", 5, "blockIdx.x", "blockIdx.x / 3 * 4", "(blockIdx.x & ~3)", "(threadIdx.x * 2 & ~3)",
         "((unsigned)in[$n] >> 1)", "(0 - blockIdx.x % 7)", "(unsigned char)((unsigned char)in[$n] / 3) * 30000000u",
         "(threadIdx.x / (blockIdx.y | 1) & 0x7fffffff)", "(((unsigned)in[$n] >> 1) + (int)(threadIdx.x >> 3) / 7)",
         "(((unsigned)in[7] >> 1) * 4 - (((unsigned)in[7] >> 1) + ((unsigned)in[7] >> 1)))"),
    RULE("test", 5, "(g $comparison n / 3)", "($n + g $comparison 1000 * $n)", "(m $comparison $n)", "(a[g] > 99)",
         "(threadIdx.x $comparison 16)", "(g $comparison 99 * in[$n])", "($value & $n)", "($test && $test)",
         "($test || !$test)"),
    RULE("step", 5, "$place = (T)($value & 127);", "$place = (T)($value & 127);", "$place += (T)($value & 3);",
         "v += $value;", "$place++;", "b[g] = c[g] = (T)($value & 127);", "if ($test) { $step }",
         "if ($test) { $step } else { $step }", "if ($test) b[g] = 1; else b[g] = (T)($value & 127);",
         "{ unsigned v$# = $value; $step v ^= v$@; }",
         "for (int v$# = 0; v$@ < m % 4; v$@++) { $step v += (unsigned)t[g + 16 * v$@]; }",
         "for (int v$# = 0; v$@ < 3; v$@++) { if (m == v$@) break; $step }", "put(c, g, $value);", "bump($place);",
         "for (int v$# = threadIdx.x % 8; v$@ < 8 * $n + m % 2; v$@ += 8) v = v * 3 + (unsigned)t[v$@];",
         "for (unsigned v$# = threadIdx.x & 3; v$@ <= 4 * $n + 3; v$@ += 4) v = v * 3 + (unsigned)t[g + v$@];",
         "{ int v$# = in[g & 7] * 3 * $n - 2, k = $n - 3; for (; k < v$@; k++) v = v * 3 + (unsigned)t[k + 8]; v += k; "
         "}",
         "{ unsigned v$# = $value & 127; for (unsigned k = m; k < v$@; k++) v = v * 3 + (unsigned)t[k]; }",
         "switch ($value % 5) { case 4: default: $step case 1: { $step break; } case 2: return; case 0: $step }",
         "if ($test) $place += 1; else $place = (T)((unsigned)$place + $value & 127);",
         "{ long v$# = g & 1023; for (; v$@ < 1100 + m; v$@ += 32 * $n) v += (unsigned)t[v$@]; v += (unsigned)t[v$@ & "
         "1023]; }",
         "v += (unsigned)b[g]++;", "switch ($value & 3) { case 0: $step break; case 1: $step }", "{ m++; $step m--; }",
         "{ Pair v$# = {$value, 1}; v$@.second += $value; v += v$@.first * v$@.second; }",
         "{ unsigned v$#[2]; v$@[0] = $value, v$@[1] = v; $step v -= v$@[g & 1]; }", "if ($test) { $step return; }",
         "{ unsigned v$#[${n}00]; v$@[g % 100] = $value; $step v -= v$@[g % 100]; }",
         "{ T *v$#[2] = {b, c}; v$@[g & 1][g] = 5; }",
         "{ bool v$#; v = __vibmin_u32($value, v, &v$@); if (v$@) { $step } }"),
    RULE("line", 5, "int g = blockIdx.x * blockDim.x + threadIdx.x; if (g >= n) return; $body",
         "size_t g = global(); if (g < n) { $body }",
         "unsigned g = threadIdx.x + blockDim.x * blockIdx.x; if (g + 1 < n && g > 0) { $body }",
         "for (int g = global(); g < n; g += gridDim.x * blockDim.x) { $body }",
         "long g = global(); while (n > g) { $body g += (long)gridDim.x * blockDim.x; }"),
    RULE("plane", 1,
         "int x = global(), g = (blockIdx.y * blockDim.y + threadIdx.y) * width + x; if (x >= width || g >= n) return; "
         "$body"),
    RULE("body", 1, BODY("$step $step $step"), BODY("$step $step $step"), BODY("$step $record_step $variable_step"),
         BODY("$guard $step $record_step"), BODY("$guard $variable_step $step"), BODY(POINTERS "$pointer_step $step"),
         BODY(POINTERS "$aim $probe $pointer_step"), BODY(POINTERS "$guard $aim $pointer_step $aim $probe"),
         BODY("$direct_step $direct_step"), BODY("$hidden_step $step"), BODY("$guard $hidden_step $hidden_step"),
         "$copies", "$copies $copies"),
    // Indices and pointers that only the normal form shows.
    RULE("hidden_step", 3, "{ View<T> v$# = {a, c}; v$@.to[g] = (T)((v$@.read(g) + $value) & 127); }",
         "{ Pair v$# = {(unsigned)g, $value}; b[v$@.first] += (T)(v$@.second & 3); v += (unsigned)t[v$@.first]; }",
         "v += or_zero(t, (long)g - $n, n);", "{ auto v$# = [&] { $step }; v$@(); if ($test) v$@(); }",
         "{ auto v$# = [=](long at) { return (unsigned)t[at + m]; }; v += v$@(g); $step v ^= v$@(g + $n); }",
         "{ View<T> v$# = {t, b}, w = v$@; if ($test) w.to = c; w.to[g] += 1; v += v$@.read(g); $hidden_step }",
         "{ View<T> v$# = {$source, b}; v += v$@.read(g); if ($test) { $step } v += v$@.read(g) > 9 ? v$@.read(g) : 1; "
         "}",
         "{ Pair v$# = {1, 2}; unsigned *q = g & 1 ? &v$@.first : &v$@.second; v += *q; v$@.first = v; v += *q; }",
         "for (Pair v$# = {0, 3}; v$@.first != v$@.second; v$@.first++) { $hidden_step }"),
    // Loads that are stored as they are, around a write that may change them.
    RULE("copies", 1, "{ T v$# = a[g]; b[g] += 1; T w = a[g]; if (m & 1) c[g] = v$@; else c[g] = w; }",
         "{ T v$# = a[g]; b[g] = 7; c[g] = a[g]; if (v$@ == 99) c[g] = v$@; }",
         "{ const T *v$# = in[1] ? b : t; c[g] = v$@[g]; b[g + in[0]] += 1; c[g + in[0]] = v$@[g]; }",
         "{ T *v$# = at(b, g); c[g] = *v$@; b[g + in[0]] += 1; c[g + in[0]] = *v$@; }",
         "{ T v$#[] = {1, 2, 3, 4}; const T *p = in[1] ? v$@ : v$@ + 1; c[g] = p[in[2]]; }"),
    // A thread reads what its neighbour wrote, through another pointer that may be the same.
    RULE("exchange", 2,
         "c[g]++; __syncthreads(); mix(c[g ^ 33] + b[g ^ 1]); __syncthreads(); b[g] = (T)(hash & 127); "
         "__syncthreads(); mix(a[g ^ 7] + c[g ^ 33]); __syncthreads();",
         "b[g] += 2; __syncwarp(); mix(b[g ^ 3] + a[g ^ 5]); __syncwarp(); b[g]++; __syncwarp(); mix(b[g ^ 3]); "
         "__syncwarp();",
         "{ auto tile = cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block()); c[g]++; "
         "tile.sync(); mix(c[g ^ 33] + a[g ^ 1]); tile.sync(); b[g]++; tile.sync(); mix(b[g ^ 35]); tile.sync(); }"),
    // Arguments that may be null.
    RULE("guard", 4, "if (limit && g >= __ldg(limit)) return;", "if (limit && g + $n > *limit) return;",
         "if (optional) optional[g] = (T)(v & 127);", "v += optional ? (unsigned)optional[g] : ${n}u;",
         "if (!limit || g < fetch_int(limit)) { $step }", "if (!optional) optional = $target; optional[g]++;",
         "if (optional && optional[g] > 50) { $step }", "if (m && g >= 9999 / m) { $step }"),
    // Pointers that are selected, reassigned, swapped, returned and kept in structs. `src` and `dst` are variables.
    RULE("target", 2, "b", "c", "($test ? b : c)", "either($test, c, b)", "(optional ? optional : b)"),
    RULE("source", 4, "a", "t", "(const T *)b", "(const T *)c", "($test ? $source : $source)",
         "either($test, $source, $source)", "(const T *)$target"),
    RULE("aim", 4, "src = $source;", "dst = $target;", "if ($test) src = dst;", "src = $test ? dst : src;",
         "{ T *v$# = dst; dst = other; other = v$@; }", "swap(dst, other);", "if ($test) a = $target;",
         "dst = $test ? dst : other;", "if ($test) { T *v$# = b; b = c; c = v$@; }"),
    // Each reads, writes and reads again, so that a load that is wrongly reused shows.
    RULE("probe", 4, "v += (unsigned)src[g]; $place = (T)($value & 127); v = 3 * v + (unsigned)src[g];",
         "v += (unsigned)$place; dst[g] = (T)($value & 127); v = 3 * v + (unsigned)$place;",
         "v += (unsigned)a[g]; dst[g] += 1; v = 3 * v + (unsigned)a[g];",
         "b[g] = 1; c[g] = 2; dst[g] = 3; v += (unsigned)(b[g] + 5 * c[g] + src[g]);"),
    RULE("pointer_step", 2, "$aim $probe", "$probe", "$direct_step", "if ($test) { $aim } $probe",
         "for (int v$# = 0; v$@ < 3; v$@++) { dst[g] = (T)((unsigned)src[g] * 2 + 1 & 127); src = dst; }",
         "for (int v$# = 0; v$@ < 1 + m % 3; v$@++) { dst[g] = (T)((unsigned)other[g] + 3 & 127); swap(dst, other); }",
         "for (int v$# = 0; v$@ < 2; v$@++) { $probe $aim }",
         "{ View<T> v$# = {$source, $target}; v += (unsigned)v$@.from[g]; v$@.to[g] += 1; v += v$@.read(g); }",
         "{ const T *v$#[2] = {$source, $source}; v += (unsigned)v$@[g & 1][g]; $place += 2; "
         "v += (unsigned)v$@[g & 1][g]; }"),
    // No two pointers meet in these, though NVRTC may lose track of one, or merge the loads of two.
    RULE("read", 3, "a[g]", "b[g]", "c[g]", "t[g]", "t[g + $n]"),
    RULE("direct_step", 1,
         "{ bool v$# = $test; v += (unsigned)(v$@ ? b[g] : a[g]); b[g] = (T)($value & 127); "
         "v = 3 * v + (unsigned)(v$@ ? b[g] : a[g]); }",
         "v += (unsigned)($test ? $read : $read); $place += 1; v = 3 * v + (unsigned)($test ? $read : $read);",
         "{ T v$# = t[g]; for (int r = 0; r < in[m & 7]; r++) { b[g] = (T)((unsigned)v$@ + 1 & 127); v$@ = $read; } "
         "v += (unsigned)v$@; }",
         "{ T *v$# = at(b, g); v += (unsigned)*v$@; b[g + in[0]] += 1; v = 3 * v + (unsigned)*v$@; }",
         "{ T *v$# = far_at(c, g); v += (unsigned)c[g]; *v$@ += 1; v = 3 * v + (unsigned)c[g]; }",
         "{ T *v$# = $test ? b + g : &b[g + in[0]]; v += (unsigned)*v$@; b[g] += 1; v = 3 * v + (unsigned)*v$@; }",
         "{ T *v$# = b + g - in[3]; for (int r = 0; r < in[3]; r++) v$@ += in[1]; v += (unsigned)*v$@; b[g] += 1; "
         "v = 3 * v + (unsigned)*v$@; }",
         "{ T *v$# = (T *)((size_t)c + g * sizeof(T)); v += (unsigned)*v$@; c[g] += 1; v = 3 * v + (unsigned)*v$@; }"),
    // Bit-fields and packed structs.
    RULE("bits", 4, "records[g].low", "records[g].high", "bits.low", "bits.wide", "bits.sign"),
    RULE("record_step", 3, "{ Bits bits = bits_of($value); v += top($bits, $bits); }",
         "{ Bits bits = bits_of($value); $bits += $value; v += ($bits - $bits) >> 28; }",
         "records[slot(g)].weight += (float)($value & 7) * 0.${n}1f;",
         "{ Bits bits = bits_of($value); v += below($bits, $value) + (unsigned)quotient($bits, $bits); }",
         "records[g].inner.count += $value; v += records[g].inner.count;",
         "{ Packed v$# = records[g]; v$@.tag ^= $value; v$@.weight -= v$@.low * 0.25f; records[g] = v$@; }",
         "{ float v$# = records[g].weight * (m + 0.${n}f); v += __float_as_uint(v$@ - v$@); }"),
    // The module's variables.
    RULE("variable_step", 3, "v += (unsigned)(cursor - table) + *cursor;", "v += table[$value & 3] + fixed[g & 1];",
         "TWO_STATICS(v, $n)", "v += (cursor == &table[$value & 3]) + (last == fixed + (g & 1));",
         "if (g < SPARE) { spare[g] = (T)(v & 127); T *v$# = either($test, spare, $target); v += (unsigned)spare[g]; "
         "v$@[g] += 1; v = 3 * v + (unsigned)spare[g]; }",
         "if (g < SPARE) { bool v$# = $test; spare[g] = 1; v += (unsigned)(v$@ ? spare[g] : t[g]); "
         "spare[g + in[0]] = 2; v = 3 * v + (unsigned)(v$@ ? spare[g] : t[g]); }"),
    // NOLINTEND(bugprone-suspicious-missing-comma)
    {0}};

ArrayKernelKind array_kernel_kind(int index) {
    return index == 0 ? COMMUNICATES : index % 4 == 1 ? IN_TWO_DIMENSIONS : IN_ONE_DIMENSION;
}

static void grow_kernel(Grower *grower, int index) {
    buffer_printf(grower->out, "namespace s%d {\n", index);
    grow(grower,
         "typedef $element T;\n__device__ T spare[SPARE];\n"
         "__global__ void k(const T *a, T *b, T *c, T *optional, const T *t, Packed *records, const int *in, "
         "const int *limit, int n, int width, int m, unsigned s) {\n",
         0);
    switch (array_kernel_kind(index)) {
    case COMMUNICATES:
        buffer_text(grower->out, "__shared__ unsigned board[64]; int g = global();\n");
        grow_hash(grower, true);
        grow(grower, "$exchange $exchange b[g] = (T)(hash >> 40 & 127);", 1);
        break;
    case IN_TWO_DIMENSIONS: grow(grower, "$plane", 1); break;
    case IN_ONE_DIMENSION: grow(grower, "$line", 1); break;
    }
    buffer_text(grower->out, "\n}\n}\n");
}

void random_array_kernels(Buffer *source, uint64_t seed, int count) {
    Grower grower = grower_of(source, seed, array_rules, scalar_rules);
    buffer_text(source, scalar_declarations);
    buffer_text(source, declarations);
    for (int i = 0; i < count; i++) grow_kernel(&grower, i);
}
