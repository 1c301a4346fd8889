// The mode `auto`, which the CPU device takes only when it is called directly, and the queue of variants behind it.
#include "runtime/launch/variants/specialiser.h"
#include "tests/harness.h"

#define COPY "__global__ void k(const int *x, int *y, int at) { if (at > 0) y[threadIdx.x] += x[threadIdx.x] + 1; }"

static void launch_in_auto(kjit_kernel *kernel, int *x, int *y, int at) {
    kjit_config config = kjit_grid(1, 32);
    kjit_arg args[] = {kjit_arg_pointer(x), kjit_arg_pointer(y), kjit_arg_int(at)};
    Launch launch;
    Arguments arguments;
    OK(launch_plan(&launch, &arguments, kernel, &config, args, COUNT_OF(args)));
    OK(specialiser_choose(kernel->specialiser, &launch, arguments.given, false));
}

DEVICE_TEST(auto_surveys_raw_pointers_before_it_compiles_their_variant) {
    kjit_kernel *kernel = kernel_of(COPY, "k");
    kjit_array *array = array_of(KJIT_I32, 64, NULL);
    int *pool = kjit_array_data(array), launches = 0, found[64];
    for (; launches < 3; launches++) launch_in_auto(kernel, pool, pool + 32, 1);
    OK(kjit_wait_for_variants(device_context()));
    ck_assert(counts_of(kernel).pending == 1 && !kernel->specialiser->variant_count);

    launch_in_auto(kernel, pool, pool + 32, 1);
    OK(kjit_wait_for_variants(device_context()));
    ck_assert(kernel->specialiser->variant_count == 1 && kernel->specialiser->variants[0]->job->is_done);
    for (launches++; counts_of(kernel).pending; launches++) {
        launch_in_auto(kernel, pool, pool + 32, 1);
        OK(kjit_synchronize(device_context()));
    }
    const char *text = explained(kernel);
    HAS(text, "ms, where the general kernel takes");
    HAS(text, "restrict: `x`");
    LACKS(text, "may overlap");
    OK(kjit_array_to_host(array, 64, found));
    ck_assert_int_eq(found[63], launches);
}

CPU_TEST(a_settled_launch_that_turns_to_raw_pointers_does_not_stay_pending) {
    kjit_kernel *kernel = kernel_of(COPY, "k");
    kjit_array *array = array_of(KJIT_I32, 32, NULL);
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 32), array, array, 1));
    kernel->specialiser->latest->stage = TUPLE_SETTLED;
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_AUTO));
    for (int i = 0; i < 2; i++) {
        launch_in_auto(kernel, kjit_array_data(array), kjit_array_data(array), 1);
        OK(kjit_wait_for_variants(device_context()));
    }
    ck_assert_uint_eq(counts_of(kernel).pending, 0);
}

static int questions;

static bool count_question(Device *device, uint64_t address, uint64_t *start, uint64_t *size) {
    questions++;
    return device->operations->extent(device, address, start, size);
}

CPU_TEST(the_driver_is_not_asked_about_pointers_that_have_footprints) {
    static DeviceOperations operations;
    kjit_kernel *kernel = kernel_of(COPY, "k");
    int *x = kjit_array_data(array_of(KJIT_I32, 32, NULL)), *y = kjit_array_data(array_of(KJIT_I32, 32, NULL));
    operations = *kernel->device->operations;
    operations.locate = count_question;
    kernel->device->operations = &operations;
    for (int i = 0; i < 3; i++) launch_in_auto(kernel, x, y, 1);
    OK(kjit_wait_for_variants(device_context()));
    launch_in_auto(kernel, x, y, 1);
    ck_assert_int_eq(questions, 3);
    launch_in_auto(kernel, x, y, 2);
    ck_assert_int_eq(questions, 4);
}

static int values_bound(History *history, int first, int end, int repeats) {
    int count = 0;
    for (int value = first; value < end; value++) {
        bool is_bound = false;
        for (int i = 0; i < repeats; i++) is_bound |= history_note(history, (uint64_t)value, false);
        count += is_bound;
    }
    return count;
}

TEST(a_position_that_starts_again_is_no_rotation) {
    History history = {0};
    ck_assert_int_eq(values_bound(&history, 0, 100, 12), 4);
    for (int prompt = 0; prompt < 30; prompt++) ck_assert_int_eq(values_bound(&history, prompt % 3, 100, 12), 0);
    // A value that stays is bound all the same, and so is one that the user prepares.
    ck_assert_int_eq(values_bound(&history, 7, 8, 256), 1);
    ck_assert(history_note(&history, 9, true));
    ck_assert(!history_note(&history, 10, false) && history_note(&history, 9, false));
    // Then it stops counting.
    for (int i = 0; i < 40; i++) history_note(&history, i % 2 ? 5 : 50, false);
    ck_assert(history_note(&history, 50, false));
}

static CompileJob *job_for(const kjit_kernel *kernel, uint64_t at) {
    Assumptions assumptions = {.bound = ORIGIN(2), .of_parameter = {[2] = at}};
    CompileJob *job = compile_job_for(kernel, &assumptions);
    ck_assert_ptr_nonnull(job);
    return job;
}

CPU_TEST(the_job_that_has_cost_most_goes_first_and_a_stale_one_is_cancelled) {
    enum { STALE, CHEAP, COSTLY, URGENT, JOBS };
    kjit_kernel *kernel = kernel_of(COPY, "k");
    // It has an owner and no thread, so this test can serve it.
    Background queue;
    background_start(&queue, device_context());
    queue.owner = 1;
    CompileJob *jobs[JOBS];
    for (uint64_t i = 0; i < JOBS; i++) jobs[i] = job_for(kernel, i);
    jobs[URGENT]->is_urgent = true;
    background_want(&queue, jobs[URGENT], 0);
    background_want(&queue, jobs[STALE], 1e6);
    for (int i = 0; i < STALE_AFTER; i++) background_want(&queue, jobs[CHEAP], 0.001);
    background_want(&queue, jobs[COSTLY], 5);
    for (int i = URGENT; i > STALE; i--) {
        ck_assert_ptr_eq(background_take(&queue), jobs[i]);
        compile_job_free(jobs[i]);
    }
    ck_assert(!background_take(&queue) && !compile_job_is_pending(jobs[STALE]));

    background_want(&queue, jobs[STALE], 1);
    ck_assert(compile_job_is_pending(jobs[STALE]) && background_take(&queue) == jobs[STALE]);
    compile_job_free(jobs[STALE]);
    for (int i = 0; i < JOBS; i++) compile_job_free(jobs[i]);
}
