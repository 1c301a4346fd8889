// The profile of a context, through the API and $KJIT_PROFILE.
#include "tests/harness.h"

#include <stdlib.h>

#define SOURCE                                                                                         \
    "__global__ void scale(const float *x, float *y, int n) {\n"                                       \
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"                                             \
    "    if (i < n) y[i] = 2 * x[i];\n"                                                                \
    "}\n"                                                                                              \
    "__global__ void spin(float *y) { for (int i = 0; i < 100000; i++) *(volatile float *)y += 1; }\n" \
    "__global__ void unused() {}\n"

typedef struct {
    kjit_context *context;
    kjit_module *module;
    kjit_kernel *scale, *spin;
    kjit_array *x, *y;
    int n;
} Program;

static Program start(kjit_specialize mode, int n, const kjit_compile_options *options) {
    Program p = {.n = n};
    kjit_kernel *unused;
    OK(kjit_open(
        &p.context,
        &(kjit_options){.size = sizeof(kjit_options), .device = test_device, .specialize = mode, .profile = true}));
    OK(kjit_module_from_source(&p.module, p.context, SOURCE, options));
    OK(kjit_kernel_find(&p.scale, p.module, "scale"));
    OK(kjit_kernel_find(&p.spin, p.module, "spin"));
    OK(kjit_kernel_find(&unused, p.module, "unused"));
    kjit_kernel_free(unused);
    OK(kjit_array_new(&p.x, p.context, KJIT_F32, (size_t)n));
    OK(kjit_array_new(&p.y, p.context, KJIT_F32, (size_t)n));
    return p;
}

// The profile is taken after the kernels have been freed, and read after the context has.
static kjit_profile *finish(const Program *p) {
    kjit_profile *profile;
    kjit_kernel_free(p->scale);
    kjit_kernel_free(p->spin);
    kjit_module_free(p->module);
    kjit_array_free(p->x);
    kjit_array_free(p->y);
    OK(kjit_synchronize(p->context));
    OK(kjit_profile_take(&profile, p->context));
    kjit_close(p->context);
    return profile;
}

DEVICE_TEST(a_profile_has_a_row_for_each_kernel_that_ran) {
    Program p = start(KJIT_SPECIALIZE_OFF, 64, NULL);
    double compile_ms = kjit_module_info(p.module)->total_ms;
    for (int i = 0; i < 5; i++) OK(KJIT_LAUNCH(p.scale, kjit_cover(p.n), p.x, p.y, p.n));
    OK(KJIT_LAUNCH(p.scale, kjit_cover(0), p.x, p.y, 0));
    FAILS(KJIT_LAUNCH(p.scale, kjit_cover(p.n), p.x, p.y), KJIT_ERROR_ARGUMENT, "missing");
    OK(KJIT_LAUNCH(p.spin, kjit_grid(1, 1), p.y));
    kjit_profile *profile = finish(&p);
    const kjit_profile_row *first = kjit_profile_at(profile, 0), *second = kjit_profile_at(profile, 1);
    ck_assert_ptr_null(kjit_profile_at(profile, 2));
    ck_assert(first->gpu_ms >= second->gpu_ms && second->gpu_ms > 0);
    const kjit_profile_row *scale = strcmp(first->name, "scale") == 0 ? first : second;
    ck_assert(scale->launches == 5 && scale->timed_launches == 5 && first->launches + second->launches == 6);
    ck_assert(scale->compile_ms == compile_ms && scale->variant_compile_ms == 0 && scale->gain == 0);
    ck_assert_str_eq(scale->reasons, "no variant: specialising is off\n");
    HAS(kjit_profile_text(profile), "\nscale          5 ");
    HAS(kjit_profile_text(profile), "-\n    no variant: specialising is off\n");
    kjit_profile_free(profile);
}

DEVICE_TEST(the_reasons_are_of_the_most_frequent_launch) {
    Program p = start(KJIT_SPECIALIZE_VERIFY, 64, NULL);
    for (int i = 0; i < 3; i++) OK(KJIT_LAUNCH(p.scale, kjit_cover(p.n), p.y, p.y, p.n));
    OK(KJIT_LAUNCH(p.scale, kjit_cover(p.n), p.x, p.y, p.n));
    kjit_profile *profile = finish(&p);
    const kjit_profile_row *row = kjit_profile_at(profile, 0);
    ck_assert(row->launches == 4 && row->timed_launches == 4 && row->variant_compile_ms > 0);
    HAS(row->reasons, "no restrict: `x` may overlap `y`\n");
    HAS(row->reasons, "only the auto mode times its variants\n");
    kjit_profile_free(profile);
}

DEVICE_TEST(checked_launches_are_profiled) {
    Program p = start(KJIT_SPECIALIZE_AUTO, 64, OPTIONS(.check = true));
    OK(KJIT_LAUNCH(p.scale, kjit_cover(p.n), p.x, p.y, p.n));
    kjit_profile *profile = finish(&p);
    ck_assert_uint_eq(kjit_profile_at(profile, 0)->timed_launches, 1);
    HAS(kjit_profile_at(profile, 0)->reasons, "checks");
    kjit_profile_free(profile);
}

DEVICE_TEST(a_graph_has_its_own_row) {
    Program p = start(KJIT_SPECIALIZE_OFF, 64, NULL);
    kjit_config config = kjit_cover(p.n);
    kjit_graph *graph;
    OK(kjit_stream_new(&config.stream, p.context));
    OK(kjit_capture_begin(config.stream));
    for (int i = 0; i < 2; i++) OK(KJIT_LAUNCH(p.scale, config, p.x, p.y, p.n));
    OK(kjit_capture_end(&graph, config.stream));
    for (int i = 0; i < 3; i++) OK(kjit_graph_launch(graph, config.stream));
    kjit_graph_free(graph);
    kjit_stream_free(config.stream);
    kjit_profile *profile = finish(&p);
    const kjit_profile_row *row = kjit_profile_at(profile, 0);
    ck_assert_ptr_null(kjit_profile_at(profile, 1));
    ck_assert_str_eq(row->name, "graph 1");
    ck_assert(row->launches == 3 && row->timed_launches == 3 && row->gpu_ms > 0);
    HAS(row->reasons, "a graph of 2 launches runs as captured");
    kjit_profile_free(profile);
}

static double gain_once_settled(bool is_recalled) {
    Program p = start(KJIT_SPECIALIZE_AUTO, 1 << 22, NULL);
    for (int round = 0; round < 3 || counts_of(p.scale).pending; round++) {
        for (int i = 0; i < 20; i++) OK(KJIT_LAUNCH(p.scale, kjit_cover(p.n), p.x, p.y, p.n));
        OK(kjit_wait_for_variants(p.context));
        OK(kjit_synchronize(p.context));
    }
    kjit_profile *profile = finish(&p);
    const kjit_profile_row *row = kjit_profile_at(profile, 0);
    double gain = row->gain;
    ck_assert_int_eq(strstr(row->reasons, "an earlier run") != NULL, is_recalled);
    ck_assert_uint_eq(row->timed_launches, row->launches);
    kjit_profile_free(profile);
    return gain;
}

GPU_TEST(a_gain_is_measured_and_kept_for_the_next_run) {
    double measured = gain_once_settled(false);
    ck_assert(measured > 0 && gain_once_settled(true) == measured);
}

TEST(a_profile_must_be_asked_for) {
    kjit_profile *profile;
    kjit_context *context = open_on("none");
    FAILS(kjit_profile_take(&profile, context), KJIT_ERROR_ARGUMENT, "KJIT_PROFILE=1");
    ck_assert(!profile && !kjit_profile_at(NULL, 0));
}

#define RUN "kjit run samples/saxpy.kj saxpy --grid 1 --block 4 a=2 x=arange:4 y=fill:4:1 n=4"

DEVICE_TEST(the_variable_prints_the_table) {
    setenv("KJIT_DEVICE", test_device, 1);
    Outcome printed = shell("KJIT_PROFILE=1 " RUN);
    LACKS(SUCCEEDS(printed), "profile");
    HAS(printed.err, "launches      GPU ms     us each  compile ms  variants ms     gain\nsaxpy          1 ");
    ck_assert_ptr_null(strstr(strstr(printed.err, "kjit's profile") + 1, "kjit's profile"));
    LACKS(shell("KJIT_PROFILE=0 " RUN).err, "profile");
    LACKS(shell("KJIT_PROFILE=%s/table " RUN, scratch_dir).err, "profile");
    HAS(read_text(TEXT("%s/table", scratch_dir)), "\nsaxpy ");
}
