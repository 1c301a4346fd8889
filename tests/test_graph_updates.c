// New arguments for the launches of a graph.
#include "tests/graphs.h"

// Row 2 becomes twice the sum of row 0 and 1.
static Capture capture_pair(kjit_specialize mode) {
    Capture c = begin_capture(mode);
    OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], c.rows[1], 1.0f, N));
    OK(KJIT_LAUNCH(named("twice"), c.all, c.rows[1], c.rows[2], N));
    end_capture(&c);
    replay(&c, 1);
    return c;
}

TEST_ROUNDS(an_update_takes_effect_in_every_mode, NEEDS_ANY_DEVICE, NULL, 4) {
    Capture c = capture_pair((kjit_specialize)(KJIT_SPECIALIZE_AUTO + test_round));
    for (int i = 0; i < 48; i++) {
        if (i == 4) OK(kjit_wait_for_variants(device_context()));
        OK(KJIT_UPDATE(c.graph, 0, c.all, c.rows[3 + i % 4], c.rows[1], (float)i, N));
        replay(&c, 1);
        ck_assert_float_eq(element(&c, 2, 0), 2.0f * (float)(3 + i % 4 + i));
    }
    ck_assert_uint_eq(graph_counts(&c).pending, 0);
    free_capture(&c);
}

DEVICE_TEST(a_new_input_keeps_a_graph_fused) {
    Capture c = capture_pair(KJIT_SPECIALIZE_EAGER);
    unsigned compiled = counts_of(named("add")).compiled;
    OK(KJIT_UPDATE(c.graph, 0, c.all, c.rows[5], c.rows[1], 3.0f, N));
    replay(&c, 1);
    ck_assert(graph_counts(&c).kernels == 1 && counts_of(named("add")).compiled == compiled);
    ck_assert_float_eq(element(&c, 2, 0), 16);
    free_capture(&c);
}

DEVICE_TEST(an_update_that_makes_threads_meet_undoes_a_fusion) {
    Capture c = capture_pair(KJIT_SPECIALIZE_EAGER);
    OK(KJIT_UPDATE(c.graph, 0, c.all, c.rows[5], c.rows[1] - 256, 3.0f, N));
    replay(&c, 1);
    ck_assert_uint_eq(graph_counts(&c).kernels, 2);
    ck_assert_float_eq(element(&c, 2, 0), 2 * first_value(8, 256));
    free_capture(&c);
}

DEVICE_TEST(a_size_that_updates_keep_changing_stops_making_variants) {
    Capture c = capture_pair(KJIT_SPECIALIZE_EAGER);
    for (int n = 1; n < 40; n++) {
        OK(KJIT_UPDATE(c.graph, 1, kjit_grid(n, 32), c.rows[7], c.rows[3], 32 * n - 1));
        replay(&c, 1);
        ck_assert(element(&c, 3, 32 * n - 2) > 14 && element(&c, 3, 32 * n - 1) < 4);
    }
    ck_assert_uint_le(counts_of(named("twice")).compiled, 4);
    free_capture(&c);
}

DEVICE_TEST(an_update_reaches_an_integer_that_is_always_bound) {
    Capture c = capture_pair(KJIT_SPECIALIZE_EAGER);
    OK(kjit_kernel_bind(named("twice"), "n", KJIT_BIND_ALWAYS));
    for (int n = 1; n < 6; n++) {
        OK(KJIT_UPDATE(c.graph, 1, c.all, c.rows[7], c.rows[3], n));
        replay(&c, 1);
        ck_assert(element(&c, 3, n - 1) >= 14 && element(&c, 3, n) < 4);
    }
    free_capture(&c);
}

DEVICE_TEST(an_update_keeps_its_arrays_alive) {
    Capture c = capture_pair(KJIT_SPECIALIZE_EAGER);
    static float nine[N] = {9};
    kjit_array *input;
    OK(kjit_array_from_host(&input, device_context(), KJIT_F32, N, nine));
    kjit_arg args[] = {kjit_arg_array(input), kjit_arg_pointer(c.rows[1]), kjit_arg_float(1), kjit_arg_int(N)};
    OK(kjit_graph_update(c.graph, 0, NULL, args, COUNT_OF(args)));
    kjit_array_free(input);
    replay(&c, 1);
    ck_assert_float_eq(element(&c, 2, 0), 20);
    free_capture(&c);
}

DEVICE_TEST(a_bad_update_changes_nothing) {
    Capture c = capture_pair(KJIT_SPECIALIZE_EAGER);
    FAILS(KJIT_UPDATE(c.graph, 2, c.all, 1), KJIT_ERROR_ARGUMENT, "no launch 2: it has 2, which are numbered from 0");
    FAILS(KJIT_UPDATE(c.graph, 1, c.all, c.rows[5]), KJIT_ERROR_ARGUMENT, "takes 3 arguments, but got 1");
    FAILS(KJIT_UPDATE(c.graph, 1, c.all, c.rows[5], 0.5, N), KJIT_ERROR_ARGUMENT, "parameter 2, 'y'");
    FAILS(KJIT_UPDATE(c.graph, 1, kjit_grid(1, 2048), c.rows[5], c.rows[2], N), KJIT_ERROR_LAUNCH, "2048 along x");
    FAILS(KJIT_UPDATE(c.graph, 1, kjit_grid(0, 32), c.rows[5], c.rows[2], N), KJIT_ERROR_ARGUMENT, "empty grid");
    FAILS(kjit_graph_update(NULL, 0, NULL, NULL, 0), KJIT_ERROR_ARGUMENT, "'graph' is NULL");
    replay(&c, 1);
    ck_assert_float_eq(element(&c, 2, 0), 2);
    free_capture(&c);
}

// Whatever fails, a replay that succeeds has the right result.
TEST_ROUNDS(each_allocation_of_a_graph_may_fail, NEEDS_CPU_DEVICE, NULL, 2) {
    for (size_t failing = 1;; failing++) {
        Capture c = begin_capture(test_round ? KJIT_SPECIALIZE_EAGER : KJIT_SPECIALIZE_VERIFY);
        OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], c.rows[1], 1.0f, N));
        OK(KJIT_LAUNCH(named("twice"), c.all, c.rows[1], c.rows[2], N));
        end_capture(&c);
        allocation_count = 0;
        allocation_to_fail = failing;
        kjit_status status = kjit_graph_launch(c.graph, c.stream);
        if (status == KJIT_OK) status = KJIT_UPDATE(c.graph, 0, c.all, c.rows[3], c.rows[1], 1.0f, N);
        if (status == KJIT_OK) status = kjit_graph_launch(c.graph, c.stream);
        bool has_failed = allocation_count >= failing;
        allocation_to_fail = 0;
        ck_assert_msg(status == KJIT_OK || (has_failed && status == KJIT_ERROR_MEMORY), "%s", kjit_error_message());
        if (status == KJIT_OK) ck_assert_float_eq(element(&c, 2, 0), 8);
        free_capture(&c);
        if (!has_failed) break;
    }
}
