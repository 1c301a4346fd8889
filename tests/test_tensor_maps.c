// Tensor maps that the host makes, and the copies that kernels make with them.
#include "tests/harness.h"

#include <stdlib.h>

#define MAP_OPTIONS(...) (&(kjit_tensor_map_options){.size = sizeof(kjit_tensor_map_options), __VA_ARGS__})

enum { MOST_AXES = 5, TILE_BYTES = 4096 };

// It loads a tile, shows its bytes, adds one to each, and stores it through the second map.
static const char mover[] =
    "#include <cuda/barrier>\n"
    "#include <cuda.h>\n"
    "namespace ptx = cuda::ptx;\n"
    "struct Corner { int at[5]; };\n"
    "__global__ void k(const __grid_constant__ CUtensorMap from, const __grid_constant__ CUtensorMap to,\n"
    "                  Corner corner, int bytes, bool stores, unsigned char *shown) {\n"
    "    __shared__ alignas(1024) unsigned char tile[4096];\n"
    "    __shared__ uint64_t barrier;\n"
    "    int at[RANK];\n"
    "    for (int i = 0; i < RANK; i++) at[i] = corner.at[RANK - 1 - i];\n"
    "    if (threadIdx.x == 0) {\n"
    "        ptx::mbarrier_init(&barrier, 1);\n"
    "        ptx::fence_proxy_async();\n"
    "        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &barrier, bytes);\n"
    "        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &from, at, &barrier);\n"
    "    }\n"
    "    __syncthreads();\n"
    "    while (!ptx::mbarrier_try_wait_parity(&barrier, 0)) {}\n"
    "    for (int i = threadIdx.x; i < bytes; i += blockDim.x) shown[i] = tile[i]++;\n"
    "    ptx::fence_proxy_async(ptx::space_shared);\n"
    "    __syncthreads();\n"
    "    if (threadIdx.x || !stores) return;\n"
    "    ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &to, at, tile);\n"
    "    ptx::cp_async_bulk_commit_group();\n"
    "    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());\n"
    "}\n";

typedef struct {
    int at[MOST_AXES];
} Corner;

// The array is `padding` elements narrower than the rows of `shape`.
typedef struct {
    kjit_type type;
    size_t rank;
    int64_t shape[MOST_AXES], padding, tile[MOST_AXES];
    Corner corner;
    size_t swizzle_bytes;
} Copy;

static const Copy copies[] = {
    {KJIT_U8, 1, {128}, 28, {64}, {{48}}, 0},
    {KJIT_F32, 2, {20, 24}, 0, {8, 16}, {{3, 4}}, 0},
    {KJIT_F32, 2, {20, 24}, 3, {8, 16}, {{15, 12}}, 0},
    {KJIT_F32, 2, {20, 24}, 0, {8, 16}, {{-2, -4}}, 0},
    {KJIT_F32, 2, {20, 24}, 0, {8, 16}, {{40, 0}}, 0},
    {KJIT_F16, 2, {40, 128}, 0, {32, 64}, {{16, 32}}, 128},
    {KJIT_BF16, 2, {40, 128}, 0, {32, 32}, {{1, 8}}, 64},
    {KJIT_I64, 3, {3, 9, 8}, 0, {2, 8, 4}, {{1, 2, 2}}, 32},
    {KJIT_I32, 4, {3, 1, 5, 8}, 0, {2, 1, 3, 4}, {{2, 0, 1, 4}}, 0},
    {KJIT_I16, 5, {2, 3, 2, 4, 16}, 0, {2, 2, 1, 3, 8}, {{0, 1, 1, 2, 8}}, 0},
};

static kjit_array *shaped(kjit_type type, size_t rank, const int64_t *shape) {
    kjit_array *array;
    OK(kjit_array_shaped(&array, device_context(), type, rank, shape, NULL));
    return freed_at_end(array);
}

static kjit_tensor_map map_of(const Copy *copy, kjit_array *whole) {
    kjit_array *array;
    kjit_tensor_map map;
    OK(kjit_array_slice_axis(&array, whole, copy->rank - 1, 0, copy->shape[copy->rank - 1] - copy->padding, 1));
    OK(kjit_array_tensor_map(
        &map, array, copy->rank, copy->tile,
        MAP_OPTIONS(.swizzle_bytes = copy->swizzle_bytes, .l2_promotion_bytes = 2 * copy->swizzle_bytes)));
    kjit_array_free(array);
    return map;
}

// The element of the array that an element of the tile stands for, or -1 if that is outside it or in the `padding`.
static int64_t source_of(const Copy *copy, int64_t element, int64_t padding) {
    int64_t source = 0, stride = 1;
    for (size_t axis = copy->rank; axis--; element /= copy->tile[axis], stride *= copy->shape[axis]) {
        int64_t index = copy->corner.at[axis] + element % copy->tile[axis];
        if (index < 0 || index >= copy->shape[axis] - (axis + 1 == copy->rank ? padding : 0)) return -1;
        source += index * stride;
    }
    return source;
}

static void check_copy(const Copy *copy, const kjit_compile_options *options) {
    kjit_array *from = shaped(copy->type, copy->rank, copy->shape), *to = shaped(copy->type, copy->rank, copy->shape);
    kjit_array *shown = array_of(KJIT_U8, TILE_BYTES, NULL);
    size_t size = kjit_type_size(copy->type), count = kjit_array_count(from), bytes = size;
    unsigned char *data = arena_alloc(&test_arena, count * size), tile[TILE_BYTES];
    unsigned char *stored = arena_alloc(&test_arena, count * size),
                  *expected = ARENA_ARRAY(&test_arena, unsigned char, count *size);
    bool stores = copy->corner.at[0] >= 0;
    for (size_t axis = 0; axis < copy->rank; axis++) bytes *= (size_t)copy->tile[axis];
    for (size_t i = 0; i < count * size; i++) data[i] = (unsigned char)(1 + i % 251);
    OK(kjit_array_write(from, count, data));

    kjit_module *module;
    kjit_kernel *kernel;
    OK(kjit_module_from_source(&module, device_context(), TEXT("#define RANK %zu\n%s", copy->rank, mover), options));
    OK(kjit_kernel_find(&kernel, module, "k"));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 64), map_of(copy, from), map_of(copy, to), copy->corner, bytes, stores, shown));
    OK(kjit_array_to_host(shown, TILE_BYTES, tile));
    OK(kjit_array_to_host(to, count, stored));
    // A store fills the last 16 bytes of a row, even where they are padding.
    int64_t piece = 16 / (int64_t)size, unwritten = copy->padding / piece * piece;
    for (size_t i = 0; i < bytes; i++) {
        int64_t source = source_of(copy, (int64_t)(i / size), copy->padding);
        int64_t target = source_of(copy, (int64_t)(i / size), unwritten);
        size_t swizzled = copy->swizzle_bytes ? i ^ (i >> 3 & (copy->swizzle_bytes - 16)) : i;
        unsigned char loaded = source < 0 ? 0 : data[(size_t)source * size + i % size];
        ck_assert_msg(tile[swizzled] == loaded, "byte %zu of copy %td", i, copy - copies);
        if (target >= 0 && stores) expected[(size_t)target * size + i % size] = loaded + 1;
    }
    SAME_BYTES(stored, expected, count * size);
    kjit_kernel_free(kernel), kjit_module_free(module);
}

TEST_ROUNDS(a_tile_is_loaded_and_stored_as_its_map_says, NEEDS_ANY_DEVICE, NULL, COUNT_OF(copies)) {
    if (!device_has_sm_90()) return;
    setenv("KJIT_SPECIALIZE", "eager", 1);
    check_copy(&copies[test_round], NULL);
    check_copy(&copies[test_round], OPTIONS(.check = true));
    check_copy(&copies[test_round], OPTIONS(.lowering = KJIT_LOWER_CG));
}

static void assert_refused(kjit_array *array, const int64_t *tile, const kjit_tensor_map_options *options,
                           const char *rule) {
    kjit_tensor_map map;
    FAILS(kjit_array_tensor_map(&map, array, kjit_array_describe(array)->rank, tile, options), KJIT_ERROR_ARGUMENT,
          rule);
}

DEVICE_TEST(a_map_that_cannot_be_made_names_the_rule) {
    if (!device_has_sm_90()) return;
    const int64_t square[] = {8, 8}, ones[] = {1, 1, 1, 1, 1, 4};
    kjit_array *array = shaped(KJIT_F32, 2, (int64_t[]){300, 300}), *view;
    kjit_tensor_map map;
    FAILS(kjit_array_tensor_map(&map, array, 1, square, NULL), KJIT_ERROR_ARGUMENT,
          "the tile has 1 axes, and the array has 2");
    FAILS(kjit_array_tensor_map(&map, NULL, 2, square, NULL), KJIT_ERROR_ARGUMENT, "array");
    assert_refused(shaped(KJIT_F32, 6, ones), ones, NULL, "must have from 1 to 5");
    assert_refused(shaped(KJIT_C128, 2, square), square, NULL, "an element may have 8 bytes");
    assert_refused(shaped(KJIT_F32, 2, (int64_t[]){0, 8}), square, NULL, "axis 0 has 0 elements");
    assert_refused(shaped(KJIT_F32, 2, (int64_t[]){8, 9}), square, NULL, "the stride of axis 0 is 36 bytes");
    assert_refused(array, (int64_t[]){257, 4}, NULL, "257 elements along axis 0, and must have from 1 to 256");
    assert_refused(array, (int64_t[]){8, 0}, NULL, "0 elements along axis 1");
    assert_refused(array, (int64_t[]){8, 6}, NULL, "24 bytes, and must have a multiple of 16");
    assert_refused(array, (int64_t[]){256, 256}, NULL, "the tile has 262144 bytes");
    assert_refused(array, (int64_t[]){8, 12}, MAP_OPTIONS(.swizzle_bytes = 32), "more than the 32 of its swizzle");
    assert_refused(array, square, MAP_OPTIONS(.swizzle_bytes = 16),
                   "swizzle_bytes is 16, and must be 0, 32, 64 or 128");
    assert_refused(array, square, MAP_OPTIONS(.l2_promotion_bytes = 32), "l2_promotion_bytes is 32");
    OK(kjit_array_transpose(&view, array, NULL));
    assert_refused(freed_at_end(view), square, NULL, "axis 1 must be contiguous");
    OK(kjit_array_slice_axis(&view, array, 1, 1, 8, 1));
    assert_refused(freed_at_end(view), square, NULL, "starts 4 bytes past a multiple of 16");
    OK(kjit_array_slice_axis(&view, array, 0, 9, 8, -1));
    assert_refused(freed_at_end(view), square, NULL, "the stride of axis 0 is -1200 bytes");
    OK(kjit_array_tensor_map(&map, array, 2, (int64_t[]){256, 4}, NULL));
    OK(kjit_array_shaped(&view, device_context(), KJIT_F32, 2, (int64_t[]){8, 9},
                         &(kjit_array_options){.size = sizeof(kjit_array_options), .is_fortran = true}));
    OK(kjit_array_tensor_map(&map, freed_at_end(view), 2, (int64_t[]){4, 3}, NULL));
}

// A GPU stops at each of these with an illegal instruction, or gives garbage.
CPU_TEST(the_cpu_device_refuses_a_copy_that_the_hardware_would) {
    kjit_kernel *kernel = kernel_of(TEXT("#define RANK 2\n%s", mover), "k");
    kjit_array *array = shaped(KJIT_F32, 2, copies[1].shape), *shown = array_of(KJIT_U8, TILE_BYTES, NULL);
    kjit_tensor_map map = map_of(&copies[1], array), line = map_of(&copies[0], shaped(KJIT_U8, 1, copies[0].shape)),
                    blank = {0};
    kjit_config config = kjit_grid(1, 32);
    FAILS(KJIT_LAUNCH(kernel, config, map, map, ((Corner){{0, 1}}), 512, false, shown), KJIT_ERROR_FAULT,
          "must start at a multiple of 16 bytes");
    FAILS(KJIT_LAUNCH(kernel, config, map, map, ((Corner){{-1, 0}}), 512, true, shown), KJIT_ERROR_FAULT,
          "negative coordinate");
    FAILS(KJIT_LAUNCH(kernel, config, line, map, ((Corner){{0}}), 64, false, shown), KJIT_ERROR_FAULT,
          "2 coordinates, and its tensor map has 1");
    FAILS(KJIT_LAUNCH(kernel, config, blank, map, ((Corner){{0}}), 512, false, shown), KJIT_ERROR_FAULT,
          "no tensor map");
    FAILS(KJIT_LAUNCH(kernel, config, map, map, ((Corner){{0}}), 1024, false, shown), KJIT_ERROR_FAULT, "deadlock");
}

// Each run adds to the array, and only STEP = 1 is right.
static const char adder[] = "#include <cuda/barrier>\n"
                            "#include <cuda.h>\n"
                            "namespace tma = cuda::device::experimental;\n"
                            "__global__ void k(int *x, const __grid_constant__ CUtensorMap map) {\n"
                            "    __shared__ alignas(128) int tile[4];\n"
                            "    for (int i = 0; i < 4; i++) tile[i] = x[i] + STEP;\n"
                            "    cuda::ptx::fence_proxy_async();\n"
                            "    tma::cp_async_bulk_tensor_1d_shared_to_global(&map, 0, tile);\n"
                            "    tma::cp_async_bulk_commit_group();\n"
                            "    tma::cp_async_bulk_wait_group_read<0>();\n"
                            "}\n";

DEVICE_TEST(the_tuner_must_be_shown_what_a_tensor_map_writes) {
    if (!device_has_sm_90()) return;
    int before[] = {1, 2, 3, 4}, after[4];
    kjit_array *x = array_of(KJIT_I32, 4, before);
    kjit_tensor_map map;
    kjit_tuning *tuning;
    OK(kjit_array_tensor_map(&map, x, 1, (int64_t[]){4}, NULL));
    kjit_tune_options options = {.size = sizeof options,
                                 .source = adder,
                                 .kernel = "k",
                                 .knobs = &(kjit_knob){"STEP", (const char *[]){"1", "2"}, 2},
                                 .knob_count = 1};
    kjit_config config = kjit_grid(1, 1);
    kjit_arg args[] = {kjit_arg_array(x), kjit_arg_struct(&map, sizeof map)};
    FAILS(kjit_tune(&tuning, device_context(), &options, &config, args, 2), KJIT_ERROR_ARGUMENT,
          "stores through a tensor map");
    options.outputs = (const char *[]){"x"};
    options.output_count = 1;
    OK(kjit_tune(&tuning, device_context(), &options, &config, args, 2));
    ck_assert_str_eq(kjit_tuning_best(tuning)->values[0], "1");
    OK(kjit_array_to_host(x, 4, after));
    SAME_BYTES(after, before, sizeof after);
    kjit_tuning_free(tuning);
}
