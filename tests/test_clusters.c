// Launches with clusters, launches that overlap, and kernels at the limits of parameters and registers.
#include "tests/harness.h"

static kjit_config in_clusters(kjit_config config, uint64_t x, uint64_t y) {
    config.cluster = kjit_xyz(x, y, 1);
    return config;
}

// Each block gives the index of the next block in its cluster.
static kjit_kernel *neighbours(const char *attribute) {
    return kernel_of(TEXT("#include <cooperative_groups.h>\n"
                          "__global__ void %s k(int *out) {\n"
                          "    auto cluster = cooperative_groups::this_cluster();\n"
                          "    __shared__ int index;\n"
                          "    if (threadIdx.x == 0) index = cooperative_groups::this_grid().block_rank();\n"
                          "    cluster.sync();\n"
                          "    int next = (cluster.block_rank() + 1) %% cluster.num_blocks();\n"
                          "    if (threadIdx.x == 0) out[index] = *cluster.map_shared_rank(&index, next);\n"
                          "    cluster.sync();\n"
                          "}",
                          attribute),
                     "k");
}

static void assert_neighbours(kjit_array *out, int blocks, int size) {
    int *found = ARENA_ARRAY(&test_arena, int, (size_t)blocks);
    OK(kjit_array_to_host(out, (size_t)blocks, found));
    for (int i = 0; i < blocks; i++) ck_assert_int_eq(found[i], i / size * size + (i + 1) % size);
}

// The grid is larger than any cooperative one.
DEVICE_TEST(a_launch_chooses_its_clusters_in_every_mode) {
    enum { BLOCKS = 4800 };
    if (!device_has_sm_90()) return;
    kjit_kernel *kernel = neighbours("");
    kjit_array *out = array_of(KJIT_I32, BLOCKS, NULL);
    const int sizes[] = {[KJIT_SPECIALIZE_AUTO] = 1,
                         [KJIT_SPECIALIZE_EAGER] = 3,
                         [KJIT_SPECIALIZE_OFF] = 16,
                         [KJIT_SPECIALIZE_VERIFY] = 8};
    for (kjit_specialize mode = KJIT_SPECIALIZE_AUTO; mode <= KJIT_SPECIALIZE_VERIFY; mode++) {
        OK(kjit_kernel_specialize(kernel, mode));
        OK(KJIT_LAUNCH(kernel, in_clusters(kjit_grid(BLOCKS, 32), (uint64_t)sizes[mode], 1), out));
        assert_neighbours(out, BLOCKS, sizes[mode]);
    }
}

DEVICE_TEST(a_launch_must_fit_the_kernels_clusters) {
    if (!device_has_sm_90()) return;
    kjit_kernel *fixed = neighbours("__cluster_dims__(4)"), *open = neighbours("__cluster_dims__()");
    kjit_array *out = array_of(KJIT_I32, 12, NULL);
    SAME_BYTES(kjit_kernel_describe(fixed)->cluster, ((unsigned[]){4, 1, 1}), sizeof(unsigned[3]));
    FAILS(KJIT_LAUNCH(fixed, kjit_grid(6, 32), out), KJIT_ERROR_LAUNCH,
          "a grid of 6 x 1 x 1 blocks cannot be cut into clusters of 4 x 1 x 1");
    FAILS(KJIT_LAUNCH(fixed, in_clusters(kjit_grid(8, 32), 2, 1), out), KJIT_ERROR_LAUNCH,
          "clusters of 2 x 1 x 1 blocks, but its __cluster_dims__ are 4 x 1 x 1");
    FAILS(KJIT_LAUNCH(open, kjit_grid(8, 32), out), KJIT_ERROR_LAUNCH, "gives no size, so the launch must");
    FAILS(KJIT_LAUNCH(open, in_clusters(kjit_grid(17, 32), 17, 1), out), KJIT_ERROR_LAUNCH,
          "17 x 1 x 1 blocks is too large");
    FAILS(KJIT_LAUNCH(open, in_clusters(kjit_grid(2, 32), 2, 2), out), KJIT_ERROR_LAUNCH, "clusters of 2 x 2 x 1");
    kjit_config cover = kjit_cover(9 * 32);
    cover.block.x = 32;
    OK(KJIT_LAUNCH(fixed, cover, out));
    assert_neighbours(out, 12, 4);
    OK(KJIT_LAUNCH(open, in_clusters(kjit_grid(12, 32), 2, 1), out));
    assert_neighbours(out, 12, 2);
}

DEVICE_TEST(a_grid_barrier_is_refused_in_clusters) {
    if (!device_has_sm_90()) return;
    kjit_kernel *kernel = kernel_of(
        "#include <cooperative_groups.h>\n__global__ void k() { cooperative_groups::this_grid().sync(); }", "k");
    FAILS(KJIT_LAUNCH(kernel, in_clusters(kjit_grid(2, 32), 2, 1)), KJIT_ERROR_LAUNCH,
          "no cooperative launch with clusters");
}

DEVICE_TEST(a_kernel_that_cannot_see_its_clusters_may_be_rescheduled) {
    enum { COUNT = 7 * 3 * 32 };
    if (!device_has_sm_90()) return;
    kjit_kernel *kernel =
        kernel_of("__global__ void k(int *out) { int i = blockIdx.x * 32 + threadIdx.x; out[i] = i; }", "k");
    kjit_array *out = array_of(KJIT_I32, COUNT, NULL);
    int found[COUNT];
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(kjit_kernel_schedule(kernel, "axes=0,1 tile=4,1 block=128,1"));
    OK(KJIT_LAUNCH(kernel, in_clusters(kjit_grid(COUNT / 32, 32), 7, 1), out));
    HAS(explained(kernel), "launched as: 2 blocks");
    OK(kjit_array_to_host(out, COUNT, found));
    for (int i = 0; i < COUNT; i++) ck_assert_int_eq(found[i], i);
}

DEVICE_TEST(a_graph_keeps_a_launchs_clusters) {
    if (!device_has_sm_90()) return;
    kjit_kernel *kernel = neighbours("");
    kjit_array *first = array_of(KJIT_I32, 12, NULL), *second = array_of(KJIT_I32, 12, NULL);
    kjit_config config = in_clusters(kjit_grid(12, 32), 3, 1), other = in_clusters(kjit_grid(12, 32), 2, 1);
    kjit_graph *graph;
    OK(kjit_stream_new(&config.stream, device_context()));
    OK(kjit_capture_begin(config.stream));
    OK(KJIT_LAUNCH(kernel, config, first));
    OK(kjit_capture_end(&graph, config.stream));
    OK(kjit_graph_launch(graph, config.stream));
    assert_neighbours(first, 12, 3);
    FAILS(KJIT_UPDATE(graph, 0, other, second), KJIT_ERROR_ARGUMENT, "cannot change a launch's cluster");
    OK(KJIT_UPDATE(graph, 0, config, second));
    OK(kjit_graph_launch(graph, config.stream));
    assert_neighbours(second, 12, 3);
}

DEVICE_TEST(kjit_run_takes_a_cluster_size) {
    if (!device_has_sm_90()) return;
    const char *path =
        write_text("k.cu", "__global__ void k(int *out) { out[blockIdx.y] = __clusterRelativeBlockRank(); }");
    const char *command =
        TEXT("kjit run %s k --device %s --grid 1,6 --block 1 out=fill:6:9 --print out", path, test_device);
    ck_assert_str_eq(SUCCEEDS(shell("%s --cluster 1,3", command)), "0 1 2 0 1 2\n");
    HAS(shell("%s --cluster 1,4", command).err, "a grid of 1 x 6 x 1 blocks cannot be cut into clusters of 1 x 4 x 1");
    HAS(shell("%s --cluster 0", command).err, "--cluster needs at least one block");
}

// Each launch lets the next start at once, and is slow to write what that reads.
static const char relay[] = "__global__ void k(const int *in, int *out) {\n"
                            "    cudaTriggerProgrammaticLaunchCompletion();\n"
                            "    cudaGridDependencySynchronize();\n"
                            "    int value = in[63 - threadIdx.x];\n"
                            "    __nanosleep(20000);\n"
                            "    out[threadIdx.x] = value + 1;\n"
                            "}";

DEVICE_TEST(launches_that_overlap_wait_where_they_ask_to) {
    enum { THREADS = 64, LAUNCHES = 40 };
    if (!device_has_sm_90()) return;
    kjit_kernel *kernel = kernel_of(relay, "k");
    kjit_array *arrays[] = {array_of(KJIT_I32, THREADS, NULL), array_of(KJIT_I32, THREADS, NULL)};
    kjit_config config = kjit_grid(1, THREADS);
    kjit_graph *graph;
    int found[THREADS];
    config.overlaps = true;
    OK(kjit_stream_new(&config.stream, device_context()));
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    for (int i = 0; i < 2 * LAUNCHES; i++) {
        if (i == LAUNCHES) OK(kjit_capture_begin(config.stream));
        OK(KJIT_LAUNCH(kernel, config, arrays[i % 2], arrays[1 - i % 2]));
    }
    OK(kjit_capture_end(&graph, config.stream));
    OK(kjit_graph_launch(graph, config.stream));
    OK(kjit_array_to_host(arrays[0], THREADS, found));
    for (int i = 0; i < THREADS; i++) ck_assert_int_eq(found[i], 2 * LAUNCHES);
    HAS(explained(kernel), "the kernel has a fence");
}

TEST(a_kernel_that_waits_for_a_launch_makes_no_read_only_load) {
    const char *waits[] = {"cudaGridDependencySynchronize()", "asm volatile(\"griddepcontrol.wait;\" ::: \"memory\")",
                           "cudaTriggerProgrammaticLaunchCompletion()"};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        const char *path =
            write_text("k.cu", TEXT("__device__ int get(const int *__restrict__ p) { return *p; }\n"
                                    "__global__ void k(const int *__restrict__ in, int *__restrict__ out) {\n"
                                    "    %s;\n"
                                    "    out[0] = in[0] + get(in + 9) + __ldg((const int2 *)in + __ldg(in + 7)).y;\n"
                                    "}",
                                    waits[i]));
        const char *commands[] = {TEXT("kjit %s", path), TEXT("kjit specialize %s k --grid 1 --block 1", path)};
        for (size_t j = 0; j < COUNT_OF(commands); j++) {
            const char *ptx = SUCCEEDS(shell("%s --emit ptx --arch sm_90", commands[j]));
            ck_assert_int_eq(!strstr(ptx, ".nc."), !!strstr(ptx, "griddepcontrol.wait"));
        }
    }
}

// The second kernel does not wait, and tells the first that it has begun. The first gives up after about a second.
GPU_TEST(a_launch_that_overlaps_starts_before_the_last_has_ended) {
    if (!device_has_sm_90()) return;
    kjit_kernel *first = kernel_of("__global__ void k(volatile int *x) {\n"
                                   "    cudaTriggerProgrammaticLaunchCompletion();\n"
                                   "    for (int i = 0; i < 1000 && !x[0]; i++) __nanosleep(1000000);\n"
                                   "    x[1] = x[0];\n"
                                   "}",
                                   "k");
    kjit_kernel *second = kernel_of("__global__ void k(volatile int *x) { x[0] = 1; }", "k");
    kjit_array *x = array_of(KJIT_I32, 2, NULL);
    kjit_config config = kjit_grid(1, 1);
    int found[2];
    OK(kjit_stream_new(&config.stream, device_context()));
    OK(KJIT_LAUNCH(first, config, x));
    config.overlaps = true;
    OK(KJIT_LAUNCH(second, config, x));
    OK(kjit_array_to_host(x, 2, found));
    ck_assert_int_eq(found[1], 1);
}

DEVICE_TEST(a_config_of_the_first_release_has_no_clusters) {
    kjit_kernel *kernel = kernel_of("__global__ void k(int *out) { *out = gridDim.x; }", "k");
    kjit_array *out = array_of(KJIT_I32, 1, NULL);
    kjit_config config = in_clusters(kjit_grid(1, 1), 5, 1);
    int found;
    config.size = offsetof(kjit_config, cluster);
    OK(KJIT_LAUNCH(kernel, config, out));
    OK(kjit_array_to_host(out, 1, &found));
    ck_assert_int_eq(found, 1);
}

static const char *with_parameters(int words) {
    return TEXT("struct Big { int v[%d]; };\n"
                "__global__ void k(int *out, Big big, int last) { out[threadIdx.x] = big.v[last - threadIdx.x]; }",
                words);
}

DEVICE_TEST(parameters_may_take_32764_bytes) {
    enum { WORDS = (32764 - 12) / 4 };
    int *big = ARENA_ARRAY(&test_arena, int, WORDS), found[2];
    for (int i = 0; i < WORDS; i++) big[i] = 3 * i;
    kjit_kernel *kernel = kernel_of(with_parameters(WORDS), "k");
    kjit_array *out = array_of(KJIT_I32, 2, NULL);
    for (kjit_specialize mode = KJIT_SPECIALIZE_EAGER; mode <= KJIT_SPECIALIZE_VERIFY; mode++) {
        OK(kjit_kernel_specialize(kernel, mode));
        OK(KJIT_LAUNCH(kernel, kjit_grid(1, 2), out, kjit_arg_struct(big, sizeof(int[WORDS])), WORDS - (int)mode));
        OK(kjit_array_to_host(out, 2, found));
        SAME_BYTES(found, ((int[]){big[WORDS - mode], big[WORDS - mode - 1]}), sizeof found);
    }
    ck_assert(!compile_text(with_parameters(WORDS + 1), KJIT_EMIT_PTX, NULL));
    HAS(kjit_error_message(), "32764 bytes");
}

TEST(bounds_checks_make_no_copy_of_a_large_parameter) {
    static const char *const bodies[] = {"int own[2] = {}; own[*out] = 1; *out = own[0] + big.v[*out];",
                                         "*out = at(big, *out);", "at(big, *out) = 1; *out = big.v[0];"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const char *source = TEXT("struct Big { int v[2000]; };\n"
                                  "__device__ int &at(Big &big, int i) { return big.v[i]; }\n"
                                  "__global__ void k(int *out, Big big) { %s }",
                                  bodies[i]);
        const char *ptx = compile_text(source, KJIT_EMIT_PTX, OPTIONS(.check = true));
        ck_assert_msg(ptx, "%.999s", kjit_error_message());
        const char *frame = strstr(ptx, "__local_depot0[");
        bool is_copied = frame && strcspn(frame, "]") >= strlen("__local_depot0[8000");
        ck_assert_int_eq(is_copied, strstr(bodies[i], "at(big, *out) =") != NULL);
    }
}

DEVICE_TEST(a_large_parameter_is_checked) {
    int *big = ARENA_ARRAY(&test_arena, int, 2000), found;
    kjit_kernel *kernel = checked_kernel_of(with_parameters(2000), "k");
    kjit_array *out = array_of(KJIT_I32, 1, NULL);
    big[1999] = 42;
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), out, kjit_arg_struct(big, sizeof(int[2000])), 1999));
    OK(kjit_array_to_host(out, 1, &found));
    ck_assert_int_eq(found, 42);
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), out, kjit_arg_struct(big, sizeof(int[2000])), 2000), KJIT_ERROR_CHECK,
          "out-of-bounds");
}

TEST(an_older_cuda_takes_4096_bytes_of_parameters) {
    ck_assert(compile_text(with_parameters(1021), KJIT_EMIT_PTX, OPTIONS(.cuda_version = 12000)));
    ck_assert(!compile_text(with_parameters(1022), KJIT_EMIT_PTX, OPTIONS(.cuda_version = 12000)));
    HAS(kjit_error_message(), "more than 4,096 bytes of parameters needs CUDA 12.1");
}

TEST(maxnreg_holds_in_every_variant) {
    const char *path =
        write_text("k.cu", "__global__ void __maxnreg__(40) k(int *out) { out[blockIdx.x * 64 + threadIdx.x] = 1; }");
    const char *commands[] = {
        TEXT("kjit %s", path), TEXT("kjit specialize %s k --grid 4 --block 64 --emit ptx", path),
        TEXT("kjit specialize %s k --grid 4 --block 64 --emit ptx --schedule 'axes=0,1 tile=4,1 block=32,1'", path)};
    for (size_t i = 0; i < COUNT_OF(commands); i++) HAS(SUCCEEDS(shell("%s --arch sm_90", commands[i])), ".maxnreg 40");
}
