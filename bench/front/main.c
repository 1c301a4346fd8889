// What kjit itself adds to a cache miss, and how that grows with a module's template instances and with a linked
// library, and what the native path costs. It needs no GPU.
#include "bench/peer.h"

#include <stdio.h>
#include <stdlib.h>

enum { TURNS = 41 };

static Arena arena;

// A comment makes each source new to the cache. The first turn, which starts the helper, is not the median.
static kjit_compile_info time_misses(kjit_context *context, const char *text, kjit_emit emit, int turns) {
    static int serial;
    double own[TURNS], total[TURNS];
    for (int turn = 0; turn < turns; turn++) {
        kjit_output *output;
        const char *source = arena_printf(&arena, "%s\n// %d\n", text, serial++);
        const kjit_compile_options options = {.size = sizeof options, .arch = "sm_90"};
        must(kjit_compile_source(&output, context, source, emit, &options));
        total[turn] = kjit_output_info(output)->total_ms;
        own[turn] = total[turn] - kjit_output_info(output)->nvrtc_ms;
        kjit_output_free(output);
    }
    double whole = median(total, turns);
    return (kjit_compile_info){.total_ms = whole, .nvrtc_ms = whole - median(own, turns)};
}

static void show_share(kjit_context *context, const char *name, const char *path, const char *prefix) {
    const char *text = arena_printf(&arena, "%s%s", prefix, read_text(&arena, path));
    kjit_compile_info ms = time_misses(context, text, KJIT_EMIT_CUBIN, TURNS);
    printf("%-28s %6.1f %10.1f\n", name, ms.total_ms, ms.total_ms - ms.nvrtc_ms);
}

static kjit_compile_info time_instances(kjit_context *context, int count) {
    const char *text = "template <int N> __global__ void k(int *y) { y[threadIdx.x] = N; }\n";
    for (int i = 0; i < count; i++) text = arena_printf(&arena, "%stemplate __global__ void k<%d>(int *);\n", text, i);
    kjit_compile_info ms = time_misses(context, text, KJIT_EMIT_PTX, 7);
    printf("%3d template instances, to PTX %4.0f %10.1f\n", count, ms.total_ms, ms.total_ms - ms.nvrtc_ms);
    return ms;
}

// Each function has ten lines.
static const char *library_text(int functions) {
    Buffer text = {0};
    buffer_text(&text, "struct Row { long long key; float price, tax; int flags; };\n");
    for (int i = 0; i < functions; i++)
        buffer_printf(&text,
                      "__device__ float op%d(const Row *rows, int n, float limit) {\n"
                      "    float sum = 0, largest = -1;\n"
                      "    for (int i = threadIdx.x; i < n; i += blockDim.x) {\n"
                      "        unsigned hash = (unsigned)(rows[i].key * 2654435761u + %d) >> 7;\n"
                      "        if ((rows[i].flags & (hash %% 13)) == 0 || rows[i].price > limit) continue;\n"
                      "        sum += rows[i].price * (1 + rows[i].tax) - sqrtf(fabsf(limit));\n"
                      "        largest = fmaxf(largest, rows[i].price / (hash + 1));\n"
                      "    }\n"
                      "    return sum > 0 ? sum / n : largest;\n"
                      "}\n",
                      i, i);
    return buffer_keep(&text, &arena).data;
}

static double own_share(kjit_context *context, const char *source, const char *library) {
    const kjit_source linked = {"library.cu", library};
    const kjit_compile_options options = {
        .size = sizeof options, .arch = "sm_90", .sources = &linked, .source_count = library != NULL};
    kjit_output *output;
    must(kjit_compile_source(&output, context, source, KJIT_EMIT_CUBIN, &options));
    double ms = kjit_output_info(output)->total_ms - kjit_output_info(output)->nvrtc_ms;
    kjit_output_free(output);
    return ms;
}

// The three ways take turns, so that a busy machine slows them alike. Each query is new, and NVRTC gets the same code.
static void show_linking(kjit_context *context) {
    static const char *const names[] = {"with only the 30 lines it uses", "linked with 2,000 lines",
                                        "with 2,000 lines pasted in"};
    const char *library = library_text(200);
    const char *prefixes[] = {library_text(3), "struct Row;\n", library};
    double own[COUNT_OF(names)][TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        const char *query =
            arena_printf(&arena,
                         "typedef float Op(const Row *, int, float);\n"
                         "__device__ Op op0, op1, op2;\n"
                         "__global__ void query(const Row *rows, int n, float *out) {\n"
                         "    out[threadIdx.x] = op0(rows, n, %d) + op1(rows, n, 2) * op2(rows, n, 3);\n"
                         "}\n",
                         turn);
        for (size_t way = 0; way < COUNT_OF(names); way++)
            own[way][turn] =
                own_share(context, arena_printf(&arena, "%s%s", prefixes[way], query), way == 1 ? library : NULL);
    }
    puts("\nA query's own share, in ms       median  least");
    for (size_t way = 0; way < COUNT_OF(names); way++) {
        double least = own[way][0];
        for (int turn = 1; turn < TURNS; turn++) least = own[way][turn] < least ? own[way][turn] : least;
        printf("%-32s %6.1f %6.1f\n", names[way], median(own[way], TURNS), least);
    }
}

// Loads a source that is new to the cache if `is_new`, and returns how it went.
static kjit_compile_info load_native(kjit_context *context, const char *text, bool is_new, bool no_cache) {
    static int serial;
    kjit_module *module;
    const kjit_compile_options options = {.size = sizeof options, .native = true, .no_cache = no_cache};
    must(
        kjit_module_from_source(&module, context, arena_printf(&arena, "%s// %d\n", text, serial += is_new), &options));
    kjit_compile_info info = *kjit_module_info(module);
    kjit_module_free(module);
    return info;
}

// With no cache NVRTC has no precompiled header, so its time there is that of NVRTC alone.
static void show_native(kjit_context *context, const char *name, const char *path) {
    enum { MISSES = 5 };
    const char *text = read_text(&arena, path);
    double alone[MISSES], first[MISSES], later[MISSES], hits[TURNS];
    kjit_cache_report report = {.size = sizeof report};
    for (int turn = 0; turn < MISSES; turn++) {
        must(kjit_cache_inspect(&report, context, KJIT_CACHE_CLEAR));
        alone[turn] = load_native(context, text, true, true).nvrtc_ms;
        first[turn] = load_native(context, text, true, false).total_ms;
        later[turn] = load_native(context, text, true, false).total_ms;
    }
    for (int turn = 0; turn < TURNS; turn++) hits[turn] = load_native(context, text, false, false).total_ms;
    printf("%-22s %11.1f %11.1f %11.1f %6.2f\n", name, median(alone, MISSES), median(first, MISSES),
           median(later, MISSES), median(hits, TURNS));
}

int main(void) {
    static const char pasting[] = "#define JOIN(a, b) a##b\nenum { JOIN(un, used) };\n";
    char cache[] = "/tmp/kjit-bench-XXXXXX";
    kjit_context *context;
    const kjit_options options = {.size = sizeof options, .device = "none", .cache_dir = mkdtemp(cache)};
    must(kjit_open(&context, &options));
    puts("The front end, in ms           miss  own share");
    show_share(context, "saxpy", "samples/saxpy.kj", "");
    show_share(context, "saxpy, with a ##", "samples/saxpy.kj", pasting);
    show_share(context, "smallest tile reduce", "bench/smallest_reduce.cu", "");
    show_share(context, "tiles", "tests/cases/tiles.cu", "");
    show_share(context, "tiles, with a ##", "tests/cases/tiles.cu", pasting);
    kjit_compile_info few = time_instances(context, 30), many = time_instances(context, 300);
    printf("300 instances over 30 %12.1fx %9.1fx\n", many.total_ms / few.total_ms,
           (many.total_ms - many.nvrtc_ms) / (few.total_ms - few.nvrtc_ms));
    show_linking(context);
    kjit_close(context);
    must(kjit_open(&context, &(kjit_options){.size = sizeof options, .device = "dry", .cache_dir = cache}));
    puts("\nThe native path, in ms NVRTC alone  first miss  later miss    hit");
    show_native(context, "virtual calls and new", "tests/native/virtual_new.cu");
    show_native(context, "cuRAND", "tests/native/curand.cu");
    show_native(context, "CUB", "tests/native/cub_block.cu");
    kjit_close(context);
    return !capture(&arena, arena_printf(&arena, "rm -r %s", cache));
}
