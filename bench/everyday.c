// The kernels of everyday.cu and kindred.cu beside nvcc, in each mode. A kernel's comment is its launch.
#include "bench/duel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AVERAGED = 20 }; // the rest are controls

static kjit_dim size_after(const char *line, const char *flag) {
    uint64_t sizes[] = {0, 1, 1};
    char *at = strstr(line, flag);
    if (at) at += strlen(flag);
    for (int axis = 0; at && axis < 3 && (!axis || *at == ','); axis++) sizes[axis] = strtoull(at + 1, &at, 10);
    return kjit_xyz(sizes[0], sizes[1], sizes[2]);
}

// Such as `random:2048x2048`, or `0.5`.
static Operand operand_of(const char *text) {
    if (!starts_with(text, "random:") && !starts_with(text, "fill:")) return (Operand){.value = strtod(text, NULL)};
    char *at = strchr(text, ':');
    size_t count = strtoull(at + 1, &at, 10);
    while (*at == 'x') count *= strtoull(at + 1, &at, 10);
    return (Operand){.count = count};
}

static Duel duel_at(Bench *bench, const char *comment, size_t *shared_bytes) {
    const char *line = arena_copy(&bench->arena, comment, strcspn(comment, "\n"));
    const char *name = strstr(comment, "void ") + strlen("void ");
    Duel duel = {.name = arena_copy(&bench->arena, name, strcspn(name, "(")),
                 .grid = size_after(line, "--grid"),
                 .block = size_after(line, "--block")};
    *shared_bytes = size_after(line, "--shared").x;
    Operand *operand = duel.operands;
    for (const char *at = line; (at = strchr(at, '=')); at++) *operand++ = operand_of(at + 1);
    // nvcc fuses more, and a last bit can change a choice or a sum that cancels.
    duel.tolerated_differences = (unsigned)(duel.operands[0].count / 100000);
    return duel;
}

int peer_product(const void *a, const void *b, void *c, int rows, int columns, int depth, bool is_transposed);

// The kernels that cuBLAS could stand in for, with other bits.
typedef struct {
    const char *name;
    int rows, columns, depth;
    bool is_transposed;
    kjit_array *arrays[3];
} Product;

static void run_cublas(void *data, int which) {
    const Product *p = data;
    (void)which;
    if (peer_product(kjit_array_data(p->arrays[0]), kjit_array_data(p->arrays[1]), kjit_array_data(p->arrays[2]),
                     p->rows, p->columns, p->depth, p->is_transposed))
        give_up("cuBLAS failed");
}

static void compare_with_cublas(Bench *bench, const char *name, double ms) {
    Product products[] = {{"product", 2048, 2048, 2048, false, {0}}, {"linear", 3000, 2300, 768, true, {0}}};
    for (Product *p = products; p < products + COUNT_OF(products); p++) {
        if (strcmp(p->name, name) != 0) continue;
        const int counts[] = {p->rows * p->depth, p->columns * p->depth, p->rows * p->columns};
        double peer;
        for (size_t i = 0; i < COUNT_OF(counts); i++) p->arrays[i] = random_array(bench, KJIT_F32, (size_t)counts[i]);
        time_rivals(bench, run_cublas, p, 1, &peer);
        for (size_t i = 0; i < COUNT_OF(counts); i++) kjit_array_free(p->arrays[i]);
        printf("    %.2fx of cuBLAS's SGEMM, which takes %.4f ms\n", peer / ms, peer);
    }
}

static void run_untimed(Bench *bench, const char *text) {
    for (const char *at = text; (at = strstr(at, "// --grid")); at++) {
        size_t shared_bytes;
        Duel duel = duel_at(bench, at, &shared_bytes);
        duel_each_variant(bench, &duel, shared_bytes, text);
    }
}

static void run_file(Bench *bench, const char *path) {
    const char *text = read_text(&bench->arena, path);
    if (bench->is_untimed) return run_untimed(bench, text);
    const char *source = arena_printf(&bench->arena, "extern \"C\" {\n%s}\n", text);
    CUmodule peer = nvcc_module(bench, source);
    double logs[MODES] = {0};
    double copied = copied_bytes_per_ms(bench);
    const char *shares = "";
    int row = 0;
    duel_modes_heading(path);
    for (const char *at = text; (at = strstr(at, "// --grid")); at++, row++) {
        size_t shared_bytes;
        Duel duel = duel_at(bench, at, &shared_bytes);
        Verdict verdict = duel_modes(bench, &duel, shared_bytes, source, peer);
        for (int i = 0; i < MODES && row < AVERAGED; i++) logs[i] += log(verdict.ms[MODES] / verdict.ms[i]) / AVERAGED;
        compare_with_cublas(bench, duel.name, verdict.ms[AUTO]);
        double share = verdict.bytes / verdict.ms[AUTO] / copied;
        shares = arena_printf(&bench->arena, "%s %s %.0f%%", shares, duel.name, 100 * share);
    }
    printf("geometric mean of the first %-7d | %10.3fx %8.3fx %8.3fx\n", AVERAGED, exp(logs[AUTO]), exp(logs[EAGER]),
           exp(logs[OFF]));
    printf("A copy moves %.0f GB/s. Of that, with each array counted once:%s\n", copied / 1e6, shares);
}

void bench_everyday(Bench *bench) { run_file(bench, "bench/everyday.cu"); }
void bench_kindred(Bench *bench) { run_file(bench, "bench/kindred.cu"); }
