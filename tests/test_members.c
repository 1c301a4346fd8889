// The members of a struct argument count as arguments do.
#include "runtime/bundle/bundle.h"
#include "runtime/launch/module.h"
#include "tests/harness.h"

#include <stdlib.h>

#define JOB                                                                  \
    "struct Job {\n"                                                         \
    "    const int *x; int *y; int n; signed char by; float scale;\n"        \
    "    __device__ int at(int i) const { return x[i]; }\n"                  \
    "    __device__ void shrink() { n /= 2; }\n"                             \
    "};\n"                                                                   \
    "__device__ void put(Job job, int i, int value) { job.y[i] = value; }\n" \
    "__device__ void shrink(const Job &job) { const_cast<Job &>(job).n /= 2; }\n"

typedef struct {
    const int *x;
    int *y;
    int n;
    signed char by;
    float scale;
} Job;

enum { COUNT = 8 };

static const char *source_with(const char *parameter, const char *body) {
    return TEXT(JOB "__global__ void k(%s job) { int i = blockIdx.x * blockDim.x + threadIdx.x; %s }\n", parameter,
                body);
}

static kjit_kernel *kernel_with(const char *parameter, const char *body, kjit_specialize mode) {
    kjit_kernel *kernel = kernel_of(source_with(parameter, body), "k");
    OK(kjit_kernel_specialize(kernel, mode));
    return kernel;
}

static kjit_array *counting(void) { return array_of(KJIT_I32, COUNT, (int[COUNT]){1, 2, 3, 4, 5, 6, 7, 8}); }

// Gives the elements of `result`.
static const char *launched(kjit_kernel *kernel, unsigned threads, Job job, kjit_array *result) {
    int y[COUNT];
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, threads), kjit_arg_struct(&job, sizeof job)));
    OK(kjit_array_to_host(result, COUNT, y));
    return TEXT("%d %d %d %d %d %d %d %d", y[0], y[1], y[2], y[3], y[4], y[5], y[6], y[7]);
}

DEVICE_TEST(members_are_bound_and_proven_apart_however_they_are_reached) {
    static const struct {
        const char *parameter, *body;
    } rows[] = {
        {"Job", "if (i < job.n / 2) job.y[i] = job.x[i] * job.by * job.scale;"},
        {"const __grid_constant__ Job", "if (i < job.n / 2) job.y[i] = job.x[i] * job.by * job.scale;"},
        {"const Job", "if (i < job.n / 2) put(job, i, job.at(i) * job.by * job.scale);"},
        {"Job", "job.n /= 2, job.y += i; if (i < job.n) *job.y = job.x[i] * job.by * job.scale;"},
        {"Job", "job.shrink(); if (i < job.n) job.y[i] = job.at(i) * job.by * job.scale;"},
        {"Job", "shrink(job); if (i < job.n) job.y[i] = job.x[i] * job.by * job.scale;"},
        {"Job", "auto [x, y, n, by, scale] = job; if (i < n / 2) y[i] = x[i] * by * scale;"},
        {"Job", "[&] { if (i < job.n / 2) job.y[i] = job.x[i] * job.by * job.scale; }();"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (int is_eager = 0; is_eager < 2; is_eager++) {
            kjit_kernel *kernel =
                kernel_with(rows[i].parameter, rows[i].body, is_eager ? KJIT_SPECIALIZE_EAGER : KJIT_SPECIALIZE_OFF);
            kjit_array *y = counting();
            Job job = {kjit_array_data(counting()), kjit_array_data(y), 6, -3, 2};
            ck_assert_str_eq(launched(kernel, COUNT, job, y), "-6 -12 -18 4 5 6 7 8");
            assert_has(explained(kernel), "bound: `job.n` = 6", is_eager, rows[i].body, 0);
            assert_has(explained(kernel), "bound: `job.by` = -3", is_eager, rows[i].body, 0);
            assert_has(explained(kernel), "    restrict: `job.", is_eager, rows[i].body, 0);
        }
    }
}

DEVICE_TEST(members_that_change_or_overlap_get_another_variant) {
    kjit_kernel *kernel =
        kernel_with("Job", "for (int k = 0; k < job.n; k++) job.y[k + 1] = job.x[k];", KJIT_SPECIALIZE_EAGER);
    OK(kjit_kernel_bind(kernel, "job", KJIT_BIND_ALWAYS));
    kjit_array *x = counting(), *y = counting(), *both = counting();
    ck_assert_str_eq(launched(kernel, 1, (Job){kjit_array_data(x), kjit_array_data(y), 2, 0, 0}, y), "1 1 2 4 5 6 7 8");
    ck_assert_str_eq(launched(kernel, 1, (Job){kjit_array_data(x), kjit_array_data(y), 4, 0, 0}, y), "1 1 2 3 4 6 7 8");
    LACKS(explained(kernel), "may overlap");
    ck_assert_str_eq(launched(kernel, 1, (Job){kjit_array_data(both), kjit_array_data(both), 4, 0, 0}, both),
                     "1 1 1 1 1 6 7 8");
    HAS(explained(kernel), "no restrict: `job.x` may overlap `job.y`");
}

DEVICE_TEST(verify_compares_what_a_member_points_to) {
    kjit_kernel *kernel = kernel_with("Job", "put(job, i, job.y[i] + job.at(i));", KJIT_SPECIALIZE_VERIFY);
    kjit_array *y = counting();
    ck_assert_str_eq(launched(kernel, COUNT, (Job){kjit_array_data(counting()), kjit_array_data(y), 0, 0, 0}, y),
                     "2 4 6 8 10 12 14 16");
    HAS(explained(kernel), "verified against the general kernel: 1 launches");
}

CPU_TEST(a_member_that_is_not_bound_leaves_the_grid_bound) {
    kjit_kernel *kernel = kernel_with("Job", "job.y[i] = job.n + job.by;", KJIT_SPECIALIZE_EAGER);
    kjit_array *y = counting();
    OK(kjit_kernel_bind(kernel, "job.n", KJIT_BIND_NEVER));
    ck_assert_str_eq(launched(kernel, 2, (Job){NULL, kjit_array_data(y), 7, 2, 0}, y), "9 9 3 4 5 6 7 8");
    HAS(explained(kernel), "not bound: `job.n`");
    HAS(explained(kernel), "bound: `job.by` = 2");
    HAS(explained(kernel), "bound: a grid of 1");
    FAILS(kjit_kernel_bind(kernel, "job.scale", KJIT_BIND_NEVER), KJIT_ERROR_ARGUMENT, "'job.scale' is float");
    FAILS(kjit_kernel_bind(kernel, "job.bye", KJIT_BIND_NEVER), KJIT_ERROR_NOT_FOUND, "did you mean 'job.by'");
    FAILS(kjit_kernel_bind(kernel, "jo", KJIT_BIND_NEVER), KJIT_ERROR_NOT_FOUND, "no parameter 'jo'");
}

#define MIXED                                                                                                          \
    "struct Base { short first; union { char hidden; }; };\n"                                                          \
    "struct Mixed : Base { unsigned bits : 3; struct { int *p; } rows[2]; int sizes[2]; union { int i; float f; } u; " \
    "};\n"                                                                                                             \
    "__global__ void k(char before, Mixed m) {\n"                                                                      \
    "    m.rows[0].p[0] = before + m.first + m.bits + m.rows[1].p[m.sizes[1]] + m.sizes[threadIdx.x] + m.u.i;\n"       \
    "}\n"

CPU_TEST(a_kernel_lists_the_members_of_its_structs) {
    kjit_kernel *kernel = kernel_of(MIXED, "k");
    const char *all = "";
    const kjit_parameter_info *member;
    for (size_t i = 0; (member = kjit_kernel_member(kernel, i)); i++)
        all = TEXT("%s%s %zu+%zu, ", all, member->name, member->offset, member->size);
    ck_assert_str_eq(all, "m.first 8+2, m.rows[0].p 16+8, m.rows[1].p 24+8, m.sizes 32+8, m.u 40+4, ");
    ck_assert_uint_eq(kjit_kernel_describe(kernel)->parameter_count, 2);
    ck_assert_ptr_null(kjit_kernel_parameter(kernel, 2));
}

DEVICE_TEST(the_command_line_fills_a_struct_member_by_member) {
    const char *run =
        TEXT("kjit run %s k --device %s --grid 1 --block 1 before=1 m.first=20 'm.rows[0].p=0,300' m.u=0,0,0,0",
             write_text("k.cu", MIXED), test_device);
    Outcome outcome =
        shell("%s 'm.rows[1].p=@m.rows[0].p' m.sizes=4000,1 --print 'm.rows[0].p' --specialize verify --explain", run);
    ck_assert_str_eq(SUCCEEDS(outcome), "4321 300\n");
    HAS(outcome.err, "bound: `m.sizes[1]` = 1");
    HAS(outcome.err, "verified against the general kernel");
    static const struct {
        const char *words, *error;
    } rows[] = {
        {"m.sizes=1,1", "'m.rows[1].p' (int *) has no value"},
        {"'m.rows[1].p=null' m.sizes=1", "it needs 2 values, but got 1"},
        {"'m.rows[1].p=null' 'm.sizes=@m.rows[0].p'", "cannot share an array"},
        {"m.size=1,1", "did you mean 'm.sizes'"},
        {"m.first=1", "already has a value"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) HAS(shell("%s %s", run, rows[i].words).err, rows[i].error);
    HAS(shell("kjit tune %s k --device cpu --grid 1 --block 1 job.x=1 job.y=1 job.n=1 job.by=1 job.scale=1",
              write_text("t.cu", source_with("Job", "job.y[0]++;")))
            .err,
        "the tuner could not restore");
}

TEST(a_struct_gets_the_schedule_of_flat_arguments) {
    const char *body = "int sum = 0; for (int k = 0; k < job.n; k++) sum += job.at(i * job.n + k); job.y[i] = sum;";
    const char *path = write_text("k.cu", source_with("Job", body));
    Outcome outcome = shell("kjit specialize %s k --grid 16 --block 256 job.n=4096", path);
    HAS(outcome.err, "staged: 1 read");
    HAS(shell("kjit specialize %s k --grid 16 --block 256", path).err, "not bound: `job.n`");
    HAS(shell("kjit specialize %s k --grid 1 --block 1 job=@job.x job.n=1", path).err, "cannot share an array");
    HAS(outcome.err, "passed again after the arguments: `job.x`, `job.y`, `job.n`\n");
}

TEST(a_member_is_hidden_where_an_argument_would_be) {
    const char *path = write_text("k.cu", source_with("Job", "job.y[i] = __logf(job.n) + (i << job.by);"));
    const char *ptx = SUCCEEDS(shell("kjit specialize %s k --grid 1 --block 8 job.n=3 job.by=40 --emit ptx", path));
    HAS(ptx, "lg2.approx");
    HAS(ptx, "shl.b32");
}

// The first is limited by its number of parameters, and the second by their bytes.
DEVICE_TEST(members_beyond_the_limits_are_read_from_the_struct) {
    static const int counts[] = {100, 1000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const char *sum = "0";
        for (int k = 0; k < 100; k++) sum = TEXT("%s + big.v[%d]", sum, k);
        const char *path =
            write_text("k.cu", TEXT("struct Big { int v[%d]; };\n__global__ void k(Big big, int *y) { *y = %s; }",
                                    counts[i], sum));
        Outcome outcome = shell(
            "kjit run %s k --device %s --grid 1 --block 1 big.v=arange:%d y=0 --print y --specialize verify --explain",
            path, test_device, counts[i]);
        ck_assert_str_eq(SUCCEEDS(outcome), "4950\n");
        HAS(outcome.err, i ? "`big.v[19]`\n" : "`big.v[57]`\n");
    }
}

// A bundle holds the general kernel as a GPU gets it, with its PTX.
TEST(the_general_kernel_reads_a_large_or_volatile_struct_in_place) {
    const char *fields = "a0";
    for (int i = 1; i < 64; i++) fields = TEXT("%s, a%d", fields, i);
    const char *path =
        write_text("k.cu", TEXT("struct Wide { int %s; };\nstruct One { int n; };\n"
                                "__global__ void k(Wide s, int *y) { *y = ((int *)&s)[threadIdx.x] + s.a1; }\n"
                                "__global__ void v(volatile One s, int *y) { s.n += 3, *y = s.n; }\n",
                                fields));
    const char *stores =
        shell("kjit bundle %s --arch sm_90 -o %s/k.kjb && grep -ac st.local %s/k.kjb", path, scratch_dir, scratch_dir)
            .out;
    ck_assert_msg(stores[0] && strtol(stores, NULL, 10) < 8, "it has %s stores to local memory", stores);
}

CPU_TEST(a_member_that_nothing_names_may_be_anything) {
    kjit_kernel *kernel = kernel_of("struct S { const int *unused; int *y; __device__ void set() { y[0] = 9; } };\n"
                                    "__global__ void k(S s) { s.set(); }",
                                    "k");
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_VERIFY));
    const void *pointers[] = {(const void *)12345, kjit_array_data(counting())};
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), kjit_arg_struct((const void *)pointers, sizeof pointers)));
    HAS(explained(kernel), "verified against the general kernel");
    FAILS(kjit_kernel_bind(kernel, "s", KJIT_BIND_NEVER), KJIT_ERROR_ARGUMENT, "only an integer");
}

// Such a bundle's kernels get variants from its IR, so they must know of the same members.
TEST(a_bundle_keeps_the_members_for_the_build_that_wrote_it) {
    kjit_output *output;
    Bundle bundle;
    const char *arch = "sm_90";
    OK(kjit_bundle_source(&output, open_on("none"), source_with("Job", "job.y[i] = job.n;"), &arch, 1, NULL));
    OK(bundle_read(&bundle, &test_arena, (Bytes){kjit_output_data(output), kjit_output_size(output)}));
    const Signature *kernel = bundle.targets.items[0].artifact.kernels.items;
    ck_assert(kernel->parameters.count == 1 && kernel->members.count == 5 && kernel->facts.count == 3);
    ck_assert_str_eq(kernel->facts.items[2].name, "job.n");
    ck_assert_uint_eq(kernel->facts.items[2].offset, offsetof(Job, n));
    kjit_output_free(output);
}

CPU_TEST(a_pointer_in_a_local_struct_may_step_back) {
    kjit_kernel *kernel =
        kernel_with("Job", "struct { const int *end; } view = {job.x}; job.y[i] = view.end[-1];", KJIT_SPECIALIZE_OFF);
    const Signature *signature = kernel->signature;
    ck_assert_str_eq(signature->facts.items[1].name, "job.x");
    ck_assert_uint_eq(signature->steps_back & (ORIGIN(1) | ORIGIN(2)), ORIGIN(1));
}

DEVICE_TEST(members_are_stored_with_the_checks_of_a_launch) {
    kjit_kernel *kernel = kernel_of("struct Job { char step; float *out; };\n"
                                    "__global__ void k(double first, Job job) { *job.out = first + job.step; }",
                                    "k");
    kjit_array *out = array_of(KJIT_F32, 1, NULL);
    kjit_arg step = kjit_arg_int(5), array = kjit_arg_array(out), wrong = kjit_arg_array(array_of(KJIT_I32, 1, NULL));
    char job[16] = {0};
    float found;
    OK(kjit_member_store(job, sizeof job, kernel, 0, &step));
    OK(kjit_member_store(job, sizeof job, kernel, 1, &array));
    FAILS(kjit_member_store(job, sizeof job, kernel, 1, &wrong), KJIT_ERROR_ARGUMENT,
          "'job.out' is float *, but the value is an array of int");
    FAILS(kjit_member_store(job, sizeof job, kernel, 2, &step), KJIT_ERROR_NOT_FOUND, "no member number 2");
    FAILS(kjit_member_store(job, 8, kernel, 1, &array), KJIT_ERROR_ARGUMENT, "a struct of 16 bytes, not 8");
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), 0.5, kjit_arg_struct(job, sizeof job)));
    OK(kjit_array_to_host(out, 1, &found));
    ck_assert(found == 5.5f);
}
