// Kernels of classes, references, constructors, operators and lambdas. A Traced object writes each step of its life to
// `log`, so one copy too many, or a destructor out of turn, changes the result. An expression has several effects only
// where C++ fixes their order.
#include "tests/random/kernels.h"
#include "tests/random/scalar_kernels.h"

static const char declarations[] =
    // With recursion, a GPU's stack is too small for these kernels.
    "#define depth(n) (3 * (n))\n"
    "__device__ unsigned note(u64 &log, unsigned x) { log = (log ^ log >> 31 ^ x) * 0x100000001b3ull; return x; }\n"
    "struct Traced {\n"
    "    u64 *log;\n"
    "    unsigned value;\n"
    "    const Traced *self = this;\n"
    "    __device__ Traced(u64 &to, unsigned x) : log(&to), value(x) { tell(1); }\n"
    "    __device__ Traced(u64 &to, long long x) : Traced(to, (unsigned)x + 1) { tell(2); }\n"
    "    __device__ Traced(const Traced &o) : log(o.log), value(o.value + 3) { tell(3); }\n"
    "    __device__ Traced(Traced &&o) : log(o.log), value(o.value) { o.value = 77; tell(4); }\n"
    "    __device__ ~Traced() { tell(5); }\n"
    "    __device__ Traced &operator=(const Traced &o) { value = o.value ^ 5; tell(6); return *this; }\n"
    "    __device__ Traced &operator=(Traced &&o) { value = o.value + 9; tell(7); return *this; }\n"
    "    __device__ Traced &operator+=(unsigned x) { value += x; tell(8); return *this; }\n"
    "    __device__ Traced operator<<(const Traced &o) const { return Traced(*log, value * 3 + o.value); }\n"
    "    __device__ Traced operator++(int) { Traced old = *this; value++; return old; }\n"
    "    __device__ unsigned operator[](unsigned x) const { return note(*log, value - x); }\n"
    "    __device__ Traced with(unsigned x) const & { return {*log, value + x}; }\n"
    "    __device__ Traced with(unsigned x) && { return {*log, value - x}; }\n"
    "    __device__ explicit operator bool() const { return value & 4; }\n"
    "    __device__ void tell(unsigned step) const { note(*log, value * 16 + step + 999 * (self != this)); }\n"
    "};\n"
    "__device__ Traced by_value(Traced x) { x += 1; return x; }\n"
    "__device__ Traced named(u64 &log, unsigned x) { Traced made(log, x); made += 2; return made; }\n"
    "__device__ unsigned kind(Traced &x) { return x[1]; }\n"
    "__device__ unsigned kind(const Traced &x) { return x[2]; }\n"
    "__device__ unsigned kind(Traced &&x) { return x[3]; }\n"
    "struct Both { Traced first; unsigned middle; Traced second; };\n"
    "struct Empty {};\n"
    "struct Left { unsigned left = 4; char small = 5; __device__ unsigned sum() const { return left + small; } };\n"
    "struct Right { u64 right; __device__ Right(unsigned x) : right(x * 7ull) {} };\n"
    "struct Derived : Empty, Left, Right { using Right::Right; char own = 6; };\n"
    "struct Tail : Left { char last = 9; };\n"
    "struct Holder : Left, Traced {\n"
    "    Traced member;\n"
    "    unsigned &count;\n"
    "    __device__ Holder(const Traced &x, unsigned &n) : Traced(x), member(x.with(n)), count(n) {}\n"
    "    __device__ ~Holder() { tell(9); }\n"
    "};\n"
    "struct Two { unsigned a, b; };\n"
    "struct Listed { unsigned all; __device__ Listed(unsigned a, unsigned b) : all(a * 5 - b) {} };\n"
    "struct Range {\n"
    "    unsigned at, stop;\n"
    "    __device__ Range begin() const { return *this; }\n"
    "    __device__ unsigned end() const { return stop; }\n"
    "    __device__ bool operator!=(unsigned x) const { return at != x; }\n"
    "    __device__ void operator++() { at++; }\n"
    "    __device__ unsigned operator*() const { return at * at; }\n"
    "};\n"
    "template <class F> __device__ unsigned twice(F f, unsigned x) { x = f(x); return f(x); }\n"
    "template <class... T> __device__ unsigned folded(T... x) { unsigned n = 1; ((n = n * 3 + x), ...); return n; }\n"
    "template <class T> constexpr unsigned width = 8 * sizeof(T);\n"
    "__device__ unsigned halved(unsigned x) { return x / 2; }\n"
    "template <unsigned (*F)(unsigned)> __device__ unsigned through(unsigned x) { return F(x) + 1; }\n"
    "typedef unsigned __int128 u128;\n"
    "__device__ unsigned squeeze(u128 x) { return (unsigned)(x ^ x >> 32 ^ x >> 64 ^ x >> 96); }\n";

static const Rule object_rules[] = {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long templates are split
    RULE("lasting", 2, "a", "b", "pair.second", "($bool ? a : b)", "(a += $unsigned)", "((void)$step, b)"),
    RULE("fresh", 3, "Traced(log, u)", "Traced{log, wide}", "named(log, ${n}u)", "Traced(log, $step)",
         "by_value($object)", "$object.with($step)", "($object << $object)", "$lasting++", "Traced($lasting)",
         "($bool ? $fresh : $fresh)", "((void)$step, $fresh)", "([&] { return $fresh; })()"),
    RULE("object", 2, "a", "$fresh", "$lasting", "$fresh", "static_cast<Traced &&>($lasting)", "($bool ? a : $fresh)"),
    // A number with an effect.
    RULE("step", 2, "note(log, u)", "note(log, ${n}u)", "note(log, $unsigned)", "kind($object)", "$object[$step]",
         "$object.with(1).value", "Both{$object, $step, $object}.middle", "Two{$step, $step}.b",
         "Listed{$step, $step}.all", "($step << ($step & 7))", "($bool && $step ? $step : 1u)",
         "($step & 1 || $step & 2 ? 3u : 4u)", "Holder($object, u).member[1]",
         "twice([&](unsigned x) { return x + $step; }, u)", "note(log, $pure)", "note(log, $pure)"),
    RULE("pure", 4, "width<Derived>", "through<halved>(u)", "twice(halved, u)", "Derived(u).sum()",
         "folded($unsigned, (short)$int, $unsigned)", "twice([=](auto x) { return x ^ (unsigned)$int; }, $unsigned)",
         "twice([n = $unsigned](unsigned x) mutable { return n += x; }, $unsigned)",
         "(unsigned)static_cast<const Right &>(Derived($unsigned)).right", "squeeze($huge)", "squeeze($huge)",
         "(unsigned)($huge $comparison $huge)", "(unsigned)((__int128)$huge $comparison $int)",
         "(unsigned)((double)(__int128)$huge * 0x1p-100 + 0x1p28)"),
    RULE("huge", 2, "(u128)w", "(u128)wide", "((u128)w << 64 | $unsigned)", "($huge $arithmetic $huge)",
         "($huge $bitwise $huge)", "($huge / ($huge | 1))", "($huge % ($huge | 1))", "($huge << ($unsigned & 127))",
         "(u128)((__int128)$huge >> ($unsigned & 127))", "(u128)((__int128)$huge / ((__int128)$huge | 2) >> 1)",
         "(-$huge)"),
    RULE("act", 6, "($step) + 1;", "(void)$object;", "($lasting = $object);", "$lasting += $step;", "mix($pure);",
         "cells[$step & 3] = $step;", "cells[$step & 3] += $step;", "$statement", "{ Traced v$# = $object; $act }",
         "{ Traced v$#{$object}; $act v$@ += 1; }", "{ const Traced &v$# = $object; $act v$@[0]; }",
         "{ auto &&v$#{$lasting}; v$@ += 4; $act }", "{ const unsigned &v$# = $fresh.value; $act mix(v$@); }",
         "{ unsigned &v$#{u}; v$@ += $step; }", "{ Traced v$#[2] = {$object, $object}; $act }",
         "{ Both v$# = {$object, $step, $object}; Both copy = v$@; $act }", "pair = {$object, $step, $object};",
         "{ auto [v$#, middle, last] = pair; $act mix(v$@.value + middle + last.value); }",
         "{ auto &[v$#, middle, last] = pair; middle += $step; v$@ += 1; }",
         "{ Holder v$#($object, u); Traced &base = v$@; base += v$@.sum(); v$@.count++; $act }",
         "{ Derived v$#($unsigned); Right *base = &v$@; base->right += 1; mix(static_cast<Derived *>(base)->own + "
         "v$@.right); }",
         "{ Tail v$#; static_cast<Left &>(v$@) = Left{$unsigned, 2}; mix(v$@.last + v$@.sum()); }",
         "{ auto v$# = [a, &u](unsigned x) { u += a[x]; }; $act v$@($step); }",
         "{ auto v$# = [held = $fresh](auto x) mutable { return (held += x).value; }; auto other = v$@; v$@(1); "
         "mix(other(2u)); }",
         "[&] { Traced v$# = $object; if ($bool) return; $act }();",
         "if (Traced v$# = $object) { $act } else { v$@ += 1; }", "if (auto v$# = $fresh; v$@.value & 1) { $act }",
         "switch (Traced v$# = $object; $unsigned & 3) { case 0: { Traced inner = v$@; break; } case 1: { $act } "
         "default: v$@ += 1; }",
         "for (Traced v$#(log, 0u); v$@.value < 3; v$@ += 1) { Traced turn = v$@; if ($bool) continue; if ($bool) "
         "break; $act }",
         "for (int v$# = 0; Traced test{log, v$@ < 2 ? 4u : 0u}; v$@++) { if ($bool) continue; $act }",
         "for (unsigned v$# : Range{1, 3}) { mix(v$@); $act }", "for (auto &v$# : cells) v$@ += $step;",
         "{ { Traced v$# = $object; if ($bool) goto l$@; $act } (void)$step; l$@:; }"),
    // NOLINTEND(bugprone-suspicious-missing-comma)
    {0}};

enum { ACTS = 8 };

void random_object_kernels(Buffer *source, uint64_t seed, int count) {
    Grower grower = grower_of(source, seed, object_rules, scalar_rules);
    buffer_text(source, scalar_declarations);
    buffer_text(source, declarations);
    for (int kernel = 0; kernel < count; kernel++) {
        buffer_printf(source, "extern \"C\" __global__ void k%d(const int *in, long long *out) {\n", kernel);
        grow_variables(&grower);
        buffer_text(source, "u64 log = 1;\n"
                            "{\n"
                            "unsigned cells[4] = {};\n"
                            "Traced a(log, u), b = a;\n"
                            "Both pair = {a, 1, b};\n");
        for (int i = 0; i < ACTS; i++) grow(&grower, "$act\n", 1);
        buffer_text(source, "for (unsigned cell : cells) mix(cell);\n"
                            "}\n"
                            "mix(u);\n"
                            "out[threadIdx.x] = hash ^ log;\n"
                            "}\n");
    }
}
