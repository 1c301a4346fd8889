// Kernels that stir local variables of every type into a hash. Signed arithmetic is done on narrowed operands, reals
// are kept in range, and an expression has no side effect except at its top.
#include "tests/random/scalar_kernels.h"

#include "tests/random/kernels.h"

const char scalar_declarations[] =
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
    "};\n"
    "#define mix(value) (hash = (hash ^ hash >> 29 ^ (u64)(value)) * 0x100000001b3ull)\n";

const Rule scalar_rules[] = {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long templates are split
    // Places of an unsigned type, of any integer type, and of a real type.
    RULE("unsigned_place", 7, "u", "w", "byte", "(*p)", "alias", "r.few", "tight.word", "grid[$int & 1][$unsigned % 3]",
         "r.words[$unsigned % 3]", "pun.bytes[$int & 3]", "pointer->words[1]"),
    RULE("integer_place", 7, "i", "wide", "narrow", "flag", "r.tag", "r.some", "pun.word", "$unsigned_place",
         "$unsigned_place"),
    RULE("real_place", 3, "f", "d", "r.weight"),
    RULE("integer_type", 11, "bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int",
         "unsigned", "long", "long long", "u64"),
    RULE("bitwise", 3, "&", "|", "^"),
    RULE("arithmetic", 3, "+", "-", "*"),
    RULE("comparison", 6, "<", ">", "<=", ">=", "==", "!="),
    // Integer, unsigned, real and boolean values.
    RULE("int", 12, "i", "u", "wide", "narrow", "byte", "$n", "-$n", "0xfffffff${n}u", "'\\${n}1'", "HIGH", "t::kOdd",
         "sizeof(Record)", "$integer_place", "$integer_place", "$unsigned", "$unsigned", "$bool", "($integer_type)$int",
         "static_cast<$integer_type>($int)", "($int $bitwise $int)", "(~$int)", "(+$int)", "(-(short)$int)",
         "((short)$int $arithmetic (short)$int)", "((long long)(int)$int $arithmetic (int)$int)",
         "($int / (($int & 15) + 1))", "($int % (($int & 15) + 1))", "((short)$int / -${n}1)", "($int >> ($int & 31))",
         "($bool ? $int : $int)", "((void)$int, $int)", "(int)bounded($real)", "in[$int & 1023]", "t::primes[$int & 3]",
         "scaled<${n}1>($int + 0u * w)", "scaled<4>((int)$int)", "turned(r, $unsigned).few", "(int)Small::ONE",
         "(&grid[1][$unsigned % 3] - grid[1])", "pun.halves[$int & 1]"),
    RULE("unsigned", 3, "u", "${n}u", "(unsigned)i", "(unsigned)$int", "(unsigned)$int",
         "($unsigned $arithmetic $unsigned)", "(unsigned)((u64)$int $arithmetic $int)", "($unsigned << ($int & 31))",
         "(-$unsigned)", "depth($unsigned & 255)", "unsigned(Sum($unsigned, $unsigned) * sum)"),
    RULE("real", 4, "f", "d", "$n.25f", "0.${n}1", "$real_place", "(float)(short)$int", "(double)(int)$int",
         "(float)$unsigned", "(float)bounded($real)", "($real $arithmetic $real)", "($real $arithmetic (short)$int)",
         "($real / (1.5f + ($int & 7)))", "(-$real)", "($bool ? $real : $real)"),
    RULE("bool", 2, "flag", "(threadIdx.x & $n)", "($int $comparison $int)", "($int $comparison $int)",
         "(bounded($real) $comparison bounded($real))", "!$int", "($bool && $bool)", "($int || $bool)",
         "(p $comparison &grid[0][1])"),
    RULE("statement", 12, "$integer_place = $int;", "$integer_place = $int;", "$unsigned_place $arithmetic= $unsigned;",
         "$integer_place $bitwise= $int;", "$integer_place /= ($int & 7) + 2;", "$unsigned_place >>= $int & 7;",
         "$unsigned_place++;", "--$unsigned_place;", "$real_place = bounded($real);",
         "$real_place $arithmetic= (float)bounded($real) * 0.5f, f = bounded(f), d = bounded(d), r.weight = "
         "bounded(r.weight);",
         "narrow += 0.5f * ($int & 3) * (narrow < 9999);", "mix($int);", "u = grid[0][0]++ + ${n}u;",
         "p = &grid[0][$unsigned % 3];", "r = turned(r);", "stir(u, p);", "sum += $unsigned;",
         "($bool ? u : alias) = $unsigned;", "$bool && (w += $unsigned);",
         "r = Record{(signed char)$int, {$unsigned, $unsigned}, $unsigned & 31, (short)$int % 999, bounded($real)};",
         "{ unsigned v$#[4] = {$unsigned, $unsigned}; mix(v$@[$int & 3]); }",
         "{ auto v$# = $int; $statement mix(v$@); }", "{ $statement $statement $statement }",
         "if ($bool) { $statement }", "if ($bool) { $statement } else { $statement }",
         "if (int v$# = $int & 3) { mix(v$@); $statement }",
         "for (int v$# = 0; v$@ < (int)($unsigned % 4); v$@++) { $statement if ($bool) continue; $statement }",
         "{ int v$# = 0; for (;; v$@++) { if (v$@ > 2 || $bool) break; $statement } }",
         "{ int v$#; for (v$@ = $int & 3; v$@--;) { $statement } }",
         "{ int v$# = 3;\n#pragma unroll 2\nwhile (v$@-- && $bool) { $statement } }",
         "{ int v$# = 0; do { $statement if ($bool) continue; $statement } while (++v$@ < 2); }",
         "switch ($int & 3) { case 0: $statement case 2: $statement break; default: $statement case 3: $statement }",
         "{ if ($bool) goto l$#; $statement l$@: $statement }",
         "{ int v$# = 0; l$@: $statement if (++v$@ < 3 && $bool) goto l$@; }"),
    // Every thread reaches these.
    RULE("collective", 9, "mix(__shfl_xor_sync(~0u, (int)$int, $n));",
         "mix(__shfl_up_sync(~0u, (long long)$int, $n, 8));", "mix(__shfl_sync(~0u, $unsigned, $int & 31, 16));",
         "mix(__ballot_sync(~0u, $bool));", "mix(__match_any_sync(~0u, $unsigned % 5));",
         "mix(__syncthreads_count($bool));", "mix(__reduce_max_sync(~0u, (int)$int));",
         "board[threadIdx.x] = $unsigned; __syncthreads(); mix(board[$unsigned % 64]); __syncthreads();",
         "board[threadIdx.x] = 0; __syncthreads(); atomicAdd(&board[$unsigned % 64], $unsigned); __syncthreads(); "
         "mix(board[threadIdx.x]); __syncthreads();"),
    // NOLINTEND(bugprone-suspicious-missing-comma)
    {0}};

enum { STATEMENTS = 10 };

void grow_variables(Grower *grower) {
    grow(grower,
         "u64 hash = 1, w = in[threadIdx.x] * 0x123456789abcdefull; int i = in[threadIdx.x + $n] * 977 - 30000;\n"
         "unsigned u = i * 2654435761u, grid[2][3] = {{1, u}, {$n}}, *p = grid[0], &alias = grid[1][2];\n"
         "long long wide = -i * 100003ll; short narrow = i % 999; unsigned char byte = u >> 9; bool flag = u & 64; "
         "float f = i / 7.0f; double d = i / 3.0;\n"
         "Record r = {-3, {u, 2}, 7, -9, 0.5}, *const pointer = &r; Pun pun = {u}; Tight tight = {0, ~u}; Sum "
         "sum;\n",
         0);
}

void grow_hash(Grower *grower, bool communicate) {
    grow_variables(grower);
    for (int i = 0; i < STATEMENTS; i++) grow(grower, communicate && i % 3 == 2 ? "$collective\n" : "$statement\n", 0);
    buffer_text(grower->out, "mix(i), mix(u), mix(w), mix(wide), mix(narrow), mix(byte), mix(flag), mix(r.tag), "
                             "mix(r.few), mix(r.some), mix(pun.word), mix(tight.word);\n"
                             "mix(sum.total), mix((long long)(f * 0x1p40)), mix((long long)(d * 0x1p40)), mix((long "
                             "long)(r.weight * 0x1p40));\n"
                             "for (int j = 0; j < 3; j++) mix(grid[0][j]), mix(grid[1][j]), mix(r.words[j]);\n");
}

void random_kernels(Buffer *source, uint64_t seed, int count, bool communicate) {
    Grower grower = grower_of(source, seed, scalar_rules, NULL);
    buffer_text(source, scalar_declarations);
    for (int kernel = 0; kernel < count; kernel++) {
        buffer_printf(source, "extern \"C\" __global__ void k%d(const int *in, long long *out) {\n%s", kernel,
                      communicate ? "__shared__ unsigned board[64];\n" : "");
        grow_hash(&grower, communicate);
        buffer_text(source, "out[threadIdx.x] = hash;\n}\n");
    }
}
