// Arrays that come from, and go to, other libraries.
#include "tests/harness.h"

#include <dlpack/dlpack.h>

static int deletions;

static void count_versioned(DLManagedTensorVersioned *tensor) { deletions += tensor != NULL; }

static void count_legacy(DLManagedTensor *tensor) { deletions += tensor != NULL; }

static int *six_ints(void) { return kjit_array_data(array_of(KJIT_I32, 6, (int[]){0, 1, 2, 3, 4, 5})); }

static DLTensor two_by_three(void) {
    static int64_t shape[2];
    shape[0] = 2, shape[1] = 3;
    bool is_gpu = kjit_context_device(device_context())->kind == KJIT_DEVICE_GPU;
    return (DLTensor){.data = six_ints(),
                      .device = {is_gpu ? kDLCUDA : kDLCPU, 0},
                      .ndim = 2,
                      .dtype = {kDLInt, 32, 1},
                      .shape = shape};
}

DEVICE_TEST(a_tensor_goes_in_and_out_with_no_copy_and_is_deleted_once) {
    DLManagedTensor legacy = {.dl_tensor = two_by_three(), .deleter = count_legacy}, *legacy_out;
    legacy.dl_tensor.strides = (int64_t[]){1, -2}, legacy.dl_tensor.byte_offset = 16;
    DLManagedTensorVersioned *versioned;
    kjit_array *first, *second;
    int found[6];
    OK(kjit_array_from_dlpack_legacy(&first, device_context(), &legacy));
    OK(kjit_array_to_dlpack(&versioned, first));
    kjit_array_free(first);
    ck_assert(versioned->version.major == 1 && versioned->dl_tensor.strides[1] == -2 &&
              versioned->dl_tensor.device.device_type == legacy.dl_tensor.device.device_type);
    OK(kjit_array_from_dlpack(&second, device_context(), versioned));
    OK(kjit_array_to_host(second, 6, found));
    SAME_BYTES(found, ((int[]){4, 2, 0, 5, 3, 1}), sizeof found);
    OK(kjit_array_to_dlpack_legacy(&legacy_out, second));
    kjit_array_free(second);
    ck_assert(deletions == 0 && legacy_out->dl_tensor.data == (int *)legacy.dl_tensor.data + 4);
    legacy_out->deleter(legacy_out);
    ck_assert_int_eq(deletions, 1);
}

DEVICE_TEST(every_type_survives_dlpack) {
    for (kjit_type type = KJIT_BOOL; type <= KJIT_C128; type++) {
        DLManagedTensorVersioned *tensor;
        kjit_array *back;
        OK(kjit_array_to_dlpack(&tensor, array_of(type, type % 3, NULL)));
        tensor->flags |= DLPACK_FLAG_BITMASK_READ_ONLY;
        OK(kjit_array_from_dlpack(&back, device_context(), tensor));
        ck_assert(kjit_array_type(back) == type && kjit_array_count(back) == type % 3 &&
                  kjit_array_describe(back)->is_read_only);
        kjit_array_free(back);
    }
}

#define TENSOR_REFUSED(change, part)                                                            \
    do {                                                                                        \
        DLManagedTensorVersioned t = {{1, 0}, NULL, count_versioned, 0, two_by_three()};        \
        change;                                                                                 \
        FAILS(kjit_array_from_dlpack(&array, device_context(), &t), KJIT_ERROR_ARGUMENT, part); \
    } while (0)

DEVICE_TEST(a_bad_tensor_is_refused_by_name_and_left_to_its_owner) {
    kjit_array *array;
    TENSOR_REFUSED(t.version.major = 2, "version is 2.0");
    TENSOR_REFUSED(t.dl_tensor.data = NULL, "data is missing");
    TENSOR_REFUSED(t.dl_tensor.shape = NULL, "shape is missing");
    TENSOR_REFUSED(t.dl_tensor.shape[1] = -3, "negative extent -3");
    TENSOR_REFUSED(t.dl_tensor.shape[1] = INT64_MAX, "overflows");
    TENSOR_REFUSED(t.dl_tensor.shape[1] = 1 << 30, "leave their buffer");
    TENSOR_REFUSED(t.dl_tensor.dtype.code = kDLOpaqueHandle, "unknown type");
    TENSOR_REFUSED(t.dl_tensor.dtype.lanes = 4, "4 lanes");
    TENSOR_REFUSED(t.dl_tensor.device.device_type = kDLMetal, "neither CUDA nor the CPU");
    ck_assert_int_eq(deletions, 0);
}

static kjit_array_interface described(void) {
    static const int64_t shape[] = {2, 3};
    return (kjit_array_interface){.size = sizeof(kjit_array_interface),
                                  .version = 3,
                                  .data = six_ints(),
                                  .typestr = "<i4",
                                  .shape = shape,
                                  .rank = 2,
                                  .stream = (void *)1};
}

DEVICE_TEST(an_interface_goes_in_and_out_with_no_copy) {
    kjit_array_interface given = described(), plain = {.size = sizeof plain}, strided = plain;
    kjit_array *array, *turned, *back;
    given.is_read_only = true;
    OK(kjit_array_from_interface(&array, device_context(), &given, NULL));
    OK(kjit_array_to_interface(&plain, array));
    ck_assert(plain.data == given.data && !plain.strides && plain.is_read_only && strcmp(plain.typestr, "<i4") == 0);
    OK(kjit_array_transpose(&turned, array, NULL));
    OK(kjit_array_to_interface(&strided, turned));
    OK(kjit_array_from_interface(&back, device_context(), &strided, NULL));
    int found[6];
    OK(kjit_array_to_host(back, 6, found));
    SAME_BYTES(found, ((int[]){0, 3, 1, 4, 2, 5}), sizeof found);
    kjit_array_free(back), kjit_array_free(turned), kjit_array_free(array);
}

DEVICE_TEST(an_import_in_fortran_order_goes_to_a_plain_pointer) {
    kjit_kernel *kernel = kernel_of("__global__ void k(int *a) { a[1] += 10; }", "k");
    DLManagedTensor tensor = {.dl_tensor = two_by_three()};
    kjit_array_interface interface = described();
    kjit_array *imports[2], *columns, *row;
    tensor.dl_tensor.strides = (int64_t[]){1, 2};
    interface.strides = (int64_t[]){4, 8};
    interface.stride_count = 2;
    OK(kjit_array_from_dlpack_legacy(&imports[0], device_context(), &tensor));
    OK(kjit_array_from_interface(&imports[1], device_context(), &interface, NULL));
    for (size_t i = 0; i < COUNT_OF(imports); i++) {
        int found[6];
        OK(kjit_array_slice_axis(&columns, imports[i], 1, 1, 2, 1));
        OK(kjit_array_slice(&row, imports[i], 0, 1));
        OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), imports[i]));
        OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), columns));
        FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), row), KJIT_ERROR_ARGUMENT, "not contiguous");
        OK(kjit_array_to_host(imports[i], 6, found));
        SAME_BYTES(found, ((int[]){0, 2, 4, 11, 13, 5}), sizeof found);
        kjit_array_free(row);
        kjit_array_free(columns);
        kjit_array_free(imports[i]);
    }
}

#define INTERFACE_REFUSED(change, part)                                                                  \
    do {                                                                                                 \
        kjit_array_interface i = described();                                                            \
        change;                                                                                          \
        FAILS(kjit_array_from_interface(&array, device_context(), &i, NULL), KJIT_ERROR_ARGUMENT, part); \
    } while (0)

DEVICE_TEST(a_bad_interface_is_refused_by_name) {
    static const int64_t negative[] = {2, -3}, vast[] = {INT64_MAX, 2}, backwards[] = {-12, 4};
    kjit_array *array;
    INTERFACE_REFUSED(i.version = 4, "version is 4");
    INTERFACE_REFUSED(i.data = NULL, "data is missing");
    INTERFACE_REFUSED(i.shape = NULL, "shape is missing");
    INTERFACE_REFUSED(i.shape = negative, "negative extent");
    INTERFACE_REFUSED(i.shape = vast, "overflows");
    INTERFACE_REFUSED((i.strides = backwards, i.stride_count = 1), "strides are for a rank of 1");
    INTERFACE_REFUSED(i.typestr = "|O", "object type");
    INTERFACE_REFUSED(i.typestr = "<f16", "unknown type");
    INTERFACE_REFUSED(i.typestr = ">i4", "big-endian");
    INTERFACE_REFUSED((i.buffer = i.data, i.buffer_bytes = 20), "leaves its buffer of 20 bytes");
    INTERFACE_REFUSED((i.buffer = i.data, i.buffer_bytes = 24, i.strides = backwards, i.stride_count = 2),
                      "leaves its buffer");
}

DEVICE_TEST(ranks_of_the_heat_solver_match_one_rank) {
    if (!machine_has("command -v mpirun && command -v mpicc", "Open MPI")) return;
    // Open MPI keeps memory to the end, and by default refuses root and more ranks than cores.
    HAS(SUCCEEDS(shell("KJIT_DEVICE=%s ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 mpirun --allow-run-as-root "
                       "--oversubscribe -n 3 %s/samples/interop/heat",
                       test_device, build_dir)),
        "heat, 3 ranks: correct on ");
}

TEST_WITH(cusolver_shares_a_stream_and_a_buffer, NEEDS_GPU_LIBRARIES, NULL) {
    HAS(SUCCEEDS(shell("%s/samples/interop/eigen", build_dir)), "eigen: correct on ");
    HAS(SUCCEEDS(shell("%s/samples/interop/eigen --older-api", build_dir)), "eigen: correct on ");
}

TEST_WITH(pytorch_and_cupy_tensors_go_through_a_kernel, NEEDS_GPU_LIBRARIES, NULL) {
    const char *report = SUCCEEDS(shell("python3 tests/dlpack_peers.py %s/libkjit.so", build_dir));
    HAS(report, "PyTorch: correct");
    HAS(report, "CuPy: correct");
}

DEVICE_TEST(a_borrowed_tensor_is_checked_and_never_deleted) {
    DLManagedTensorVersioned tensor = {.version = {1, 0}, .dl_tensor = two_by_three(), .deleter = count_versioned};
    kjit_kernel *negate = kernel_of("__global__ void negate(int *x) { x[threadIdx.x] *= -1; }", "negate");
    kjit_array *array;
    int found[6];
    OK(kjit_array_borrow_dlpack(&array, device_context(), &tensor));
    OK(KJIT_LAUNCH(negate, kjit_grid(1, 6), array));
    OK(kjit_array_to_host(array, 6, found));
    SAME_BYTES(found, ((int[]){0, -1, -2, -3, -4, -5}), sizeof found);
    kjit_array_free(array);
    tensor.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
    OK(kjit_array_borrow_dlpack(&array, device_context(), &tensor));
    FAILS(KJIT_LAUNCH(negate, kjit_grid(1, 6), array), KJIT_ERROR_ARGUMENT, "read-only");
    kjit_array_free(array);
    tensor.dl_tensor.data = NULL;
    FAILS(kjit_array_borrow_dlpack(&array, device_context(), &tensor), KJIT_ERROR_ARGUMENT, "the data is missing");
    ck_assert_int_eq(deletions, 0);
}

// The kernel ends only once the host has freed the array, so a free that waited would never return.
GPU_TEST(freeing_a_borrowed_tensor_does_not_wait) {
    DLManagedTensorVersioned tensor = {.version = {1, 0}, .dl_tensor = two_by_three()};
    kjit_kernel *wait = kernel_of("__global__ void k(volatile int *go, int *x) { while (!*go) {} *x = 9; }", "k");
    kjit_buffer *flag;
    kjit_array *array;
    OK(kjit_buffer_new(&flag, device_context(), sizeof(int),
                       &(kjit_buffer_options){.size = sizeof(kjit_buffer_options), .kind = KJIT_MEMORY_PINNED}));
    volatile int *go = kjit_buffer_data(flag);
    *go = 0;
    OK(kjit_array_borrow_dlpack(&array, device_context(), &tensor));
    OK(KJIT_LAUNCH(wait, kjit_grid(1, 1), kjit_arg_pointer(go), array));
    kjit_array_free(array);
    *go = 1;
    OK(kjit_synchronize(device_context()));
    kjit_buffer_free(flag);
}

CPU_TEST(imports_that_overlap_in_part_are_one_object) {
    int host[4] = {1, 2, 3, 4};
    kjit_array *views[2];
    for (int i = 0; i < 2; i++) {
        DLManagedTensorVersioned tensor = {
            .version = {1, 0}, .dl_tensor = {host + i, {kDLCPU, 0}, 1, {kDLInt, 32, 1}, (int64_t[]){3}, NULL, 0}};
        OK(kjit_array_borrow_dlpack(&views[i], device_context(), &tensor));
    }
    kjit_kernel *kernel = checked_kernel_of("__global__ void k(const int *a, int *b, int i) { b[i] = a[0]; }", "k");
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), views[0], views[1], 2));
    ck_assert_int_eq(host[3], 1);
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), views[1], views[0], 3), KJIT_ERROR_CHECK, "byte 12");
    kjit_array_free(views[0]);
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), views[1], views[1], -1), KJIT_ERROR_CHECK, "byte -4");
    kjit_array_free(views[1]);
}

GPU_TEST(plain_host_memory_cannot_be_borrowed) {
    int host[6];
    DLManagedTensorVersioned tensor = {.version = {1, 0}, .dl_tensor = two_by_three()};
    tensor.dl_tensor.data = host;
    tensor.dl_tensor.device.device_type = kDLCPU;
    kjit_array *array;
    FAILS(kjit_array_borrow_dlpack(&array, device_context(), &tensor), KJIT_ERROR_ARGUMENT, "copy it to the GPU");
}
