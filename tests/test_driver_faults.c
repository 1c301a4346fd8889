// What kjit does when the driver fails, or is one that the machine lacks. The fake driver is loaded into the test.
#include "runtime/device/cuda/driver.h"
#include "runtime/streams/stream.h"
#include "tests/harness.h"

#include <dlfcn.h>
#include <stdlib.h>

#define STORE "__global__ void k(int *out) { *out = 7; }"
#define WRAPPED ((char *)0x10000)
#define REPLACE(name, function) (cu.name = (__typeof__(cu.name))(void (*)(void))(function))

static int releases, unloads, stream_frees, wait_result, capture_status;

static void count_release(void *owner) { releases += !owner; }
static int count_unload(void) { return unloads++, CUDA_OK; }
static int count_stream_free(void) { return stream_frees++, CUDA_OK; }
static int give_wait_result(void) { return wait_result; }
static int give_capture_status(void *stream, int *status) { return *status = stream ? capture_status : 0, CUDA_OK; }

static int must_not_be_called(void) {
    ck_abort_msg("the driver was given a handle that it must not be");
    return CUDA_OK;
}

static int as_device_memory(unsigned count, const int *attributes, void **values, uint64_t address) {
    for (unsigned i = 0; i < count; i++)
        if (attributes[i] == POINTER_MEMORY_TYPE && address == (uintptr_t)WRAPPED) *(int *)values[i] = MEMORY_DEVICE;
    return CUDA_OK;
}

static void use_fake_driver(void) {
    ck_assert_ptr_nonnull(dlopen(TEXT("%s/fake/libcuda.so.1", build_dir), RTLD_LAZY));
    setenv("FAKE_LAUNCH", "0", 1);
    test_device = "gpu";
    OK(driver_open());
    REPLACE(PointerGetAttributes, as_device_memory);
    REPLACE(EventSynchronize, give_wait_result);
    REPLACE(StreamIsCapturing, give_capture_status);
    REPLACE(ModuleUnload, count_unload);
    REPLACE(StreamDestroy, count_stream_free);
}

static kjit_buffer *wrapped_in(kjit_context *context) {
    kjit_buffer *buffer;
    kjit_wrap_options options = {.size = sizeof options, .release = count_release};
    OK(kjit_buffer_wrap(&buffer, context, WRAPPED, 4, &options));
    return buffer;
}

// Whatever is read from the device is a report of the first site.
static int give_bounds_report(void *to, uint64_t from, size_t bytes) {
    BoundsReport report = {.site = 1, .thread = {3}, .offset = 8, .extent = 4};
    if (from == 4096 && bytes == sizeof report) memcpy(to, &report, bytes);
    return CUDA_OK;
}

TEST(a_gpus_bounds_report_becomes_a_record) {
    static const char *const cases[][2] = {
        {"__global__ void k(int *p) {\n p[2] = 7; }", "out-of-bounds write of 4 bytes at byte 8 of "},
        {"__global__ void k(kjit::array<int, 1> p) {\n p(2) = 7; }", "out-of-bounds index 8 on "}};
    use_fake_driver();
    REPLACE(MemcpyAsync, give_bounds_report);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        kjit_kernel *kernel = checked_kernel_of(cases[i][0], "k");
        FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), array_of(KJIT_I32, 1, NULL)), KJIT_ERROR_CHECK,
              "thread (3, 0, 0); it was skipped\n");
        const kjit_diagnostic *error = kjit_error_diagnostic(0);
        ck_assert_str_eq(error->file, "<source>");
        ck_assert_uint_eq(error->line, 2);
        HAS(error->message, cases[i][1]);
    }
}

TEST(every_sticky_error_is_a_fault) {
    static const int sticky[] = {214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
    use_fake_driver();
    kjit_kernel *kernel = kernel_of(STORE, "k");
    for (size_t i = 0; i < COUNT_OF(sticky); i++) {
        OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), NULL));
        wait_result = sticky[i];
        FAILS(kjit_synchronize(device_context()), KJIT_ERROR_FAULT, "since the last kjit_synchronize: 'k'");
    }
    wait_result = 713;
    FAILS(kjit_synchronize(device_context()), KJIT_ERROR_DRIVER, "713");
}

TEST(an_owner_is_not_released_after_a_failed_wait) {
    use_fake_driver();
    wait_result = 900;
    kjit_buffer_free(wrapped_in(device_context()));
    ck_assert_int_eq(kjit_synchronize(device_context()), KJIT_ERROR_DRIVER);
    ck_assert_int_eq(releases, 0);
    wait_result = CUDA_OK;
    OK(kjit_synchronize(device_context()));
    ck_assert_int_eq(releases, 1);
    // After a fault nothing runs.
    wait_result = 700;
    kjit_buffer_free(wrapped_in(device_context()));
    ck_assert_int_eq(releases, 2);
}

// The first round has the program's capture, and the second kjit's.
TEST_ROUNDS(frees_are_put_off_until_the_capture_has_ended, NEEDS_NOTHING, NULL, 2) {
    kjit_context *context;
    kjit_stream *stream;
    kjit_module *module;
    kjit_graph *graph = NULL;
    use_fake_driver();
    OK(kjit_open(&context, &(kjit_options){.size = sizeof(kjit_options), .device = "gpu"}));
    OK(kjit_stream_new(&stream, context));
    OK(kjit_module_from_source(&module, context, STORE, NULL));
    if (test_round)
        OK(kjit_capture_begin(stream));
    else
        ck_assert_ptr_nonnull(kjit_stream_handle(stream));
    capture_status = 1;
    kjit_buffer_free(wrapped_in(context));
    kjit_module_free(module);
    if (!test_round) kjit_stream_free(stream);
    OK(kjit_synchronize(context));
    ck_assert(releases == 0 && unloads == 0 && stream_frees == 0);
    capture_status = 0;
    if (test_round) OK(kjit_capture_end(&graph, stream));
    kjit_close(context);
    kjit_graph_free(graph);
    if (test_round) kjit_stream_free(stream);
    // The second stream is the context's own, so the context has gone too.
    ck_assert(releases == 1 && unloads == 1 && stream_frees == 2);
}

static void *watched_stream;
static int records;

static int count_record(void *event, void *stream) {
    (void)event;
    records += stream == watched_stream;
    return CUDA_OK;
}

// Another thread could be ending a capture of it, which would crash the driver.
TEST(no_wait_records_an_event_on_a_stream_that_the_program_has) {
    kjit_config config = kjit_grid(1, 1);
    use_fake_driver();
    cu.EventRecord = count_record;
    kjit_array *array = array_of(KJIT_I32, 1, NULL);
    OK(kjit_stream_new(&config.stream, device_context()));
    watched_stream = config.stream->handle;
    OK(KJIT_LAUNCH(kernel_of(STORE, "k"), config, array));
    for (int round = 0; round < 2; round++) {
        OK(kjit_array_to_host(array, 1, &(int){0}));
        OK(kjit_synchronize(device_context()));
        ck_assert_int_eq(records, 2);
        ck_assert_ptr_eq(kjit_stream_handle(config.stream), watched_stream);
    }
    kjit_stream_free(config.stream);
}

static int allocate_once_released(uint64_t *address) {
    *address = 4096;
    return releases ? CUDA_OK : CUDA_OUT_OF_MEMORY;
}

TEST(running_out_of_memory_completes_the_frees_that_were_put_off) {
    kjit_stream *stream;
    use_fake_driver();
    REPLACE(MemAlloc, allocate_once_released);
    OK(kjit_stream_adopt(&stream, device_context(), &stream));
    capture_status = 1;
    kjit_buffer_free(wrapped_in(device_context()));
    capture_status = 0;
    ck_assert_int_eq(releases, 0);
    array_of(KJIT_I32, 1, NULL);
    kjit_stream_free(stream);
}

// In the first round the context is gone, and in the second another has taken its handle.
TEST_ROUNDS(no_handle_of_a_context_that_was_reset_reaches_the_driver, NEEDS_NOTHING, NULL, 2) {
    kjit_stream *stream;
    kjit_event *event;
    use_fake_driver();
    kjit_kernel *kernel = kernel_of(STORE, "k");
    kjit_array *array = array_of(KJIT_I32, 1, NULL);
    kjit_buffer *buffer = wrapped_in(device_context());
    OK(kjit_stream_new(&stream, device_context()));
    OK(kjit_event_new(&event, device_context()));
    setenv("FAKE_CONTEXT", test_round ? "2" : "0", 1);
    REPLACE(ModuleUnload, must_not_be_called);
    REPLACE(MemFree, must_not_be_called);
    REPLACE(MemFreeHost, must_not_be_called);
    REPLACE(StreamDestroy, must_not_be_called);
    REPLACE(StreamIsCapturing, must_not_be_called);
    REPLACE(EventDestroy, must_not_be_called);
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), array), KJIT_ERROR_UNAVAILABLE, "has been reset");
    FAILS(kjit_array_to_host(array, 1, &(int){0}), KJIT_ERROR_UNAVAILABLE, "has been reset");
    kjit_buffer_free(buffer);
    kjit_stream_free(stream);
    kjit_event_free(event);
    ck_assert_int_eq(releases, 1);
}

TEST(a_context_with_part_of_the_gpu_reports_that_part) {
    const kjit_device_info *whole;
    use_fake_driver();
    setenv("FAKE_MULTIPROCESSORS", "16", 1);
    OK(kjit_gpu_describe(&whole, 0));
    const kjit_device_info *part = kjit_context_device(device_context());
    ck_assert(part->multiprocessors == 16 && whole->multiprocessors == 1024);
    ck_assert_uint_eq(part->resident_threads, whole->resident_threads / 64);
}

enum { PAGE = 4096, DEVICE_SHIFT = 1 << 20 };
static void *launched_with;

// Three registered pages, of which only the first two are also adjacent for the device.
static int as_host_memory(unsigned count, const int *attributes, void **values, uint64_t address) {
    uint64_t page = (address - (uintptr_t)WRAPPED) / PAGE;
    for (unsigned i = 0; i < count && page < 3; i++) {
        if (attributes[i] == POINTER_MEMORY_TYPE) *(int *)values[i] = MEMORY_HOST;
        if (attributes[i] == POINTER_RANGE_START) *(uint64_t *)values[i] = address / PAGE * PAGE;
        if (attributes[i] == POINTER_RANGE_SIZE) *(uint64_t *)values[i] = PAGE;
        if (attributes[i] == POINTER_DEVICE_ADDRESS) *(uint64_t *)values[i] = address + (1 + page / 2) * DEVICE_SHIFT;
    }
    return CUDA_OK;
}

static int note_launch(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                       unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **arguments,
                       void **extra) {
    (void)function, (void)grid_x, (void)grid_y, (void)grid_z, (void)block_x, (void)block_y, (void)block_z;
    (void)shared, (void)stream, (void)extra;
    memcpy(&launched_with, arguments[0], sizeof launched_with);
    return CUDA_OK;
}

TEST(kernels_get_the_device_address_of_wrapped_host_memory) {
    kjit_buffer *buffer;
    kjit_array *array;
    use_fake_driver();
    cu.PointerGetAttributes = as_host_memory;
    cu.LaunchKernel = note_launch;
    FAILS(kjit_buffer_wrap(&buffer, device_context(), WRAPPED, (size_t)3 * PAGE, NULL), KJIT_ERROR_ARGUMENT,
          "ends after 8192");
    OK(kjit_buffer_wrap(&buffer, device_context(), WRAPPED, (size_t)2 * PAGE, NULL));
    kjit_array_options options = {.size = sizeof options, .buffer = buffer, .offset = 16};
    OK(kjit_array_shaped(&array, NULL, KJIT_I32, 1, &(int64_t){1}, &options));
    OK(KJIT_LAUNCH(kernel_of(STORE, "k"), kjit_grid(1, 1), array));
    ck_assert_ptr_eq(launched_with, WRAPPED + 16 + DEVICE_SHIFT);
    ck_assert(kjit_buffer_data(buffer) == WRAPPED && kjit_array_data(array) == WRAPPED + 16);
    kjit_array_free(array);
    kjit_buffer_free(buffer);
}
