// Random kernels must give the same bits specialised and not, on overlapping, misaligned, ragged and null arguments.
#include "tests/harness.h"
#include "tests/random/kernels.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { KERNELS = 25, SPARE = 2048, INPUTS = 1024, FEW_THREADS = 2048 };

// The memory is one pool. It has regions for a, b, c, optional and t, and then the records.
enum { POINTERS = 5, REGIONS = 5 };

static const char utilities[] =
    "#include <kjit/device.h>\n"
    "__global__ void fill(char *p, size_t elements, size_t bytes, int size, bool is_real) {\n"
    "    size_t i = kjit::global_index(), value = i * 2654435761u >> 11 & 127, rest = i + elements * size;\n"
    "    if (rest < bytes) p[rest] = value & 63;\n"
    "    if (is_real) value = size == 4 ? __float_as_uint(value) : __double_as_longlong(value);\n"
    "    for (int j = 0; j < size && i < elements; j++) p[i * size + j] = value >> 8 * j;\n"
    "}\n"
    "__global__ void compare(const long long *a, const long long *b, size_t words, unsigned long long *first) {\n"
    "    size_t i = kjit::global_index();\n"
    "    if (i < words && a[i] != b[i]) atomicMin(first, 8 * i);\n"
    "}\n";

typedef struct {
    int region[POINTERS], shift[POINTERS]; // a region of -1 is null
    int short_by, m;
    unsigned block;
    bool binds_n, has_limit, is_small;
} Shape;

static const Shape shapes[] = {
    {{0, 1, 2, 3, 4}, {0}, 0, 32, 64, true, false, false},     {{1, 1, 2, -1, 4}, {0}, 37, 0, 48, true, true, false},
    {{0, 1, 1, 3, 4}, {1}, 5, 7, 64, false, false, false},     {{1, 1, 1, 1, 4}, {0}, 64, 40, 32, false, true, false},
    {{0, 1, 2, -1, 4}, {0, 3}, 1, 2, 128, true, false, false}, {{0, 1, 2, 3, 4}, {0}, 3, 5, 64, true, true, true},
    {{0, 1, 2, -1, 4}, {0}, 0, 2, 128, false, false, true},
};

typedef struct {
    kjit_kernel *fill, *compare;
    kjit_array *in, *first_difference, *pools[2];
    int kernels, coarsened, restricted, crashes;
} Bench;

typedef struct {
    kjit_kernel *kernel;
    ArrayKernelKind kind;
    kjit_type type;
    const Shape *shape;
    size_t threads;
} Subject;

static size_t threads_to_fill(size_t element_size) {
    return kjit_context_device(device_context())->resident_threads * 8 / element_size + 1024;
}

static size_t pool_bytes(size_t threads, size_t element_size) {
    return (threads + SPARE) * (REGIONS * element_size + RECORD_BYTES);
}

static kjit_config config_of(const Subject *subject) {
    unsigned block = subject->kind == COMMUNICATES ? RANDOM_THREADS : subject->shape->block;
    if (subject->kind == IN_TWO_DIMENSIONS)
        return kjit_grid3(kjit_xyz(255 / block + 1, subject->threads / 512, 1), kjit_xyz(block, 2, 1));
    // One shape leaves some elements to a grid-stride loop.
    return kjit_grid((subject->threads - 1) / block + 1 - (subject->shape->m == 7 ? 7 : 0), block);
}

static void launch(const Bench *bench, const Subject *subject, kjit_specialize mode, char *pool) {
    const Shape *shape = subject->shape;
    size_t size = kjit_type_size(subject->type), region = subject->threads + SPARE;
    OK(KJIT_LAUNCH(bench->fill, kjit_cover(region * RECORD_BYTES), pool, REGIONS * region,
                   pool_bytes(subject->threads, size), size, subject->type >= KJIT_F32));
    kjit_arg pointers[POINTERS];
    for (size_t i = 0; i < POINTERS; i++) {
        size_t start = (size_t)shape->region[i] * region + (size_t)shape->shift[i];
        pointers[i] =
            shape->region[i] < 0 ? kjit_arg_int(0) : kjit_arg_span(pool + start * size, (region - SPARE / 4) * size);
    }
    const int *last_input = (const int *)kjit_array_data(bench->in) + INPUTS - 1;
    kjit_arg args[] = {pointers[0],
                       pointers[1],
                       pointers[2],
                       pointers[3],
                       pointers[4],
                       kjit_arg_span(pool + REGIONS * region * size, region * RECORD_BYTES),
                       kjit_arg_array(bench->in),
                       shape->has_limit ? kjit_arg_span(last_input, sizeof(int)) : kjit_arg_int(0),
                       kjit_arg_int((int)subject->threads - shape->short_by),
                       kjit_arg_int(256 - shape->short_by % 32),
                       kjit_arg_int(shape->m),
                       kjit_arg_uint(0x9e3779b9)};
    kjit_config config = config_of(subject);
    OK(kjit_kernel_specialize(subject->kernel, mode));
    OK(kjit_kernel_bind(subject->kernel, "n", shape->binds_n ? KJIT_BIND_ALWAYS : KJIT_BIND_NEVER));
    OK(kjit_kernel_bind(subject->kernel, "m", KJIT_BIND_ALWAYS));
    OK(kjit_launch(subject->kernel, &config, args, COUNT_OF(args)));
}

// Returns the first byte at which the general kernel and the variant differ, or UINT64_MAX.
static uint64_t run_both(const Bench *bench, const Subject *subject) {
    void *general = kjit_array_data(bench->pools[0]), *variant = kjit_array_data(bench->pools[1]);
    size_t words = pool_bytes(subject->threads, kjit_type_size(subject->type)) / 8;
    uint64_t first;
    launch(bench, subject, KJIT_SPECIALIZE_OFF, general);
    launch(bench, subject, KJIT_SPECIALIZE_EAGER, variant);
    OK(KJIT_LAUNCH(bench->compare, kjit_cover(words), general, variant, words, bench->first_difference));
    OK(kjit_array_to_host(bench->first_difference, 1, &first));
    return first;
}

static void compare_kernel(Bench *bench, kjit_module *module, const char *source, uint64_t seed, int index) {
    Subject subject = {.kind = array_kernel_kind(index)};
    const char *text = strstr(strstr(source, TEXT("namespace s%d ", index)), "unsigned s)");
    OK(kjit_kernel_find(&subject.kernel, module, TEXT("s%d::k", index)));
    subject.type = kjit_kernel_parameter(subject.kernel, 0)->type;
    // One kernel of each module goes from shape to shape, and must get the right variant for each.
    size_t launches = index == 2 ? COUNT_OF(shapes) : 1;
    for (size_t i = 0; i < launches; i++) {
        size_t which = (seed + (size_t)index + i) % COUNT_OF(shapes);
        subject.shape = &shapes[which];
        bool is_small = subject.kind == COMMUNICATES || subject.shape->is_small;
        subject.threads = is_small ? FEW_THREADS : threads_to_fill(kjit_type_size(subject.type));
        uint64_t first = run_both(bench, &subject);
        ck_assert_msg(first == UINT64_MAX, "seed %" PRIu64 ", s%d::k, shape %zu differs at byte %" PRIu64 ": %.1500s",
                      seed, index, which, first, text);
    }
    static char explanation[1 << 14];
    kjit_variant_counts counts = {.size = sizeof counts};
    OK(kjit_kernel_variants(&counts, subject.kernel));
    kjit_kernel_explain(subject.kernel, explanation, sizeof explanation);
    // NVRTC crashes on a few valid kernels, and that variant is then dropped.
    bool has_crashed = strstr(explanation, "NVRTC crashed");
    bench->crashes += has_crashed;
    if (!has_crashed) LACKS(explanation, "failed");
    if (!has_crashed && !strstr(explanation, "make a divisor zero"))
        ck_assert_uint_eq(counts.specialized_launches, launches);
    bench->kernels++;
    bench->coarsened += strstr(explanation, "threads in one") || strstr(explanation, "remapped: ");
    bench->restricted += strstr(explanation, "    restrict: ") != NULL;
    kjit_kernel_free(subject.kernel);
}

static Bench set_up(void) {
    Bench bench = {kernel_of(utilities, "fill"), kernel_of(utilities, "compare"), .kernels = 0};
    OK(kjit_kernel_specialize(bench.fill, KJIT_SPECIALIZE_OFF));
    OK(kjit_kernel_specialize(bench.compare, KJIT_SPECIALIZE_OFF));
    int counting[INPUTS];
    for (int i = 0; i < INPUTS; i++) counting[i] = i;
    bench.in = array_of(KJIT_I32, INPUTS, counting);
    bench.first_difference = array_of(KJIT_U64, 1, &(uint64_t){UINT64_MAX});
    size_t most = pool_bytes(threads_to_fill(1), sizeof(double));
    for (size_t i = 0; i < COUNT_OF(bench.pools); i++) bench.pools[i] = array_of(KJIT_U8, most, NULL);
    return bench;
}

TEST_ROUNDS(random_kernels_give_the_same_bits_specialised, NEEDS_ANY_DEVICE, NULL, 8) {
    const char *asked = getenv("KJIT_TEST_MODULES");
    uint64_t modules = asked ? strtoull(asked, NULL, 10) : 2;
    Bench bench = set_up();
    for (uint64_t i = 0; i < modules; i++) {
        uint64_t seed = 1000 * test_seed() + i;
        Buffer source = {0};
        kjit_module *module;
        random_array_kernels(&source, seed, KERNELS);
        bool is_linked = i % 2;
        kjit_source library = {.name = "library.cu", .text = random_array_library};
        if (!is_linked) buffer_text(&source, library.text);
        OK(kjit_module_from_source(&module, device_context(), source.data,
                                   OPTIONS(.sources = &library, .source_count = is_linked)));
        for (int index = 0; index < KERNELS; index++) compare_kernel(&bench, module, source.data, seed, index);
        kjit_module_free(module);
        buffer_free(&source);
    }
    ck_assert_msg(bench.coarsened >= 2 && bench.restricted >= 2, "only %d were coarsened and %d got restrict",
                  bench.coarsened, bench.restricted);
    ck_assert_int_le(bench.crashes, 1 + bench.kernels / 200);
    if (!asked) return;
    printf("%d kernels agreed: %d coarsened, %d with restrict, %d that NVRTC crashed on\n", bench.kernels,
           bench.coarsened, bench.restricted, bench.crashes);
    fflush(stdout);
}
