// What a graph makes of its launches.
#include "tests/graphs.h"
#include "tests/real_driver.h"

#include <time.h>

enum { HALF = N / 2 };

static kjit_config one_thread(const Capture *c) {
    kjit_config config = kjit_grid(1, 1);
    config.stream = c->stream;
    return config;
}

DEVICE_TEST(launches_over_the_same_indices_fuse_across_modules) {
    kjit_kernel *other =
        kernel_of("struct Inner { float by; }; struct Job { float *y; int n; Inner inner; };\n"
                  "__global__ void less(Job job) {\n"
                  "    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < job.n; i += gridDim.x * blockDim.x)\n"
                  "        job.y[i] -= job.inner.by;\n"
                  "}",
                  "less");
    OK(kjit_kernel_specialize(other, KJIT_SPECIALIZE_EAGER));
    Capture c = begin_capture(KJIT_SPECIALIZE_EAGER);
    struct {
        float *y;
        int n;
        float by;
    } job = {c.rows[2], N - 1, 8};
    OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], c.rows[1], 1.0f, N));
    OK(KJIT_LAUNCH(named("twice"), c.all, c.rows[1], c.rows[2], N));
    OK(KJIT_LAUNCH(other, c.all, job));
    end_capture(&c);
    replay(&c, 1);
    HAS(graph_text(&c), "launch 0, add; launch 1, twice; launch 2, less: fused");
    ck_assert(graph_counts(&c).launches == 3 && graph_counts(&c).kernels == 1 && !graph_counts(&c).pending);
    ck_assert_float_eq(element(&c, 1, 512), 1.125f);
    ck_assert_float_eq(element(&c, 2, 512), -5.75f);
    ck_assert_float_eq(element(&c, 2, N - 1), 2 * first_value(1, N - 1));
    free_capture(&c);
}

DEVICE_TEST(a_launch_that_meets_another_threads_data_is_not_fused) {
    Capture c = begin_capture(KJIT_SPECIALIZE_EAGER);
    OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], c.rows[1], 10.0f, N));
    OK(KJIT_LAUNCH(named("reverse"), c.all, c.rows[1], c.rows[2], N));
    OK(KJIT_LAUNCH(named("twice"), c.all, c.rows[2] + 1, c.rows[3], N - 1));
    // This overwrites what the last one's neighbours read.
    OK(KJIT_LAUNCH(named("set"), c.all, c.rows[2], N));
    end_capture(&c);
    replay(&c, 1);
    HAS(graph_text(&c), "not fused with the launch before: a thread may touch what another thread wrote or read");
    ck_assert(graph_counts(&c).kernels == 4 && graph_counts(&c).depth == 4);
    for (int i = 0; i < N - 1; i += 63) ck_assert_float_eq(element(&c, 3, i), 2 * first_value(10, N - 2 - i));
    free_capture(&c);
}

// NVRTC would work out the function of a constant that it could forward, and more exactly than the GPU does.
DEVICE_TEST(a_fused_kernel_does_not_fold_what_the_one_before_stored) {
    Capture c = begin_capture(KJIT_SPECIALIZE_VERIFY);
    OK(KJIT_LAUNCH(named("set"), c.all, c.rows[0], N));
    OK(KJIT_LAUNCH(named("exponent"), c.all, c.rows[0], c.rows[1], N));
    end_capture(&c);
    replay(&c, 2);
    ck_assert(graph_counts(&c).kernels == 1 && graph_counts(&c).verified_replays == 2);
    HAS(graph_text(&c), "verified against the captured graph: 2 replays");
    ck_assert_float_eq_tol(element(&c, 1, 7), 12.1825f, 1e-3f);
    free_capture(&c);
}

// Alone, NVRTC makes a minimum of the selection, which takes the other zero.
DEVICE_TEST(a_fused_kernel_picks_the_zero_that_it_picks_alone) {
    Capture c = begin_capture(KJIT_SPECIALIZE_VERIFY);
    OK(KJIT_LAUNCH(named("scale"), c.all, c.rows[0], -0.0f, N));
    OK(KJIT_LAUNCH(named("negative_part"), c.all, c.rows[0], c.rows[1], N));
    end_capture(&c);
    replay(&c, 1);
    ck_assert(graph_counts(&c).kernels == 1 && graph_counts(&c).verified_replays == 1 && element(&c, 1, 3) == 0);
    free_capture(&c);
}

DEVICE_TEST(kernels_that_load_whole_structs_fuse) {
    Capture c = begin_capture(KJIT_SPECIALIZE_EAGER);
    for (int i = 0; i < 3; i++) OK(KJIT_LAUNCH(named("swap"), c.all, (void *)c.rows[i], (void *)c.rows[i + 1], HALF));
    end_capture(&c);
    replay(&c, 1);
    ck_assert(graph_counts(&c).kernels == 1 && element(&c, 3, 6) == first_value(0, 7));
    free_capture(&c);
}

DEVICE_TEST(a_flag_does_not_overtake_the_work_before_it) {
    Capture c = begin_capture(KJIT_SPECIALIZE_EAGER);
    OK(KJIT_LAUNCH(named("set"), c.all, c.rows[0], N));
    OK(KJIT_LAUNCH(named("mark"), one_thread(&c), c.rows[1], 1));
    end_capture(&c);
    replay(&c, 1);
    HAS(graph_text(&c), "keeps its place: it may be setting a flag\n    not fused");
    ck_assert_uint_eq(graph_counts(&c).depth, 2);
    free_capture(&c);
}

CPU_TEST(verify_does_not_run_a_graph_on_memory_that_it_has_not_saved) {
    static float memory[2][N];
    kjit_buffer *halves[2];
    for (int i = 0; i < 2; i++) OK(kjit_buffer_wrap(&halves[i], device_context(), memory[i], sizeof memory[i], NULL));
    Capture c = begin_capture(KJIT_SPECIALIZE_VERIFY);
    OK(KJIT_LAUNCH(named("count_back"), c.all, memory[1], N));
    end_capture(&c);
    replay(&c, 1);
    HAS(graph_text(&c), "`end` may stand for the end of the allocation before it");
    ck_assert_float_eq(memory[0][0], 1);
    free_capture(&c);
    for (int i = 0; i < 2; i++) kjit_buffer_free(halves[i]);
}

DEVICE_TEST(launches_that_do_not_conflict_run_side_by_side) {
    Capture c = begin_capture(KJIT_SPECIALIZE_EAGER);
    OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], c.rows[0], 10.0f, N));
    OK(KJIT_LAUNCH(named("reverse"), c.all, c.rows[0], c.rows[1], N));
    c.all = kjit_grid(N / 64, 64), c.all.stream = c.stream;
    OK(KJIT_LAUNCH(named("reverse"), c.all, c.rows[0], c.rows[2], N));
    OK(KJIT_LAUNCH(named("reverse"), c.all, c.rows[1] + HALF, c.rows[3], N));
    end_capture(&c);
    replay(&c, 1);
    HAS(graph_text(&c), "runs side by side\n");
    ck_assert(graph_counts(&c).kernels == 4 && graph_counts(&c).depth == 3);
    ck_assert_float_eq(element(&c, 3, 0), first_value(10, N / 2));
    ck_assert_float_eq(element(&c, 3, N - 1), first_value(10, N / 2 - 1));
    free_capture(&c);
}

DEVICE_TEST(work_that_cannot_be_seen_into_keeps_its_place) {
    Capture c = begin_capture(KJIT_SPECIALIZE_EAGER);
    kjit_buffer *pool = kjit_array_describe(c.pool)->buffer;
    kjit_array *pointer = array_of(KJIT_U64, 1, (const void *)&c.rows[1]);
    OK(KJIT_LAUNCH(named("set"), c.all, c.rows[0], N));
    OK(kjit_buffer_copy_on(c.stream, pool, sizeof(float[N]), pool, 0, sizeof(float[N])));
    OK(KJIT_LAUNCH(named("follow"), c.all, kjit_array_data(pointer), N));
    OK(KJIT_LAUNCH(named("twice"), c.all, c.rows[1], c.rows[2], N));
    end_capture(&c);
    replay(&c, 1);
    HAS(graph_text(&c), "keeps its place: it follows a pointer from memory");
    HAS(graph_text(&c), "other work: left as captured");
    ck_assert_uint_eq(graph_counts(&c).depth, 4);
    ck_assert_float_eq(element(&c, 2, 9), 7);
    free_capture(&c);
}

DEVICE_TEST(launches_that_share_a_variable_stay_in_order) {
    Capture c = begin_capture(KJIT_SPECIALIZE_EAGER);
    OK(KJIT_LAUNCH(named("keep"), one_thread(&c), c.rows[3]));
    OK(KJIT_LAUNCH(named("recall"), one_thread(&c), c.rows[0]));
    OK(KJIT_LAUNCH(named("bump"), one_thread(&c)));
    OK(KJIT_LAUNCH(named("recall"), one_thread(&c), c.rows[1]));
    end_capture(&c);
    replay(&c, 1);
    ck_assert_uint_eq(graph_counts(&c).depth, 4);
    ck_assert(element(&c, 0, 0) == 3 && element(&c, 1, 0) == 4);
    free_capture(&c);
}

DEVICE_TEST(a_time_step_in_a_graph_is_not_bound) {
    Capture c = begin_capture(KJIT_SPECIALIZE_EAGER);
    for (int step = 0; step < 300; step++) OK(KJIT_LAUNCH(named("mark"), one_thread(&c), c.rows[0], step));
    end_capture(&c);
    replay(&c, 1);
    ck_assert_uint_le(counts_of(named("mark")).compiled, 2);
    ck_assert_float_eq(element(&c, 0, 299), 299);
    free_capture(&c);
}

DEVICE_TEST(off_leaves_a_graph_as_captured) {
    Capture c = begin_capture(KJIT_SPECIALIZE_OFF);
    for (int i = 0; i < 2; i++) OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], c.rows[0], 1.0f, N));
    end_capture(&c);
    OK(kjit_wait_for_variants(device_context()));
    replay(&c, 5);
    HAS(graph_text(&c), "runs as captured: specialising is off");
    ck_assert(graph_counts(&c).kernels == 2 && !graph_counts(&c).pending && !counts_of(named("add")).compiled);
    ck_assert_float_eq(element(&c, 0, 0), 10);
    free_capture(&c);
}

DEVICE_TEST(verify_names_what_differs_in_a_graph) {
    Capture c = begin_capture(KJIT_SPECIALIZE_VERIFY);
    kjit_array *by = array_of(KJIT_I32, 1, &(int){N});
    // The span is a promise that the kernel breaks, by writing the next row.
    OK(KJIT_LAUNCH(named("stray"), c.all, kjit_arg_span(c.rows[0], sizeof(float[N])), by, N));
    c.all = kjit_grid(N / 64, 64), c.all.stream = c.stream;
    OK(KJIT_LAUNCH(named("add"), c.all, c.rows[1], c.rows[1], 1.0f, N));
    end_capture(&c);
    kjit_status status = kjit_graph_launch(c.graph, c.stream);
    // A GPU may well run the two in the captured order all the same.
    if (status != KJIT_OK || !tests_gpu()) {
        FAILS(status, KJIT_ERROR_CHECK, "when it runs side by side: in what launch 1, add, writes, y[");
        HAS(kjit_error_message(), ", not 8");
        ck_assert_float_eq(element(&c, 1, 5), 8);
    }
    free_capture(&c);
}

DEVICE_TEST(verify_says_when_it_cannot_compare_a_graph) {
    Capture c = begin_capture(KJIT_SPECIALIZE_VERIFY);
    kjit_array *pointer = array_of(KJIT_U64, 1, (const void *)&c.rows[1]);
    OK(KJIT_LAUNCH(named("follow"), c.all, kjit_array_data(pointer), N));
    end_capture(&c);
    replay(&c, 1);
    HAS(kjit_check_warnings(), "cannot compare the graph's forms, so it ran as captured: launch 0, follow: it follows");
    ck_assert(graph_counts(&c).unverified_replays == 1 && element(&c, 1, 0) == 2);
    free_capture(&c);
}

GPU_TEST(a_graph_captured_on_its_first_launches_specialises_by_itself) {
    Capture c = begin_capture(KJIT_SPECIALIZE_AUTO);
    for (int i = 0; i < 12; i++) OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], c.rows[0], 1.0f, N));
    OK(KJIT_LAUNCH(named("reverse"), c.all, c.rows[0], c.rows[1], N));
    end_capture(&c);
    int replays = 0;
    for (; graph_counts(&c).pending && replays < 50000; replays++) {
        replay(&c, 1);
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    ck_assert_uint_eq(graph_counts(&c).pending, 0);
    HAS(graph_text(&c), "launch 11, add: fused");
    if (kjit_context_device(device_context())->arch >= 90) HAS(graph_text(&c), "overlapped early: ");
    ck_assert_float_eq(element(&c, 1, N - 1), 12.0f * (float)replays);
    free_capture(&c);
}

GPU_TEST(another_librarys_work_keeps_its_place_in_a_graph) {
    Capture c = begin_capture(KJIT_SPECIALIZE_AUTO);
    use_primary_context();
    OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], c.rows[0], 1.0f, N));
    CU(cuMemcpyAsync, c.rows[1], c.rows[0], sizeof(float[N]), kjit_stream_handle(c.stream));
    CU(cuMemcpyAsync, c.rows[2], c.rows[1], sizeof(float[N]), kjit_stream_handle(c.stream));
    OK(KJIT_LAUNCH(named("twice"), c.all, c.rows[2], c.rows[3], N));
    end_capture(&c);
    OK(kjit_wait_for_variants(device_context()));
    for (int i = 1; i <= 40; i++) {
        replay(&c, 1);
        ck_assert_float_eq(element(&c, 3, 0), 2.0f * (float)i);
    }
    ck_assert(graph_counts(&c).depth == 4 && !graph_counts(&c).pending);
    HAS(graph_text(&c), "in order: ");
    free_capture(&c);
}

DEVICE_TEST(the_branches_of_a_capture_join_as_they_did) {
    Capture c = begin_capture(KJIT_SPECIALIZE_VERIFY);
    kjit_config aside = c.all;
    OK(kjit_stream_new(&aside.stream, device_context()));
    OK(KJIT_LAUNCH(named("set"), c.all, c.rows[0], N));
    OK(kjit_stream_fork(c.stream, &aside.stream, 1));
    OK(KJIT_LAUNCH(named("twice"), aside, c.rows[0], c.rows[1], N));
    OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], c.rows[2], 1.0f, N));
    OK(kjit_stream_join(c.stream, &aside.stream, 1));
    OK(KJIT_LAUNCH(named("reverse"), c.all, c.rows[1] + HALF, c.rows[3], N));
    end_capture(&c);
    replay(&c, 1);
    ck_assert(element(&c, 3, 0) == 3.5f && element(&c, 3, N - 1) == 5 && graph_counts(&c).verified_replays == 1);
    kjit_stream_free(aside.stream);
    free_capture(&c);
}

// Each replay adds to the last one's result, and only the graph itself orders them.
GPU_TEST(replays_on_two_streams_stay_in_order_while_the_forms_change) {
    Capture c = begin_capture(KJIT_SPECIALIZE_AUTO);
    kjit_stream *streams[2] = {c.stream};
    OK(kjit_stream_new(&streams[1], device_context()));
    for (int i = 0; i < 8; i++) OK(KJIT_LAUNCH(named("reverse"), c.all, c.rows[i % 2], c.rows[!(i % 2)], N));
    OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], c.rows[0], 1.0f, N));
    end_capture(&c);
    OK(kjit_wait_for_variants(device_context()));
    for (int i = 0; i < 60; i++) OK(kjit_graph_launch(c.graph, streams[i % 2]));
    ck_assert_float_eq(element(&c, 0, 512), 60.125f);
    kjit_stream_free(streams[1]);
    free_capture(&c);
}
