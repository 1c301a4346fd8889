// Kernels over a space of three sizes, for comparing schedules. A thread alone writes its cell, and each array is just
// as large as it must be, so that a load which leaves its guard shows under a check.
#include "tests/random/grower.h"
#include "tests/random/kernels.h"

static const char declarations[] =
    "#include <cooperative_groups/reduce.h>\n"
    "#include <cooperative_groups/scan.h>\n"
    "#include <cuda/barrier>\n"
    "#include <cuda_fp8.h>\n"
    "namespace cg = cooperative_groups;\n"
    "struct Pair { unsigned first, second; };\n"
    "struct Padded { unsigned char tag; unsigned value; };\n"
    "struct __attribute__((packed)) Packed { unsigned char tag; unsigned cells[2]; };\n"
    "struct Total { unsigned all = 1; __device__ Total &operator+=(unsigned x) { all = all * 3 + x; return *this; } "
    "};\n"
    "template <class T> struct Rows { const T *data; int width; __device__ const T *row(int i) const { return data + i "
    "* "
    "width; } };\n"
    "__constant__ unsigned table[4] = {10, 20, 30, 40};\n"
    "__device__ int clamped(int i, int n) { if (i < 0) return 0; if (i >= n) return n - 1; return i; }\n"
    "__device__ void bump(unsigned &x, unsigned by) { if (by & 1) return; x += by; }\n"
    "template <class T> __device__ int find(const T *p, int n, unsigned limit) {\n"
    "    for (int i = 0; i < n; i++) { if ((unsigned)p[i] > limit) return i; }\n"
    "    return -1;\n"
    "}\n"
    "template <class F> __device__ void repeat(int n, F f) { for (int i = 0; i != n; ++i) f(i); }\n"
    "__device__ unsigned total(const cg::thread_block &block, unsigned *parts, unsigned x) {\n"
    "    auto warp = cg::tiled_partition<32>(block);\n"
    "    x = cg::reduce(warp, x, cg::plus<unsigned>());\n"
    "    if (warp.thread_rank() == 0) parts[warp.meta_group_rank()] = x;\n"
    "    cg::sync(block);\n"
    "    for (unsigned i = 0; i < warp.meta_group_size(); i++) x = x * 3 + parts[i];\n"
    "    block.sync();\n"
    "    return x;\n"
    "}\n"
    "struct Sizes { int nx, ny, nz, nk; __device__ int turns() const { return nk; } };\n"
    "template <class T> struct Job { const T *a, *p, *q; T *io, *out, *rows; Sizes sizes; };\n"
    "template <class T> struct Two { T first, second; };\n"
    "template <class J> __device__ J passed(J job) { return job; }\n"
    "#define OPEN(j) const T *a = j.a, *p = j.p, *q = j.q; T *io = j.io, *out = j.out, *rows = j.rows; "
    "int nx = j.sizes.nx, ny = j.sizes.ny, nz = j.sizes.nz;\n"
    "#define GLOBAL(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)\n"
    "#define CELLS (nx * ny * nz)\n";

#define UNFLATTEN "x = g % nx, y = g / nx % ny, z = g / (nx * ny);"
#define INSIDE "x < nx && y < ny && z < nz"
#define PROLOGUE "const int own = $cell; unsigned v = 1; float f = 0.5f; int k = nk - 1; "
#define EPILOGUE "out[own] = (T)((v * 2654435761u >> 27) + (__float_as_uint(f) & 63));"

static const Rule nest_rules[] = {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long templates are split
    RULE("element", 7, "unsigned char", "short", "unsigned", "float", "float", "double", "long long"),
    RULE("opening", 4, "OPEN(job) int nk = job.sizes.nk;", "OPEN(job) int nk = job.sizes.turns();",
         "auto copy = passed(job); OPEN(copy) int nk = copy.sizes.nk;",
         "job.sizes.nk += 2; const auto &same = job; OPEN(same) int nk = same.sizes.nk - 2;"),
    RULE("index", 4, "int", "int", "unsigned", "size_t"),
    RULE("space", 4, "$index x = GLOBAL(x), y = GLOBAL(y), z = GLOBAL(z); if (" INSIDE ") { $body }",
         "int x = GLOBAL(x), y = GLOBAL(y), z = GLOBAL(z); if (x >= nx || ny <= y || z > nz - 1) return; $body",
         "int x = GLOBAL(x), y = GLOBAL(y), z = GLOBAL(z); if (x < 1 || y == 0 || x >= nx - 1 || !(" INSIDE
         ")) return; $body",
         "int x = blockIdx.x + threadIdx.x * gridDim.x, y = GLOBAL(y), z = GLOBAL(z); if (" INSIDE ") { $body }"),
    RULE("flat", 4, "$index g = GLOBAL(x), " UNFLATTEN " if (g < CELLS) { $body }",
         "int g = GLOBAL(x); if (g >= CELLS) return; int rest = g, x = rest % nx; rest /= nx; int y = rest % ny, z = "
         "rest / "
         "ny; $body",
         "int g = GLOBAL(x), " UNFLATTEN " if (z >= nz) return; $body",
         "int g = GLOBAL(x), z = g % nz, y = g / nz % ny, x = g / nz / ny; if (x < nx) { $body }"),
    RULE("strided", 1,
         "for ($index g = GLOBAL(x); g < CELLS; g += gridDim.x * blockDim.x) { int " UNFLATTEN " $body }"),
    RULE("body", 1, PROLOGUE "$step $step $step " EPILOGUE),
    RULE("streaming", 3, "$index x = GLOBAL(x), y = GLOBAL(y), z = GLOBAL(z); if (" INSIDE ") { $streams }",
         "int x = GLOBAL(x), y = GLOBAL(y), z = GLOBAL(z); if (x >= nx) return; if (y < ny) { $streams }",
         "int x = GLOBAL(x), y = GLOBAL(y), z = GLOBAL(z); if (x < 4 || y == 0 || x == nx - 1 || !(" INSIDE
         ")) return; $streams"),
    RULE("flat_streaming", 1, "int g = GLOBAL(x), " UNFLATTEN " if (g < CELLS) { $streams }"),
    RULE("streams", 2, PROLOGUE "$stream $stream " EPILOGUE, PROLOGUE "$step $stream $step " EPILOGUE,
         PROLOGUE "$stream $stream $stream v += (unsigned)rows[own * nk + nk - 2]; " EPILOGUE),
    RULE("turns", 3, "for (int k = 0; k < nk; k++)", "for (int k = 1; k < nk; k++)", "for (int k = 0; k < nk - 1; k++)",
         "for (int k = nk - 1; k >= 0; k--)", "for (int k = nk - 2; k > 0; k--)", "for (int k = 0; k < nk; k++)"),
    RULE("streamed", 6, "p[x * nk + k]", "q[y * nk + k]", "p[k * nx + x]", "q[k * ny + y]", "q[k]", "$kept",
         "p[k * 3 + 1]", "p[(nk - k) * 2]"),
    RULE("kept", 1, "rows[own * nk + k]"),
    RULE("stream", 8, "$turns f += (float)$streamed * (float)$streamed;",
         "$turns v = v * 3 + (unsigned)$streamed + $value;",
         "$turns { $kept = (T)((unsigned)$streamed + v & 127); v += k; }",
         "$turns $kept = (T)((unsigned)$kept + (unsigned)p[x * nk + k] & 127);",
         "$turns if ((float)$streamed > f) f = (float)$streamed, v = k;",
         "for (int k = 1; k < nk; k++) $kept = (T)((unsigned)$kept + (unsigned)rows[own * nk + k - 1] & 127);",
         "$turns { v += (unsigned)$streamed; if ($test) $kept = 3; $kept = (T)((unsigned)$kept + 1 & 127); }",
         "$turns { v ^= (unsigned)$streamed; $step }",
         "{ unsigned v$#[2] = {}; $turns { v$@[(unsigned)$streamed & 1] += table[k & 3]; $kept = (T)(v$@[0] & 127); } "
         "v += v$@[1]; }",
         "if (x == 4 && y == 1 && z == 0) { $turns $kept = (T)k; $turns v += (unsigned)$kept; }",
         "for (int k = 3; k < nk; k++) $kept = (T)((unsigned)rows[own * nk + k - 1 - $n % 3] * 3 + (unsigned)rows[own "
         "* nk + k - 2] + "
         "(unsigned)$streamed & 127);",
         "for (int k = nk - 3; k >= 0; k--) { $kept = (T)(v & 127); v += (unsigned)rows[own * nk + k + 2]; }",
         "for (int k = 0; k < nk / 2; k++) v = v * 3 + (unsigned)((const Two<T> *)p)[x * (nk / 2) + k].first * "
         "(unsigned)((const Two<T> *)q)[y * (nk / 2) + k].second + (unsigned)((const Two<T> *)p)[x * (nk / 2) + "
         "k].second;",
         "if (y $comparison $n) { $stream } else { $stream }", "$parted",
         "{ unsigned v$# = (unsigned)a[own]; if (x + $n < nx) { $stream } v += v$@; }",
         "for (int v$# = 0; v$@ < 3; v$@++) { v += v$@; if (v$@ < $n) { $stream } }", "if ($test) { $stream }"),
    // A test that the whole warp shares comes again where the warp joins, which ptxas may then skip.
    RULE("parted", 5,
         "{ int v$# = nx; if (x $comparison $n) { if (__ldg(q) > 9) $rolled } else f += (float)a[own]; "
         "$removed if (__ldg(q) > 9) for (int k = 0; k < nk; k++) f += (float)v$@++; }",
         "{ int v$# = nx; for (int k = 0; k < nk; k++) f += (float)q[k]; "
         "if (x $comparison $n) { $turns f += (float)q[k]; } else f += (float)a[own]; $turns f += (float)v$@++; }",
         "{ int v$# = nx; if (__builtin_expect(x $comparison $n, 0)) { $turns f += (float)q[k]; } "
         "else f += (float)a[own]; $turns f += (float)v$@++; }",
         "{ int v$# = nx; if (x $comparison $n) { if (blockIdx.y + 1 != 2) $rolled } else f += (float)a[own]; "
         "if (blockIdx.y + 1 != 2) for (int k = 0; k < nk; k++) f += (float)v$@++; }",
         "{ const T *v$# = p; for (int j = 0; j < nk; j++) { bool is_high = q[j] > 60; "
         "if (x $comparison $n) { if (is_high) $rolled } else if (is_high) $rolled "
         "f = is_high ? f + (float)*v$@++ : f; } }"),
    RULE("removed", 3, "", "if (warpSize == 64) f = f / (float)a[own] + 1;", "if (nk > $n) (void)__ldg(p);"),
    RULE("rolled", 1, "{ int k = 0; _Pragma(\"unroll 1\") do f += (float)q[k]; while (++k < nk); }"),
    RULE("in_blocks", 1,
         "__shared__ unsigned s[128], two[4][32], single; extern __shared__ unsigned u[];"
         "const int t = threadIdx.y * blockDim.x + threadIdx.x, size = blockDim.x * blockDim.y, z = blockIdx.z;"
         "const int x = min((int)GLOBAL(x), nx - 1), y = min((int)GLOBAL(y), ny - 1); " PROLOGUE
         "$exchange $exchange $exchange __syncthreads(); if (GLOBAL(x) < nx && GLOBAL(y) < ny) { " EPILOGUE " }"),
    RULE("board", 4, "s", "u", "(&two[0][0])", "(blockIdx.y & 1 ? s : u)"),
    RULE("of_block", 3, "(blockIdx.x $comparison 1)", "((blockIdx.y + blockIdx.z) & 1)", "(a[blockIdx.y] > 60)"),
    RULE("shown", 5, "$value", "(unsigned)t", "(unsigned)q[y * nk]", "(unsigned)p[x * nk]",
         "(GLOBAL(x) < nx ? (unsigned)p[GLOBAL(x)] : 0)"),
    RULE("lanes", 4, "4", "8", "16", "32"),
    RULE("in_tile", 8, "tile.shfl($shown, $n)", "(unsigned)tile.shfl_down((signed char)$shown, $n)",
         "(unsigned)tile.shfl_up((float)($shown & 255), $n)", "tile.shfl_xor($shown, 3)", "tile.ballot($test)",
         "tile.any($test) + 2 * tile.all($test)", "tile.match_any($shown & 3)",
         "tile.meta_group_rank() * tile.meta_group_size() + tile.thread_rank()",
         "cg::reduce(tile, $shown, cg::greater<unsigned>())", "cg::inclusive_scan(tile, $shown)",
         "cg::tiled_partition<2>(tile).shfl($shown, 1)", "[&] { tile.sync(); return tile.shfl($shown, 0); }()",
         "cg::invoke_one_broadcast(tile, [&](unsigned e) { return e + v; }, $shown)"),
    // No schedule takes these, so they are rare.
    RULE("fenced", 3,
         "{ __shared__ cuda::barrier<cuda::thread_scope_block> v$#; __syncthreads(); if (t == 0) init(&v$@, size); "
         "__syncthreads(); s[t] = $shown; v$@.arrive_and_wait(); v += s[size - 1 - t]; __syncthreads(); "
         "if (t == 0) (&v$@)->~barrier(); }",
         "if (size % 64 == 0) { auto tile = cg::tiled_partition<64>(cg::this_thread_block()); v += $in_large_tile; "
         "v ^= $in_large_tile; }",
         "\n#if KJIT_HAS(dependent_launch)\ncudaGridDependencySynchronize();\n#endif\nv += (unsigned)__ldg(a + own);"),
    RULE("in_large_tile", 4, "tile.shfl($shown, 9 * $n)", "cg::reduce(tile, $shown, cg::plus<unsigned>())",
         "cg::exclusive_scan(tile, $shown)", "cg::tiled_partition<$lanes>(tile).meta_group_rank() + tile.any($test)"),
    RULE("exchange", 16, "s[t] = $shown; __syncthreads(); v += s[size - 1 - t]; __syncthreads();",
         "u[t] = $shown; __syncthreads(); for (int j = 0; j < 8; j++) v = v * 3 + u[t / 8 * 8 + j]; __syncthreads();",
         "{ unsigned *v$# = $board; v$@[t] = $shown; __syncthreads(); v ^= v$@[t ^ $n]; __syncthreads(); }",
         "s[t] = $shown; for (int j = size / 2; j; j /= 2) { __syncthreads(); if (t < j) s[t] += s[t + j]; } "
         "__syncthreads(); v += s[0]; __syncthreads();",
         "v += __shfl_xor_sync(~0u, $shown, $n);", "v += __ballot_sync(~0u, $test) + __syncthreads_count($test);",
         "if (t == 0) single = 1; __syncthreads(); atomicAdd(&single, $shown); __syncthreads(); v += single; "
         "__syncthreads();",
         "if (t % 16 == 0) atomicAdd((unsigned *)rows, $shown & 3);",
         "if (t < 32) { two[0][t] = $shown; __syncwarp(); v += two[0][t ^ 1]; } __syncthreads();",
         "s[t] = t; if ($of_block) s[t] += $n; __syncthreads(); v += s[t ^ 1]; __syncthreads();",
         "v += total(cg::this_thread_block(), $board, $shown);",
         "{ auto tile = cg::tiled_partition<$lanes>(cg::this_thread_block()); v += $in_tile; v ^= $in_tile; }",
         "{ auto block = cg::this_thread_block(); s[block.thread_rank()] = $shown; block.sync(); "
         "v += s[block.size() - 1 - t] + block.thread_index().y + block.group_index().x * block.dim_threads().x; "
         "block.sync(); }",
         "s[t] = $shown; for (int j = 1; j < size; j <<= 1) { __syncthreads(); unsigned e = t >= j ? s[t - j] : 0; "
         "__syncthreads(); s[t] += e; } v += s[t]; __syncthreads();",
         "if (t == 1) single = $shown & 3; __syncthreads(); "
         "while (single) { v = v * 5 + single; __syncthreads(); if (t == size - 1) single--; __syncthreads(); } "
         "__syncthreads();",
         "for (int j = $shown & 3; __syncthreads_or(j > 0 && t % 16 == 1); j--) v = v * 3 + j;",
         "for (int j = 0; j < size / 32; j++) { if (t / 32 == j) s[t % 32] = (j ? s[t % 32] * 3 : 0) + $shown; "
         "__syncthreads(); } "
         "v += s[t % 32]; __syncthreads();",
         "if (t / 32 % 2 == (blockIdx.x & 1)) v += __shfl_down_sync(~0u, $shown, 1);",
         "cg::invoke_one(cg::this_thread_block(), [&] { single = $shown; }); __syncthreads(); v += single; "
         "__syncthreads();",
         "$fenced", "if ($of_block) { $exchange } else { $exchange }", "if ($of_block) return; $exchange",
         "for (int k = 0; k < nk; k += 3) { $exchange }", "for (int k = 0; k <= blockIdx.y % 3; k++) { $exchange }"),
    RULE("cell", 5, "(z * ny + y) * nx + x", "(z * ny + y) * nx + x", "(z * nx + x) * ny + y", "(x * ny + y) * nz + z",
         "CELLS - 1 - ((z * ny + y) * nx + x)"),
    RULE("read", 9, "a[$cell]", "p[x * nk + k]", "q[y * nk + k]", "p[k * nx + x]", "q[k * ny + y]", "io[own]", "q[k]",
         "p[x * nk + nk - 1 - k]", "*(a + own)", "(x > 0 ? a[(z * ny + y) * nx + x - 1] : 0)",
         "(y + 1 < ny ? a[(z * ny + y + 1) * nx + x] : 3)", "a[(z * ny + y) * nx + clamped(x + k - 2, nx)]",
         "(own % 32 ? a[(own - 1ul) & 0xffffffff] : 5)", "a[$value % CELLS]", "(Rows<T>{p, nk}.row(x)[k])",
         "a[z * ny * nx + (y / 2) * nx + x / 4]", "a[min(max((int)(y + k) - 2, 0), ny - 1) * nx + max((int)x - $n, 0)]",
         "p[min((unsigned)$value & 7, nk - 1u)]"),
    RULE("value", 8, "(unsigned)$read", "(unsigned)$read", "(unsigned)$read", "v", "(unsigned)x",
         "(unsigned)(y * $n + k)", "${n}u", "(unsigned)(threadIdx.x + blockIdx.y)", "($value + $value)",
         "($value * $value)", "($value ^ $value)", "($test ? $value : $value)", "table[$value & 3]",
         "($value / ($value | 1))", "(k ? v % k : 9u)", "(unsigned)find(p + x * nk, nk, 100)",
         "(unsigned)(((int)x - 5) / 4 + ((int)y - 3) % 2)", "__vimin3_u32($value, $value, 99u)",
         "(unsigned)__nv_fp8_e4m3((float)$read * 0.${n}3f).__x"),
    RULE("comparison", 6, "<", ">", "<=", ">=", "==", "!="),
    RULE("test", 7, "(x $comparison $n)", "(y + $n $comparison ny)", "(x $comparison y)", "(k $comparison $n)",
         "($read > 60)", "(x + k $comparison nx - 1)", "(4 * $n $comparison x)", "($value & $n)", "($test && $test)",
         "($test || !$test)"),
    RULE("loop", 8, "for (int k = 0; k < nk; k++)", "for (int k = 0; k < nk; k++)", "for (int k = nk - 1; k >= 0; --k)",
         "for (size_t k = 0; k != nk; k += 1)", "for (int k = 1; k <= nk - 1; k += 2)",
         "for (int k = x % 3; k < nk; k += 3)", "for (int k = 0; k < (int)a[own] % nk; k++)",
         "for (int k = 0; k < nk && k <= y; k++)"),
    RULE("step", 6, "v += $value;", "f += (float)$read * 0.${n}1f;", "f = f * 0.3f + (float)$read * (float)$read;",
         "io[own] = (T)($value & 127);", "$loop f += (float)$read * (float)$read;",
         "$loop io[own] = (T)(((unsigned)io[own] + $value) & 127);", "$loop { $step $step }",
         "io[own] = (T)($value & 127); $loop io[own] = (T)(((unsigned)io[own] + $value) & 127);",
         "$loop { if ($test) break; $step }", "$loop { if ($test) continue; $step }", "if ($test) { $step }",
         "if ($test) { $step } else { $step }", "if ($test) { $step return; }",
         "{ int k = 0; while (k != nk) { $step k++; v += k; } v += k; }",
         "{ int k = 0; do { $step } while (++k < nk); v += k; }", "{ int k = nk; while (k--) { $step } v += k; }",
         "{ unsigned k = nk; while (--k > 0) { $step } v += k; }",
         "{ int k = 0; do { $step } while (k++ != nk - 1); v += k; }",
         "for (int v$# = $n - 1; v$@ > 0; v$@ /= 2) v += (unsigned)x % v$@;",
         "{ int last = 1; for (int v$# = 4; v$@ > (last = v$@, 0); v$@ /= 2) {} v += last ? 5 : 7; "
         "for (int j = last; j < 9; j += 4) v += a[0] + j; }",
         "for (unsigned v$# = 1; v$@ <= nk; v$@ <<= 1) v += (v << v$@) % (2 * v$@);",
         "switch ($value & 3) { case 0: $step case 1: { $step break; } default: v++; }",
         "{ int k = 0; do { $step } while (++k < nk && $test); }",
         "{ const T *v$# = p + x * nk, *end = v$@ + nk; while (v$@ < end) v = v * 5 + (unsigned)*v$@++; }",
         "{ Pair v$# = {$value, 1}; if ($test) v$@ = {v$@.second, v$@.first}; v += v$@.first * 3 + v$@.second; }",
         "{ Padded v$# = {1, $value}, copy = v$@; if ($test) copy.tag++, v$@ = copy; v += v$@.tag * v$@.value; }",
         "{ Packed v$# = {1, {v, $value}}; int at = x & 1; v += v$@.cells[at++]; v ^= at; }",
         "{ Total v$#; $loop v$@ += $value; v ^= v$@.all; }", "repeat(nk, [&](int k) { $step });", "bump(v, $value);",
         "for (int k = 0; k < nk; k++) { rows[own * nk + k] = (T)($value & 127); v += (unsigned)rows[own * nk + k]; }",
         "$loop { if ($test) rows[own * nk + k] = 3; rows[own * nk + k] += (T)($value & 1); }",
         "$loop if ($test) rows[own * nk + k] = (T)($value & 127);",
         "for (int k = 1; k < nk; k++) rows[own * nk + k] = (T)(((unsigned)rows[own * nk + k - 1] + $value) & 127);",
         "{ int k; for (k = 0; k < nk; k++) v += $value; for (k = nk - 1; k > 0; k--) v ^= $value; }",
         "{ unsigned v$#[2] = {$value, v}; $step v -= v$@[x & 1]; }",
         "{ unsigned v$#; if ($test) v$@ = $value; else v$@ = 2; v += v$@; }",
         "{ float v$# = (float)$read; if (v$@ > f) f = v$@, v = k; }",
         "{ float e = (float)$read; if ($test) f = f * 0.${n}7f + sqrtf(e); else f += sqrtf(e); }",
         "{ float e = (float)$read; if (nk & $n) f = fabsf(e) + f; else { $step f = fabsf(e) - f * 0.${n}3f; } }",
         "{ int v$# = 0; v += (unsigned)p[v$@]; if ($test) v$@++; v = 3 * v + (unsigned)p[v$@]; }",
         "{ v += (unsigned)io[own]; __stcg(io + own, (T)($value & 127)); v = 3 * v + (unsigned)io[own]; }",
         "{ int v$#; f = frexpf(f + (float)$read, &v$@); v += v$@; }",
         "{ bool v$#, low; v = __vibmax_u16x2(v, $value, &v$@, &low); if (v$@) { $step } v += low; }"),
    // NOLINTEND(bugprone-suspicious-missing-comma)
    {0}};

NestKernelKind nest_kernel_kind(int index) {
    static const NestKernelKind kinds[] = {OVER_A_SPACE, STREAMING, FLAT,      IN_BLOCKS,    OVER_A_SPACE,
                                           STREAMING,    STRIDED,   IN_BLOCKS, OVER_A_SPACE, FLAT_STREAMING};
    return kinds[(size_t)index % COUNT_OF(kinds)];
}

void random_nest_kernels(Buffer *source, uint64_t seed, int count) {
    static const char *const bodies[] = {[OVER_A_SPACE] = "$space",
                                         [FLAT] = "$flat",
                                         [STRIDED] = "$strided",
                                         [STREAMING] = "$streaming",
                                         [FLAT_STREAMING] = "$flat_streaming",
                                         [IN_BLOCKS] = "$in_blocks"};
    Grower grower = grower_of(source, seed, nest_rules, NULL);
    buffer_text(source, declarations);
    for (int i = 0; i < count; i++) {
        buffer_printf(source, "namespace s%d {\n", i);
        grow(&grower,
             "typedef $element T;\n"
             "__global__ void k(const T *a, const T *p, const T *q, T *io, T *out, T *rows, int nx, int ny, int nz, "
             "int nk, Job<T> job) { {\n",
             0);
        if (i % 3 == 1) grow(&grower, "$opening ", 0);
        grow(&grower, bodies[nest_kernel_kind(i)], 0);
        buffer_text(source, "\n} }\n}\n");
    }
}
