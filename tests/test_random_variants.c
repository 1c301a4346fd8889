// Random kernels must give the same bits specialised and not, on overlapping, misaligned and ragged arguments.
#include "tests/harness.h"
#include "tests/random_kernel.h"

#include <stdlib.h>

enum { KERNELS = 12, SPARE = 2048 };

// Where a, b and c lie: in which of three regions, and how many elements in.
static const struct {
    int region[3], shift[3];
    int short_by, m;
    unsigned block;
    bool binds_n;
} launches[] = {
    {{0, 1, 2}, {0, 0, 0}, 0, 32, 64, true}, {{1, 1, 2}, {0, 0, 0}, 37, 0, 48, true},
    {{0, 1, 1}, {1, 0, 0}, 5, 7, 64, false}, {{1, 1, 1}, {0, 0, 0}, 64, 40, 32, false},
    {{0, 1, 2}, {0, 3, 0}, 1, 2, 128, true},
};

typedef struct {
    kjit_kernel *kernel;
    ArrayKernelKind kind;
    kjit_type type;
    size_t threads, region;
    kjit_array *pool, *in;
} Subject;

static void launch(const Subject *subject, size_t which, kjit_specialize mode, char *found) {
    kjit_array *slices[4];
    int n = (int)subject->threads - launches[which].short_by, width = 256 - launches[which].short_by % 32;
    unsigned block = subject->kind == COMMUNICATES ? RANDOM_THREADS : launches[which].block;
    kjit_config config = kjit_grid((subject->threads - 1) / block + 1 - (which == 2 ? 7 : 0), block);
    if (subject->kind == IN_TWO_DIMENSIONS)
        config = kjit_grid3(kjit_xyz(255 / block + 1, subject->threads / 512, 1), kjit_xyz(block, 2, 1));
    OK(KJIT_LAUNCH(
        kernel_of("#include <kjit/device.h>\n__global__ void fill(char *p, size_t n, int size, bool real) {\n"
                  "    size_t i = kjit::global_index(), value = i * 2654435761u >> 11 & 127;\n"
                  "    if (real) value = size == 4 ? __float_as_uint(value) : __double_as_longlong(value);\n"
                  "    for (int j = 0; j < size && i < n; j++) p[i * size + j] = value >> 8 * j;\n}\n",
                  "fill"),
        kjit_cover(4 * subject->region), (void *)kjit_array_data(subject->pool), 4 * subject->region,
        kjit_type_size(subject->type), subject->type >= KJIT_F32));
    for (size_t i = 0; i < 4; i++)
        OK(kjit_array_slice(&slices[i], subject->pool,
                            i < 3
                                ? (size_t)launches[which].region[i] * subject->region + (size_t)launches[which].shift[i]
                                : 3 * subject->region,
                            subject->region - SPARE / 4));
    OK(kjit_kernel_specialize(subject->kernel, mode));
    OK(kjit_kernel_bind(subject->kernel, "n", launches[which].binds_n ? KJIT_BIND_ALWAYS : KJIT_BIND_NEVER));
    kjit_arg args[] = {kjit_arg_array(slices[0]), kjit_arg_array(slices[1]),       kjit_arg_array(slices[2]),
                       kjit_arg_array(slices[3]), kjit_arg_array(subject->in),     kjit_arg_int(n),
                       kjit_arg_int(width),       kjit_arg_int(launches[which].m), kjit_arg_uint(0x9e3779b9)};
    OK(kjit_kernel_prepare(subject->kernel, &config, args, COUNT_OF(args)));
    OK(kjit_launch(subject->kernel, &config, args, COUNT_OF(args)));
    OK(kjit_array_to_host(subject->pool, 3 * subject->region, found));
    for (size_t i = 0; i < 4; i++) kjit_array_free(slices[i]);
}

// Returns the kernel's explanation.
static const char *compare_variants(uint64_t seed, ArrayKernelKind kind, kjit_array *in) {
    Buffer source = {0};
    random_array_kernel(&source, seed, kind);
    Subject subject = {.kernel = kernel_of(source.data, "k"), .kind = kind, .in = in};
    subject.type = kjit_kernel_parameter(subject.kernel, 0)->type;
    size_t size = kjit_type_size(subject.type), resident = kjit_context_device(device_context())->resident_threads;
    subject.threads = kind == COMMUNICATES ? 512 : resident * 8 / size + 1024, subject.region = subject.threads + SPARE;
    OK(kjit_array_new(&subject.pool, device_context(), subject.type, 4 * subject.region));
    size_t bytes = 3 * subject.region * size;
    char *general = malloc(2 * bytes), *explanation = arena_alloc(&test_arena, 1 << 14);
    for (size_t which = 0; which < COUNT_OF(launches); which++) {
        launch(&subject, which, KJIT_SPECIALIZE_OFF, general);
        launch(&subject, which, KJIT_SPECIALIZE_EAGER, general + bytes);
        ck_assert_msg(same_bytes(general, general + bytes, bytes), "seed %d, launch %zu differs: %.1500s", (int)seed,
                      which, strstr(source.data, "unsigned s)"));
    }
    kjit_variant_counts counts = {.size = sizeof counts};
    OK(kjit_kernel_variants(&counts, subject.kernel));
    kjit_kernel_explain(subject.kernel, explanation, 1 << 14);
    LACKS(explanation, "failed");
    ck_assert_uint_eq(counts.specialized_launches, COUNT_OF(launches));
    kjit_array_free(subject.pool);
    buffer_free(&source);
    free(general);
    return explanation;
}

TEST_ROUNDS(random_kernels_give_the_same_bits_specialised, NEEDS_ANY_DEVICE, NULL, 8) {
    int counting[1024], coarsened = 0, restricted = 0;
    for (int i = 0; i < 1024; i++) counting[i] = i;
    kjit_array *in = array_of(KJIT_I32, 1024, counting);
    for (int i = 0; i < KERNELS; i++) {
        const char *explanation = compare_variants(test_seed() * KERNELS + (uint64_t)i,
                                                   i == 0       ? COMMUNICATES
                                                   : i % 4 == 1 ? IN_TWO_DIMENSIONS
                                                                : IN_ONE_DIMENSION,
                                                   in);
        coarsened += strstr(explanation, "threads in one") != NULL,
            restricted += strstr(explanation, "    restrict: ") != NULL;
    }
    ck_assert_msg(coarsened >= 2 && restricted >= 2, "only %d were coarsened and %d got restrict", coarsened,
                  restricted);
}
