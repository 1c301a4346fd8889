// kjit as a guest of the real driver, and its answers to faults that the fake one injects.
#include "tests/harness.h"

#include <dlfcn.h>
#include <stdlib.h>

#define STORE "__global__ void k(int *out) { *out = 7; }"

static void *driver_function(const char *name) { return dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name); }

static void *current_context(void) {
    void *context = &context;
    ck_assert_int_eq(((int (*)(void **))driver_function("cuCtxGetCurrent"))(&context), 0);
    return context;
}

static void assert_store_works(void) {
    kjit_array *out = array_of(KJIT_I32, 1, NULL);
    int found;
    OK(KJIT_LAUNCH(kernel_of(STORE, "k"), kjit_cover(1), out));
    OK(kjit_array_to_host(out, 1, &found));
    ck_assert_int_eq(found, 7);
}

GPU_TEST(a_thread_with_no_context_is_left_with_none) {
    assert_store_works();
    ck_assert_ptr_null(current_context());
}

GPU_TEST(the_callers_context_is_adopted) {
    void *own, *found;
    ck_assert_int_eq(((int (*)(unsigned))driver_function("cuInit"))(0), 0);
    ck_assert_int_eq(((int (*)(void **, unsigned, int))driver_function("cuCtxCreate_v2"))(&own, 0, 0), 0);
    assert_store_works();
    ck_assert_int_eq(((int (*)(void **, int, void *))driver_function("cuPointerGetAttribute"))(
                         &found, 1, kjit_array_data(array_of(KJIT_I32, 1, NULL))),
                     0);
    ck_assert(found == own && current_context() == own);

    kjit_array *foreign;
    OK(kjit_array_new(&foreign, open_on("gpu:0"), KJIT_I32, 1));
    FAILS(KJIT_LAUNCH(kernel_of(STORE, "k"), kjit_cover(1), foreign), KJIT_ERROR_ARGUMENT, "another device");
    kjit_array_free(foreign);
    ck_assert_ptr_eq(current_context(), own);
}

GPU_TEST(a_launch_allocates_nothing) {
    kjit_kernel *kernel = kernel_of(STORE, "k");
    kjit_array *out = array_of(KJIT_I32, 1, NULL);
    kjit_config config = kjit_cover(1);
    OK(kjit_stream_new(&config.stream, device_context()));
    size_t before = allocation_count;
    kjit_status first = KJIT_LAUNCH(kernel, config, out), second = KJIT_LAUNCH(kernel, kjit_grid(1, 1), out);
    ck_assert_uint_eq(allocation_count, before);
    ck_assert(before > 0 && first == KJIT_OK && second == KJIT_OK);
    kjit_stream_free(config.stream);
}

GPU_TEST(a_fault_has_its_own_status) {
    OK(KJIT_LAUNCH(kernel_of(STORE, "k"), kjit_cover(1), NULL));
    FAILS(kjit_synchronize(device_context()), KJIT_ERROR_FAULT, "ILLEGAL_ADDRESS");
}

TEST(driver_faults_are_explained) {
    static const struct {
        const char *fault, *message;
        int status;
    } rows[] = {
        {"FAKE_INIT=34", "stub", 3},
        {"FAKE_INIT=100", "sees no GPU", 3},
        {"FAKE_INIT=803", "starting the NVIDIA driver failed", 3},
        {"FAKE_VERSION=11020", "kjit needs 11.3 or newer", 3},
        {"FAKE_ARCH=20", "cannot compile for sm_20", 3},
        {"FAKE_COOPERATIVE=0", "needs a cooperative launch", 3},
        {"FAKE_ALLOCATE=2", "4096 bytes were asked for, and 1000 of 2000 are free", 3},
        {"FAKE_LAUNCH=701", "launching 'k' failed", 1},
        {"FAKE_LAUNCH=700", "a kernel failed", 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Outcome outcome = shell("%s LD_LIBRARY_PATH=%s/fake:$LD_LIBRARY_PATH kjit run tests/cases/grid_group.cu k "
                                "--grid 1 --block 1 --device gpu in=arange:1024 out=0",
                                rows[i].fault, build_dir);
        HAS(outcome.err, rows[i].message);
        ck_assert_int_eq(outcome.status, rows[i].status);
    }
}

TEST(auto_falls_back_only_where_there_is_no_gpu) {
    const char *command = TEXT("LD_LIBRARY_PATH=%s/fake:$LD_LIBRARY_PATH kjit run samples/saxpy.kj saxpy --grid 1 "
                               "--block 1 a=2 x=3 y=4 n=1 --print y",
                               build_dir);
    Outcome absent = shell("FAKE_INIT=100 %s", command), broken = shell("FAKE_INIT=803 %s", command);
    ck_assert_str_eq(SUCCEEDS(absent), "10\n");
    HAS(absent.err, "running on the CPU device");
    ck_assert_int_eq(broken.status, 3);
    HAS(broken.err, "starting the NVIDIA driver failed");
    HAS(SUCCEEDS(shell("KJIT_NVRTC=/nowhere KJIT_DEVICE=cpu %s", command)), "10");
}
