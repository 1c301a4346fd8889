// A kernel is grown from templates in which %X stands for another expansion of the rule X. Signed arithmetic is done
// on narrowed operands, reals are kept in range, and an expression has no side effect except at its top.
#include "tests/random_kernel.h"

#include <string.h>

static const char shared_declarations[] =
    "typedef unsigned long long u64;\n"
    "enum Level { LOW = -2, MIDDLE, HIGH = 70000 };\n"
    "enum class Small : unsigned char { ONE = 1 };\n"
    "typedef struct { signed char tag; unsigned words[3]; unsigned few : 5; int some : 11; double weight; } Record;\n"
    "union Pun { unsigned word; unsigned char bytes[4]; unsigned short halves[2]; };\n"
    "struct __attribute__((packed)) Tight { char pad; unsigned word; };\n"
    "namespace tables { __constant__ int primes[4] = {2, 3, 5, 7}; constexpr int kOdd = 3 * 5; }\n"
    "namespace t = tables;\n"
    "static_assert(sizeof(Tight) == 5, \"\");\n"
    "static __device__ inline double bounded(double x) { return x > -1e6 && x < 1e6 ? x : 1; }\n"
    "static __device__ unsigned depth(unsigned n) { return n ? n + 3 * depth(n / 2) : 1; }\n"
    "static __device__ Record turned(Record r, unsigned by = 1) { r.words[by % 3] += r.tag; r.few++; return r; }\n"
    "static __device__ void stir(unsigned &a, const unsigned *b) { a = a * 31 + *b; }\n"
    "template <int N, class T> __device__ T scaled(T x) { if constexpr (N % 2) return x ^ N; else return x / N; }\n"
    "struct Sum {\n"
    "    unsigned total = 9;\n"
    "    __device__ Sum() {}\n"
    "    __device__ Sum(unsigned a, unsigned b) : total(a - b) {}\n"
    "    __device__ Sum &operator+=(unsigned x) { total = total * 5 + x; return *this; }\n"
    "    __device__ Sum operator*(const Sum &o) const { return Sum(total * o.total, 1); }\n"
    "    __device__ explicit operator unsigned() const { return total; }\n"
    "};\n";

#define RULE(letter, shallow, ...)                                   \
    {                                                                \
        letter, shallow, (const char *const[]) { __VA_ARGS__, NULL } \
    }

// At the depth limit only a rule's first `shallow` templates are used. %n is a small number and %# a fresh one, which
// %@ repeats.
static const struct {
    char letter;
    unsigned shallow;
    const char *const *templates;
} rules[] = {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long templates are split
    // Places of an unsigned type, of any integer type, and of a real type.
    RULE('u', 7, "u", "w", "byte", "(*p)", "alias", "r.few", "tight.word", "grid[%I & 1][%U % 3]", "r.words[%U % 3]",
         "pun.bytes[%I & 3]", "pointer->words[1]"),
    RULE('i', 7, "i", "wide", "narrow", "flag", "r.tag", "r.some", "pun.word", "%u", "%u"),
    RULE('r', 3, "f", "d", "r.weight"),
    RULE('T', 11, "bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long",
         "long long", "u64"),
    RULE('o', 3, "&", "|", "^"), RULE('a', 3, "+", "-", "*"), RULE('c', 6, "<", ">", "<=", ">=", "==", "!="),
    // Integer, unsigned, real and boolean values.
    RULE('I', 12, "i", "u", "wide", "narrow", "byte", "%n", "-%n", "0xfffffff%nu", "'\\%n1'", "HIGH", "t::kOdd",
         "sizeof(Record)", "%i", "%i", "%U", "%U", "%B", "(%T)%I", "static_cast<%T>(%I)", "(%I %o %I)", "(~%I)",
         "(+%I)", "(-(short)%I)", "((short)%I %a (short)%I)", "((long long)(int)%I %a (int)%I)",
         "(%I / ((%I & 15) + 1))", "(%I % ((%I & 15) + 1))", "((short)%I / -%n1)", "(%I >> (%I & 31))",
         "(%B ? %I : %I)", "((void)%I, %I)", "(int)bounded(%R)", "in[%I & 1023]", "t::primes[%I & 3]",
         "scaled<%n1>(%I + 0u * w)", "scaled<4>((int)%I)", "turned(r, %U).few", "(int)Small::ONE",
         "(&grid[1][%U % 3] - grid[1])", "pun.halves[%I & 1]"),
    RULE('U', 3, "u", "%nu", "(unsigned)i", "(unsigned)%I", "(unsigned)%I", "(%U %a %U)", "(unsigned)((u64)%I %a %I)",
         "(%U << (%I & 31))", "(-%U)", "depth(%U & 255)", "unsigned(Sum(%U, %U) * sum)"),
    RULE('R', 4, "f", "d", "%n.25f", "0.%n1", "%r", "(float)(short)%I", "(double)(int)%I", "(float)%U",
         "(float)bounded(%R)", "(%R %a %R)", "(%R %a (short)%I)", "(%R / (1.5f + (%I & 7)))", "(-%R)",
         "(%B ? %R : %R)"),
    RULE('B', 2, "flag", "(threadIdx.x & %n)", "(%I %c %I)", "(%I %c %I)", "(bounded(%R) %c bounded(%R))", "!%I",
         "(%B && %B)", "(%I || %B)", "(p %c &grid[0][1])"),
    RULE('S', 12, "%i = %I;", "%i = %I;", "%u %a= %U;", "%i %o= %I;", "%i /= (%I & 7) + 2;", "%u >>= %I & 7;", "%u++;",
         "--%u;", "%r = bounded(%R);",
         "%r %a= (float)bounded(%R) * 0.5f, f = bounded(f), d = bounded(d), r.weight = bounded(r.weight);",
         "narrow += 0.5f * (%I & 3) * (narrow < 9999);", "mix(%I);", "u = grid[0][0]++ + %nu;", "p = &grid[0][%U % 3];",
         "r = turned(r);", "stir(u, p);", "sum += %U;", "(%B ? u : alias) = %U;", "%B && (w += %U);",
         "r = Record{(signed char)%I, {%U, %U}, %U & 31, (short)%I % 999, bounded(%R)};",
         "{ unsigned v%#[4] = {%U, %U}; mix(v%@[%I & 3]); }", "{ auto v%# = %I; %S mix(v%@); }", "{ %S %S %S }",
         "if (%B) { %S }", "if (%B) { %S } else { %S }", "if (int v%# = %I & 3) { mix(v%@); %S }",
         "for (int v%# = 0; v%@ < (int)(%U % 4); v%@++) { %S if (%B) continue; %S }",
         "{ int v%# = 0; for (;; v%@++) { if (v%@ > 2 || %B) break; %S } }",
         "{ int v%#; for (v%@ = %I & 3; v%@--;) { %S } }",
         "{ int v%# = 3;\n#pragma unroll 2\nwhile (v%@-- && %B) { %S } }",
         "{ int v%# = 0; do { %S if (%B) continue; %S } while (++v%@ < 2); }",
         "switch (%I & 3) { case 0: %S case 2: %S break; default: %S case 3: %S }", "{ if (%B) goto l%#; %S l%@: %S }",
         "{ int v%# = 0; l%@: %S if (++v%@ < 3 && %B) goto l%@; }"),
    // Every thread reaches these.
    RULE('C', 9, "mix(__shfl_xor_sync(~0u, (int)%I, %n));", "mix(__shfl_up_sync(~0u, (long long)%I, %n, 8));",
         "mix(__shfl_sync(~0u, %U, %I & 31, 16));", "mix(__ballot_sync(~0u, %B));",
         "mix(__match_any_sync(~0u, %U % 5));", "mix(__syncthreads_count(%B));",
         "mix(__reduce_max_sync(~0u, (int)%I));",
         "board[threadIdx.x] = %U; __syncthreads(); mix(board[%U % 64]); __syncthreads();",
         "board[threadIdx.x] = 0; __syncthreads(); atomicAdd(&board[%U % 64], %U); __syncthreads(); "
         "mix(board[threadIdx.x]); __syncthreads();"),
    // For kernels with arrays. Thread g alone touches element g of a, b and c, and nothing writes the table t.
    RULE('E', 6, "unsigned char", "short", "unsigned", "float", "double", "long long"),
    RULE('P', 2, "b[g]", "c[g]", "(*(b + g))", "mine[0]", "(&c[g + 3])[-3]"),
    RULE('V', 8, "(unsigned)a[g]", "(unsigned)b[g]", "(unsigned)g", "v", "s", "(unsigned)m", "%nu", "(unsigned)t[g]",
         "(unsigned)%P", "(unsigned)t[g + %n]", "(unsigned)t[g % 48]", "(unsigned)t[g / 16 + m]",
         "(unsigned)t[(g & 63) + (g >> 6 << 4)]", "(unsigned)t[%V & 255]", "(unsigned)t[g / (m + 1)]",
         "(unsigned)t[(int)g % (m + 8) + 16]", "(threadIdx.x + blockIdx.x * %n)", "(gridDim.x ^ blockDim.x)",
         "(unsigned)((int)g - n / 2) / 4", "(unsigned)(((int)g - 4096) / 8 + ((int)g - 4096) % 16)", "(%V %a %V)",
         "(%V %o %V)", "(%Q ? %V : %V)", "fetch(t, g)", "fetch(a, g)", "twice(%V)", "(%V << m)", "((1u << m) - 1)",
         "(%V / (unsigned)m)", "(s % (unsigned)m)", "__float_as_uint(__expf(m * 0.%n7f))",
         "__float_as_uint(sinf(threadIdx.x % 4 + 0.%nf))", "(unsigned)(m * -1e9f)", "(unsigned)(m * 0x7654321 > 0)"),
    RULE('Q', 5, "(g %c n / 3)", "(%n + g %c 1000 * %n)", "(m %c %n)", "(a[g] > 99)", "(threadIdx.x %c 16)",
         "(%V & %n)", "(%Q && %Q)", "(%Q || !%Q)"),
    RULE('A', 5, "%P = (T)(%V & 127);", "%P = (T)(%V & 127);", "%P += (T)(%V & 3);", "v += %V;", "%P++;",
         "b[g] = c[g] = (T)(%V & 127);", "if (%Q) { %A }", "if (%Q) { %A } else { %A }",
         "if (%Q) b[g] = 1; else b[g] = (T)(%V & 127);", "{ unsigned v%# = %V; %A v ^= v%@; }",
         "for (int v%# = 0; v%@ < m % 4; v%@++) { %A v += (unsigned)t[g + 16 * v%@]; }",
         "for (int v%# = 0; v%@ < 3; v%@++) { if (m == v%@) break; %A }", "put(c, g, %V);", "bump(%P);",
         "v += (unsigned)b[g]++;", "switch (%V & 3) { case 0: %A break; case 1: %A }", "{ m++; %A m--; }",
         "{ Pair v%# = {%V, 1}; v%@.second += %V; v += v%@.first * v%@.second; }",
         "{ unsigned v%#[2]; v%@[0] = %V, v%@[1] = v; %A v -= v%@[g & 1]; }", "if (%Q) { %A return; }",
         "{ T *v%#[2] = {b, c}; v%@[g & 1][g] = 5; }"),
    RULE('H', 5, "int g = blockIdx.x * blockDim.x + threadIdx.x; if (g >= n) return; %Y",
         "size_t g = global(); if (g < n) { %Y }",
         "unsigned g = threadIdx.x + blockDim.x * blockIdx.x; if (g + 1 < n && g > 0) { %Y }",
         "for (int g = global(); g < n; g += gridDim.x * blockDim.x) { %Y }",
         "long g = global(); while (n > g) { %Y g += (long)gridDim.x * blockDim.x; }"),
    RULE('G', 1,
         "int x = global(), g = (blockIdx.y * blockDim.y + threadIdx.y) * width + x; if (x >= width || g >= n) return; "
         "%Y"),
    RULE('Y', 1, "T *mine = b + g; unsigned v = 1; %A %A %A c[g] += (T)(v & 3);"),
    // A thread reads what its neighbour wrote, through another pointer that may be the same.
    RULE('N', 2,
         "c[g]++; __syncthreads(); mix(c[g ^ 33] + b[g ^ 1]); __syncthreads(); b[g] = (T)(hash & 127); "
         "__syncthreads(); mix(a[g ^ 7] + c[g ^ 33]); __syncthreads();",
         "b[g] += 2; __syncwarp(); mix(b[g ^ 3] + a[g ^ 5]); __syncwarp(); b[g]++; __syncwarp(); mix(b[g ^ 3]); "
         "__syncwarp();"),
    // NOLINTEND(bugprone-suspicious-missing-comma)
};

enum { MAX_DEPTH = 6, STATEMENTS = 10 };

typedef struct {
    Buffer *out;
    uint64_t state;
    unsigned serial;
} Grower;

static unsigned below(Grower *grower, unsigned limit) {
    grower->state = grower->state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(grower->state >> 33) % limit;
}

static void grow(Grower *grower, const char *template, int depth);

static void expand(Grower *grower, char letter, int depth) {
    size_t rule = 0;
    unsigned count = 1;
    while (rules[rule].letter != letter) rule++;
    while (rules[rule].templates[count]) count++;
    grow(grower, rules[rule].templates[below(grower, depth < MAX_DEPTH ? count : rules[rule].shallow)], depth + 1);
}

static void grow(Grower *grower, const char *template, int depth) {
    unsigned fresh = 0;
    for (const char *at = template; *at; at++) {
        if (*at != '%' || at[1] == ' ')
            buffer_add(grower->out, at, 1);
        else if (*++at == 'n')
            buffer_printf(grower->out, "%u", 1 + below(grower, 7));
        else if (*at == '#' || *at == '@')
            buffer_printf(grower->out, "%u", *at == '#' ? fresh = ++grower->serial : fresh);
        else
            expand(grower, *at, depth);
    }
}

static void grow_hash(Grower *grower, bool communicate) {
    grow(grower,
         "u64 hash = 1, w = in[threadIdx.x] * 0x123456789abcdefull; int i = in[threadIdx.x + %n] * 977 - 30000;\n"
         "unsigned u = i * 2654435761u, grid[2][3] = {{1, u}, {%n}}, *p = grid[0], &alias = grid[1][2];\n"
         "long long wide = -i * 100003ll; short narrow = i % 999; unsigned char byte = u >> 9; bool flag = u & 64; "
         "float f = i / 7.0f; double d = i / 3.0;\n"
         "Record r = {-3, {u, 2}, 7, -9, 0.5}, *const pointer = &r; Pun pun = {u}; Tight tight = {0, ~u}; Sum "
         "sum;\n",
         0);
    for (int i = 0; i < STATEMENTS; i++) grow(grower, communicate && i % 3 == 2 ? "%C\n" : "%S\n", 0);
    buffer_text(grower->out, "mix(i), mix(u), mix(w), mix(wide), mix(narrow), mix(byte), mix(flag), mix(r.tag), "
                             "mix(r.few), mix(r.some), mix(pun.word), mix(tight.word);\n"
                             "mix(sum.total), mix((long long)(f * 0x1p40)), mix((long long)(d * 0x1p40)), mix((long "
                             "long)(r.weight * 0x1p40));\n"
                             "for (int j = 0; j < 3; j++) mix(grid[0][j]), mix(grid[1][j]), mix(r.words[j]);\n");
}

static Grower start(Buffer *source, uint64_t seed) {
    buffer_text(source, shared_declarations);
    buffer_text(source, "#define mix(value) (hash = (hash ^ hash >> 29 ^ (u64)(value)) * 0x100000001b3ull)\n");
    return (Grower){source, seed * 0x9e3779b97f4a7c15u, 0};
}

void random_kernels(Buffer *source, uint64_t seed, int count, bool communicate) {
    Grower grower = start(source, seed);
    for (int kernel = 0; kernel < count; kernel++) {
        buffer_printf(source, "extern \"C\" __global__ void k%d(const int *in, long long *out) {\n%s", kernel,
                      communicate ? "__shared__ unsigned board[64];\n" : "");
        grow_hash(&grower, communicate);
        buffer_text(source, "out[threadIdx.x] = hash;\n}\n");
    }
}

void random_array_kernel(Buffer *source, uint64_t seed, ArrayKernelKind kind) {
    Grower grower = start(source, seed);
    grow(
        &grower,
        "typedef %E T;\nstruct Pair { unsigned first, second; };\n"
        "__device__ size_t global() { return (size_t)blockIdx.x * blockDim.x + threadIdx.x; }\n"
        "__device__ unsigned fetch(const T *from, long at) { return (unsigned)from[at]; }\n"
        "__device__ unsigned twice(unsigned x) { x *= 2; return x; }\n"
        "__device__ void put(T *to, int at, unsigned value) { to[at] = (T)(value & 127); }\n"
        "__device__ T &bump(T &x) { return x += 1; }\n"
        "__global__ void k(const T *a, T *b, T *c, const T *t, const int *in, int n, int width, int m, unsigned s) {\n",
        0);
    if (kind == COMMUNICATES) {
        buffer_text(source, "__shared__ unsigned board[64]; int g = global();\n");
        grow_hash(&grower, true);
    }
    grow(&grower,
         kind == COMMUNICATES        ? "%N %N b[g] = (T)(hash >> 40 & 127);\n}\n"
         : kind == IN_TWO_DIMENSIONS ? "%G\n}\n"
                                     : "%H\n}\n",
         1);
}
