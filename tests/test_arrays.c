#include "tests/harness.h"

#include <stdlib.h>

#define ARRAY(...) (&(kjit_array_options){.size = sizeof(kjit_array_options), __VA_ARGS__})
#define SHAPE(...) COUNT_OF(((int64_t[]){__VA_ARGS__})), ((int64_t[]){__VA_ARGS__})

enum { MOST_ELEMENTS = 2 * 3 * 4 * 5 };

// Each element is its own place in memory.
static kjit_array *counting(size_t rank, const int64_t *shape, bool is_fortran) {
    int values[MOST_ELEMENTS];
    for (int i = 0; i < MOST_ELEMENTS; i++) values[i] = i;
    kjit_array *array;
    OK(kjit_array_shaped(&array, device_context(), KJIT_I32, rank, shape, ARRAY(.is_fortran = is_fortran)));
    OK(kjit_array_write(array, kjit_array_count(array), values));
    return array;
}

#define HOLDS(array, ...) assert_holds(array, (int[]){__VA_ARGS__}, COUNT_OF(((int[]){__VA_ARGS__})))
static void assert_holds(kjit_array *array, const int *wanted, size_t count) {
    int found[MOST_ELEMENTS];
    ck_assert_uint_eq(kjit_array_count(array), count);
    OK(kjit_array_to_host(array, count, found));
    for (size_t i = 0; i < count; i++) ck_assert_int_eq(found[i], wanted[i]);
}

DEVICE_TEST(slices_transposes_and_reshapes_are_views) {
    kjit_array *grid = counting(SHAPE(3, 4), false), *turned, *backwards, *flat, *refused;
    OK(kjit_array_transpose(&turned, grid, NULL));
    HOLDS(turned, 0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11);
    OK(kjit_array_slice_axis(&backwards, grid, 1, 3, 2, -2));
    HOLDS(backwards, 3, 1, 7, 5, 11, 9);
    OK(kjit_array_write(backwards, 6, (int[]){-1, -2, -3, -4, -5, -6}));
    OK(kjit_array_reshape(&flat, grid, SHAPE(-1)));
    FAILS(kjit_array_reshape(&refused, turned, SHAPE(12)), KJIT_ERROR_ARGUMENT, "without a copy");
    FAILS(kjit_array_reshape(&refused, grid, SHAPE(5, -1)), KJIT_ERROR_ARGUMENT, "the array has 12");
    FAILS(kjit_array_slice_axis(&refused, grid, 1, 1, 3, -1), KJIT_ERROR_ARGUMENT, "along axis 1 the array has 4");
    FAILS(kjit_array_transpose(&refused, grid, (size_t[]){1, 1}), KJIT_ERROR_ARGUMENT, "named once");
    int by_columns[12];
    OK(kjit_array_to_host_strided(grid, by_columns + 9, (int64_t[]){4, -12}));
    SAME_BYTES(by_columns, ((int[]){-1, -3, -5, 2, 6, 10, -2, -4, -6, 0, 4, 8}), sizeof by_columns);
    by_columns[9] = 100;
    OK(kjit_array_write_strided(grid, by_columns + 9, (int64_t[]){4, -12}));
    kjit_array_free(grid), kjit_array_free(turned), kjit_array_free(backwards);
    HOLDS(flat, 100, -2, 2, -1, 4, -4, 6, -3, 8, -6, 10, -5);
    kjit_array_free(flat);
}

DEVICE_TEST(an_array_may_be_empty_or_in_fortran_order_but_not_leave_its_buffer) {
    kjit_array *empty, *columns = counting(SHAPE(2, 3), true), *refused;
    OK(kjit_array_shaped(&empty, device_context(), KJIT_C128, SHAPE(1LL << 40, 0), NULL));
    ck_assert(!kjit_array_count(empty) && !kjit_array_data(empty));
    const kjit_array_info *info = kjit_array_describe(columns);
    ck_assert(info->strides[0] == 4 && info->strides[1] == 8 && info->is_contiguous);
    FAILS(kjit_array_shaped(&refused, NULL, KJIT_I32, SHAPE(7), ARRAY(.buffer = info->buffer)), KJIT_ERROR_ARGUMENT,
          "leaves its buffer of 24 bytes");
    FAILS(kjit_array_shaped(&refused, NULL, KJIT_I32, SHAPE(3),
                            ARRAY(.buffer = info->buffer, .offset = 4, .strides = (int64_t[]){-4})),
          KJIT_ERROR_ARGUMENT, "leaves its buffer");
    FAILS(kjit_array_shaped(&refused, device_context(), KJIT_I32, SHAPE(1LL << 32, 1LL << 31), NULL),
          KJIT_ERROR_ARGUMENT, "overflows");
    kjit_array_free(empty), kjit_array_free(columns);
}

#define GATHER                                                                                                         \
    "__device__ int at(kjit::array<const int, 4> a, int i, int j, int k, int l) { return a(i, j, k, l); }\n"           \
    "__global__ void k(kjit::array<int, 4> a, int *out) { long long n = blockIdx.x * blockDim.x + threadIdx.x, i = "   \
    "n;\n"                                                                                                             \
    "if (n >= a.size()) return; int index[4]; for (int axis = 3; axis >= 0; axis--) index[axis] = i % a.shape(axis), " \
    "i /= a.shape(axis);\n"                                                                                            \
    "out[n] = at(a, index[0], index[1], index[2], index[3]); a(index[0], index[1], index[2], index[3]) += 1000; }"

static kjit_array *random_view(kjit_array *whole, unsigned *seed) {
    kjit_array *view, *next;
    size_t axes[4] = {0, 1, 2, 3};
    for (size_t i = 1; i < 4; i++) {
        size_t other = rand_r(seed) % (i + 1);
        axes[i] = axes[other], axes[other] = i;
    }
    OK(kjit_array_transpose(&view, whole, axes));
    for (size_t axis = 0; axis < 4; axis++, view = next) {
        int64_t extent = kjit_array_describe(view)->shape[axis], step = (int64_t[]){1, 1, 2, -1, -2}[rand_r(seed) % 5],
                first = rand_r(seed) % 2;
        OK(kjit_array_slice_axis(&next, view, axis, step < 0 ? extent - 1 - first : first,
                                 (extent - first + labs(step) - 1) / labs(step), step));
        kjit_array_free(view);
    }
    return view;
}

DEVICE_TEST(kernels_and_copies_agree_with_the_strides_of_random_views) {
    kjit_kernel *kernel = kernel_of(GATHER, "k");
    kjit_array *out = array_of(KJIT_I32, MOST_ELEMENTS, NULL);
    unsigned seed = (unsigned)test_seed();
    for (int round = 0; round < 100; round++) {
        kjit_array *whole = counting(SHAPE(2, 3, 4, 5), false), *view = random_view(whole, &seed);
        const kjit_array_info *info = kjit_array_describe(view);
        int wanted[MOST_ELEMENTS], found[MOST_ELEMENTS], after[MOST_ELEMENTS];
        for (int i = 0; i < MOST_ELEMENTS; i++) after[i] = i;
        for (int64_t n = 0; n < (int64_t)info->count; n++) {
            int64_t place = (int64_t)info->offset, rest = n;
            for (int axis = 3; axis >= 0; rest /= info->shape[axis--])
                place += rest % info->shape[axis] * info->strides[axis];
            wanted[n] = (int)(place / 4), after[place / 4] += 1000;
        }
        assert_holds(view, wanted, info->count);
        OK(kjit_kernel_specialize(kernel, round < 4 ? KJIT_SPECIALIZE_EAGER : KJIT_SPECIALIZE_OFF));
        OK(KJIT_LAUNCH(kernel, kjit_cover(info->count), view, out));
        OK(kjit_array_to_host(out, info->count, found));
        SAME_BYTES(found, wanted, info->count * sizeof(int));
        assert_holds(whole, after, MOST_ELEMENTS);
        kjit_array_free(whole), kjit_array_free(view);
    }
}

DEVICE_TEST(a_reversed_view_that_overlaps_another_argument_is_seen_to) {
    kjit_kernel *kernel = kernel_of("__global__ void k(kjit::array<int, 1> to, kjit::array<const int, 1> from) { int "
                                    "first = from(0); to(3) = 50; to(0) = first + from(0); }",
                                    "k");
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    kjit_array *whole = counting(SHAPE(5), false), *reversed, *part;
    OK(kjit_array_slice_axis(&reversed, whole, 0, 4, 4, -1));
    OK(kjit_array_slice(&part, whole, 1, 1));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), reversed, part));
    HOLDS(whole, 0, 50, 2, 3, 51);
    kjit_array_free(whole), kjit_array_free(reversed), kjit_array_free(part);
}

DEVICE_TEST(a_launch_checks_rank_type_constness_and_contiguity) {
    static const char source[] = "__global__ void shaped(int n, kjit::array<int, 2> a, int m) { a(0, 0) = n + m; }\n"
                                 "__global__ void reads(kjit::array<const int, 2> a, int *out) { *out = a(1, 1); }\n"
                                 "__global__ void floats(kjit::array<float, 2> a) {}\n"
                                 "__global__ void plain(int *a) {}";
    kjit_kernel *shaped = kernel_of(source, "shaped"), *plain = kernel_of(source, "plain");
    kjit_array *grid = counting(SHAPE(2, 3), false), *row = array_of(KJIT_I32, 1, NULL), *turned, *frozen;
    kjit_config one = kjit_grid(1, 1);
    OK(kjit_array_transpose(&turned, grid, NULL));
    OK(kjit_array_shaped(&frozen, NULL, KJIT_I32, SHAPE(2, 3),
                         ARRAY(.buffer = kjit_array_describe(grid)->buffer, .is_read_only = true)));
    ck_assert(kjit_kernel_describe(shaped)->parameter_count == 3 && kjit_kernel_parameter(shaped, 1)->rank == 2);
    ck_assert_str_eq(kjit_kernel_parameter(shaped, 2)->name, "m");
    FAILS(KJIT_LAUNCH(shaped, one, 1, row, 2), KJIT_ERROR_ARGUMENT, "an array of rank 1");
    FAILS(KJIT_LAUNCH(shaped, one, 1, frozen, 2), KJIT_ERROR_ARGUMENT, "a read-only array");
    FAILS(KJIT_LAUNCH(shaped, one, 1, grid, 0.5), KJIT_ERROR_ARGUMENT, "parameter 3, 'm'");
    FAILS(KJIT_LAUNCH(shaped, one, 1, grid), KJIT_ERROR_ARGUMENT, "takes 3 arguments");
    FAILS(KJIT_LAUNCH(shaped, one, 1, NULL, 2), KJIT_ERROR_ARGUMENT, "parameter 2, 'a'");
    FAILS(KJIT_LAUNCH(kernel_of(source, "floats"), one, grid), KJIT_ERROR_ARGUMENT, "of int");
    FAILS(KJIT_LAUNCH(plain, one, turned), KJIT_ERROR_ARGUMENT, "not contiguous");
    FAILS(KJIT_LAUNCH(plain, one, frozen), KJIT_ERROR_ARGUMENT, "read-only");
    FAILS(kjit_array_write(frozen, 1, &(int){0}), KJIT_ERROR_ARGUMENT, "read-only");
    OK(KJIT_LAUNCH(kernel_of(source, "reads"), one, frozen, row));
    HOLDS(row, 4);
    kjit_array_free(grid), kjit_array_free(turned), kjit_array_free(frozen);
    ck_assert(!compile_text("__global__ void k(kjit::array<int, 2> a) { a(0) = 1; }", KJIT_EMIT_PTX, NULL));
    HAS(kjit_error_message(), "one index for each of its axes");
}

DEVICE_TEST(a_checked_launch_checks_each_index) {
    kjit_kernel *kernel = checked_kernel_of(
        "__global__ void k(kjit::array<int, 2> a, int i, int j) {\n a(i++, j) = 9; a(0, 0) = i; }", "k");
    kjit_array *grid = counting(SHAPE(2, 3), false);
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), grid, 1, 2));
    HOLDS(grid, 2, 1, 2, 3, 4, 9);
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), grid, 0, 3), KJIT_ERROR_CHECK, "axis 1 of the array 'a'");
    HAS(kjit_error_message(), ":2");
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), grid, 1, -1), KJIT_ERROR_CHECK, "axis 1 of the array 'a'");
    kjit_array_free(grid);
}

// The buffer is left undefined, so that the CPU device touches only a few of its pages.
DEVICE_TEST(indexing_is_right_past_four_billion_elements) {
    enum { ROWS = 65537, COLUMNS = 65539 };
    kjit_kernel *kernel = kernel_of("__global__ void k(kjit::array<char, 2> a, int i, int j, char mark, long long "
                                    "*size) { a(i, j) = mark; *size = a.size(); }",
                                    "k");
    kjit_buffer *buffer;
    kjit_array *huge, *size = array_of(KJIT_I64, 1, NULL);
    int64_t count = (int64_t)ROWS * COLUMNS, found_count;
    OK(kjit_buffer_new(&buffer, device_context(), (size_t)count, NULL));
    OK(kjit_array_shaped(&huge, NULL, KJIT_I8, SHAPE(ROWS, COLUMNS), ARRAY(.buffer = buffer)));
    for (int mark = 1; mark <= 2; mark++) {
        char found;
        OK(kjit_kernel_specialize(kernel, mark == 1 ? KJIT_SPECIALIZE_OFF : KJIT_SPECIALIZE_EAGER));
        OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), huge, ROWS - 1, COLUMNS - 2, mark, size));
        OK(kjit_buffer_read(buffer, (size_t)count - 2, 1, &found));
        OK(kjit_array_to_host(size, 1, &found_count));
        ck_assert(found == mark && found_count == count);
    }
    kjit_array_free(huge), kjit_buffer_free(buffer);
}

DEVICE_TEST(complex_elements_are_pairs_of_floats) {
    kjit_array *z = array_of(KJIT_C64, 2, (float[]){1, 2, 3, 4});
    OK(KJIT_LAUNCH(kernel_of("__global__ void k(kjit::array<float2, 1> z) { z(threadIdx.x).y *= -1; }", "k"),
                   kjit_grid(1, 2), z));
    float found[4];
    OK(kjit_array_to_host(z, 2, found));
    SAME_BYTES(found, ((float[]){1, -2, 3, -4}), sizeof found);
}

CPU_TEST(the_command_line_gives_an_array_its_shape) {
    const char *source = write_text("t.kj", "__global__ void k(kjit::array<const float, 2> a, kjit::array<float, 2> b) "
                                            "{ b(threadIdx.x, blockIdx.x) = a(blockIdx.x, threadIdx.x); }");
    SUCCEEDS(shell("kjit run %s k --device cpu --grid 2 --block 3 a=arange:2x3 b=fill:3x2:0 --save b=%s/b.npy", source,
                   scratch_dir));
    HAS(read_text(TEXT("%s/b.npy", scratch_dir)) + 10, "'shape': (3, 2)");
    ck_assert_str_eq(SUCCEEDS(shell("kjit run %s k --device cpu --grid 3 --block 1 a=%s/b.npy b=fill:1x3:9 --print b",
                                    source, scratch_dir)),
                     "0 1 2\n");
    HAS(shell("kjit run %s k --device cpu --grid 1 --block 1 a=arange:6 b=fill:3x2:0", source).err,
        "an array of rank 1");
}
