// Making textures and surfaces, and passing them to launches, graphs and the tuner.
#include "tests/graphs.h"
#include "tests/real_driver.h"
#include "tests/textures.h"

#define INDEX "int i = blockIdx.x * blockDim.x + threadIdx.x; "
#define BUFFER MODES(.kind = KJIT_TEXTURE_BUFFER)
#define WRITABLE MODES(.has_surface = true)

static const char doubler[] =
    "__global__ void k(cudaTextureObject_t t, float *out) { " INDEX "out[i] = 2 * tex1Dfetch<float>(t, i); }";
static const char reader[] = "__global__ void k(cudaTextureObject_t t, float *out) { *out = tex1D<float>(t, 1); }";

static float first_of(kjit_array *array) {
    float value;
    OK(kjit_array_to_host(array, 1, &value));
    return value;
}

static void assert_broken(kjit_array *array, const kjit_texture_options *options, const char *rule) {
    kjit_texture *texture;
    FAILS(kjit_texture_new(&texture, array, options), KJIT_ERROR_ARGUMENT, rule);
    ck_assert(!texture);
    kjit_array_free(array);
}

static kjit_array *floats(size_t rank, const int64_t *shape) { return SHAPED(KJIT_F32, rank, shape, NULL); }

DEVICE_TEST(each_broken_rule_of_a_texture_is_named) {
    assert_broken(NULL, NULL, "'array' is NULL");
    assert_broken(floats(SHAPE(4)), MODES(.kind = 3), "3 is not a kjit_texture_kind");
    assert_broken(floats(SHAPE(4)), MODES(.filter = 2), "2 is not a kjit_filter_mode");
    assert_broken(floats(SHAPE(4)), MODES(.read = 2), "2 is not a kjit_read_mode");
    assert_broken(floats(SHAPE(4)), MODES(.address = {0, 4}), "4 is not a kjit_address_mode");
    assert_broken(floats(SHAPE(4, 3)), MODES(.channels = 3), "1, 2 or 4 channels, not 3");
    assert_broken(floats(SHAPE(4, 3)), MODES(.channels = 4), "the array's last axis has 3");
    assert_broken(floats(SHAPE(4)), MODES(.channels = 4), "0 axes besides its channels");
    assert_broken(floats(SHAPE(1, 1, 1, 4)), NULL, "4 axes, and must have 1, 2 or 3");
    assert_broken(floats(SHAPE(4)), MODES(.kind = KJIT_TEXTURE_LAYERED), "1 axis, and must have 2 or 3");
    assert_broken(floats(SHAPE(0, 4)), NULL, "0 texels along y");
    assert_broken(floats(SHAPE(4, 4)), MODES(.address = {0, KJIT_ADDRESS_WRAP}), "along y, it needs normalized");
    assert_broken(floats(SHAPE(4)), MODES(.read = KJIT_READ_NORMALIZED), "only integers of 8 or 16 bits");
    assert_broken(SHAPED(KJIT_F64, SHAPE(4), NULL), NULL, "the array holds double");
    assert_broken(SHAPED(KJIT_U8, SHAPE(4), NULL), MODES(.filter = KJIT_FILTER_LINEAR), "read them normalized");
    assert_broken(floats(SHAPE(4)), MODES(.kind = KJIT_TEXTURE_BUFFER, .has_surface = true), "has no surface");
    assert_broken(floats(SHAPE(4)), MODES(.kind = KJIT_TEXTURE_BUFFER, .filter = KJIT_FILTER_LINEAR), "no filter");
    assert_broken(floats(SHAPE(4)), MODES(.kind = KJIT_TEXTURE_BUFFER, .address = {KJIT_ADDRESS_BORDER}),
                  "no address mode");
    kjit_array *whole = floats(SHAPE(64, 4)), *view;
    OK(kjit_array_transpose(&view, whole, NULL));
    assert_broken(view, NULL, "not contiguous in C order");
    OK(kjit_array_slice(&view, whole, 16, 4));
    assert_broken(view, BUFFER, "starts 256 bytes past a multiple of 512");
    OK(kjit_array_slice(&view, whole, 32, 4));
    kjit_texture_free(texture_of(view, BUFFER));
    kjit_array_free(whole);
}

DEVICE_TEST(a_texture_may_be_as_large_as_cuda_allows_and_no_larger) {
    static const struct {
        size_t rank, axis;
        int64_t most;
        bool is_layered, has_surface;
    } limits[] = {{1, 0, 131072, false, false}, {1, 0, 32768, false, true}, {2, 0, 65536, false, true},
                  {2, 1, 131072, false, true},  {3, 0, 16384, false, true}, {3, 2, 16384, false, true},
                  {2, 0, 2048, true, true},     {2, 1, 32768, true, true},  {3, 1, 32768, true, true}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        int64_t shape[] = {1, 1, 1};
        kjit_texture_options *options = MODES(.kind = limits[i].is_layered, .has_surface = limits[i].has_surface);
        shape[limits[i].axis] = limits[i].most;
        kjit_texture_free(texture_of(floats(limits[i].rank, shape), options));
        shape[limits[i].axis]++;
        assert_broken(floats(limits[i].rank, shape), options, TEXT("has from 1 to %d", (int)limits[i].most));
    }
}

CPU_TEST(a_texture_survives_each_failed_allocation) {
    kjit_array *array = floats(SHAPE(4, 4));
    kjit_texture *texture = NULL;
    size_t failures = 0;
    while (!texture) {
        allocation_count = 0, allocation_to_fail = failures + 1;
        kjit_status status = kjit_texture_new(&texture, array, WRITABLE);
        allocation_to_fail = 0;
        ck_assert_int_eq(status, texture ? KJIT_OK : KJIT_ERROR_MEMORY);
        failures += !texture;
    }
    ck_assert_uint_ge(failures, 4);
    kjit_texture_free(texture);
    kjit_array_free(array);
}

DEVICE_TEST(a_texture_is_a_copy_until_it_is_written) {
    kjit_kernel *kernel = kernel_of(reader, "k");
    kjit_array *array = array_of(KJIT_F32, 2, (float[]){1, 2}), *out = array_of(KJIT_F32, 1, NULL);
    kjit_texture *texture;
    OK(kjit_texture_new(&texture, array, NULL));
    OK(kjit_array_write(array, 2, (float[]){3, 4}));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), texture, out));
    OK(kjit_texture_write(texture, array));
    ck_assert_float_eq(first_of(out), 2);
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), kjit_texture_object(texture), out));
    ck_assert_float_eq(first_of(out), 4);
    FAILS(kjit_texture_write(texture, out), KJIT_ERROR_ARGUMENT, "its axis 0 has 1 elements, not 2");
    FAILS(kjit_texture_read(texture, array_of(KJIT_I32, 2, NULL)), KJIT_ERROR_ARGUMENT, "it holds int, not float");
    kjit_texture_free(texture);
    OK(kjit_texture_new(&texture, array, BUFFER));
    OK(kjit_texture_write(texture, array_of(KJIT_F32, 2, (float[]){5, 6})));
    ck_assert_float_eq(first_of(array), 5);
    FAILS(kjit_texture_write(texture, array), KJIT_ERROR_ARGUMENT, "needs no copy");
    kjit_texture_free(texture);
}

DEVICE_TEST(a_texture_fits_only_an_object_parameter) {
    kjit_kernel *kernel = kernel_of("__global__ void k(cudaSurfaceObject_t s, int n, float *p) {}", "k");
    kjit_texture *texture = texture_of(floats(SHAPE(4)), NULL);
    kjit_config one = kjit_grid(1, 1);
    FAILS(KJIT_LAUNCH(kernel, one, 0, texture, NULL), KJIT_ERROR_ARGUMENT,
          "'n', is int, but the argument is a texture");
    FAILS(KJIT_LAUNCH(kernel, one, 0, 0, texture), KJIT_ERROR_ARGUMENT, "but the argument is a texture");
    FAILS(KJIT_LAUNCH(kernel, one, kjit_arg_surface(texture), 0, NULL), KJIT_ERROR_ARGUMENT, "without has_surface");
    FAILS(KJIT_LAUNCH(kernel, one, kjit_arg_texture(NULL), 0, NULL), KJIT_ERROR_ARGUMENT, "a texture that is NULL");
    ck_assert_uint_eq(kjit_texture_surface(texture), 0);
    kjit_texture_free(texture);
}

GPU_TEST(a_texture_of_another_device_is_refused) {
    kjit_context *cpu = open_on("cpu");
    kjit_texture *texture = texture_of(shaped_in(cpu, KJIT_F32, SHAPE(4), NULL), NULL);
    kjit_array *out = array_of(KJIT_F32, 4, NULL);
    FAILS(KJIT_LAUNCH(kernel_of(reader, "k"), kjit_grid(1, 1), texture, out), KJIT_ERROR_ARGUMENT, "on another device");
    FAILS(kjit_texture_read(texture, out), KJIT_ERROR_ARGUMENT, "on another device");
    kjit_texture_free(texture);
    kjit_close(cpu);
}

GPU_TEST(a_texture_that_cuda_made_is_passed_as_an_integer) {
    enum { LINEAR_MEMORY = 2, FLOATS = 32 };
    kjit_array *array = array_of(KJIT_F32, 1, (float[]){21}), *out = array_of(KJIT_F32, 1, NULL);
    uint64_t resource[18] = {LINEAR_MEMORY, (uintptr_t)kjit_array_data(array), FLOATS | 1ull << 32, sizeof(float)};
    uint64_t sampler[13] = {0}, object;
    use_primary_context();
    CU(cuTexObjectCreate, &object, &resource[0], &sampler[0], NULL);
    OK(KJIT_LAUNCH(kernel_of(doubler, "k"), kjit_grid(1, 1), object, out));
    ck_assert_float_eq(first_of(out), 42);
    CU(cuTexObjectDestroy, object);
}

DEVICE_TEST(reading_a_surface_waits_for_its_streams) {
    kjit_kernel *kernel = kernel_of("__global__ void k(cudaSurfaceObject_t s, int turns) {\n"
                                    "    float sum = 0;\n"
                                    "    for (int i = 0; i < turns; i++) sum += 1;\n"
                                    "    surf1Dwrite(sum, s, 0);\n"
                                    "}",
                                    "k");
    kjit_texture *texture = texture_of(floats(SHAPE(1)), WRITABLE);
    kjit_array *array = array_of(KJIT_F32, 1, NULL);
    kjit_config config = kjit_grid(1, 1);
    int turns = tests_gpu() ? 1 << 23 : 5;
    OK(kjit_stream_new(&config.stream, device_context()));
    OK(KJIT_LAUNCH(kernel, config, kjit_arg_surface(texture), turns));
    OK(kjit_texture_read(texture, array));
    ck_assert_float_eq(first_of(array), (float)turns);
    OK(KJIT_LAUNCH(kernel, config, kjit_arg_surface(texture), turns));
    kjit_texture_free(texture);
    OK(kjit_stream_synchronize(config.stream));
    kjit_stream_free(config.stream);
}

DEVICE_TEST(a_variant_allows_for_what_a_texture_may_show) {
    kjit_kernel *kernel = kernel_of(doubler, "k");
    kjit_array *array = array_of(KJIT_F32, N, NULL), *other = array_of(KJIT_F32, N, NULL);
    kjit_texture *textures[2];
    OK(kjit_array_write(array, 1, (float[]){1}));
    OK(kjit_array_write(other, 1, (float[]){5}));
    OK(kjit_texture_new(&textures[0], array, BUFFER));
    OK(kjit_texture_new(&textures[1], other, BUFFER));
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(kjit_kernel_bind(kernel, "t", KJIT_BIND_ALWAYS));
    for (int i = 0; i < 3; i++) OK(KJIT_LAUNCH(kernel, kjit_grid(N / BLOCK, BLOCK), textures[0], array));
    ck_assert_float_eq(first_of(array), 8);
    OK(KJIT_LAUNCH(kernel, kjit_grid(N / BLOCK, BLOCK), textures[1], array));
    ck_assert_float_eq(first_of(array), 10);
    ck_assert_uint_eq(counts_of(kernel).specialized_launches, 4);
    HAS(explained(kernel), "`out` may overlap a texture");
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_VERIFY));
    OK(KJIT_LAUNCH(kernel, kjit_grid(N / BLOCK, BLOCK), textures[0], array));
    HAS(kjit_check_warnings(), "it uses a texture or a surface");
    ck_assert_float_eq(first_of(array), 20);
    kjit_texture_free(textures[0]), kjit_texture_free(textures[1]);
}

// By their pointers alone, the three launches would be independent.
DEVICE_TEST(a_graph_keeps_its_textures_and_their_launches_in_order) {
    kjit_kernel *kernel = kernel_of(doubler, "k");
    kjit_array *array = array_of(KJIT_F32, N, NULL);
    kjit_texture *texture, *other = texture_of(SHAPED(KJIT_F32, SHAPE(1), (float[]){7}), BUFFER);
    OK(kjit_texture_new(&texture, array, BUFFER));
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    Capture c = begin_capture(KJIT_SPECIALIZE_EAGER);
    OK(KJIT_LAUNCH(named("add"), c.all, c.rows[0], array, 10.0f, N));
    OK(KJIT_LAUNCH(kernel, c.all, texture, c.rows[1]));
    OK(KJIT_LAUNCH(named("add"), c.all, c.rows[2], array, 20.0f, N));
    kjit_texture_free(texture);
    end_capture(&c);
    replay(&c, 3);
    ck_assert(graph_counts(&c).kernels == 3 && graph_counts(&c).depth == 3);
    HAS(graph_text(&c), "it uses a texture or a surface");
    for (int i = 0; i < N; i += 63) ck_assert_float_eq(element(&c, 1, i), 2 * first_value(10, i));
    OK(KJIT_UPDATE(c.graph, 1, c.all, other, c.rows[1]));
    kjit_texture_free(other);
    replay(&c, 1);
    ck_assert_float_eq(element(&c, 1, 0), 14);
    free_capture(&c);
}

static void count_rejections(void *data, const kjit_trial *trial) {
    if (trial->rejection) HAS(trial->rejection, "differs from the first configuration's, at element 0 of 's'");
    *(int *)data += trial->rejection != NULL;
}

DEVICE_TEST(the_tuner_restores_and_compares_a_surface) {
    int rejections = 0;
    kjit_tune_options options = {
        .size = sizeof options,
        .source = "__global__ void k(cudaSurfaceObject_t s) { surf1Dwrite(surf1Dread<float>(s, 0) + STEP, s, 0); }",
        .kernel = "k",
        .knobs = &(kjit_knob){"STEP", (const char *[]){"1", "1.0f", "2"}, 3},
        .knob_count = 1,
        .progress = count_rejections,
        .data = &rejections};
    kjit_array *array = array_of(KJIT_F32, 1, (float[]){5});
    kjit_config config = kjit_grid(1, 1);
    kjit_texture *texture;
    kjit_tuning *tuning;
    OK(kjit_texture_new(&texture, array, WRITABLE));
    kjit_arg as_integer = kjit_arg_uint(kjit_texture_surface(texture)), as_surface = kjit_arg_surface(texture);
    OK(kjit_tune(&tuning, device_context(), &options, &config, &as_surface, 1));
    kjit_tuning_free(tuning);
    ck_assert_int_eq(rejections, 1);
    options.progress = NULL;
    FAILS(kjit_tune(&tuning, device_context(), &options, &config, &as_integer, 1), KJIT_ERROR_ARGUMENT,
          "a surface that cannot be restored");
    OK(kjit_texture_read(texture, array));
    ck_assert_float_eq(first_of(array), 5);
    kjit_texture_free(texture);
}

// `t` and `s` are the objects of one texture of 2 rows of 4 floats.
static void assert_caught(const char *statement, const char *message) {
    const char *source =
        TEXT("__global__ void k(cudaTextureObject_t t, cudaSurfaceObject_t s, float *p) {\n%s;\n}", statement);
    kjit_texture *texture = texture_of(floats(SHAPE(2, 4)), WRITABLE);
    kjit_array *array = array_of(KJIT_F32, 1, NULL);
    ck_assert(KJIT_LAUNCH(checked_kernel_of(source, "k"), kjit_grid(1, 2), texture, kjit_arg_surface(texture), array) !=
              KJIT_OK);
    HAS(kjit_error_message(), message);
    HAS(kjit_error_message(), ":2:");
    kjit_texture_free(texture);
}

CPU_TEST(the_cpu_device_catches_the_misuse_of_a_texture) {
    assert_caught("tex2D<float>(3, 0, 0)", "tex2D is given 0x3, which is no object");
    assert_caught("tex2D<float>((size_t)p, 0, 0)", "which is no object");
    assert_caught("tex2D<float>(s, 0, 0)", "tex2D is given a surface object");
    assert_caught("surf2Dread<float>(t, 0, 0)", "pass kjit_arg_surface(texture)");
    assert_caught("tex1Dfetch<float>(t, 0)", "tex1Dfetch needs a buffer texture, and is given a 2D one");
    assert_caught("tex2D<int>(t, 0, 0)", "asks for integers, but its texture of float gives floats");
    assert_caught("surf2Dread<float>(s, 1, 0)", "x counts bytes, not texels");
    assert_caught("surf2Dread<float>(s, 16, 0)", "at byte 16 of a surface, which has 16 bytes in a row");
    assert_caught("surf2Dwrite(1.0f, s, 0, -1)", "at row -1 of a surface, which has 2 rows");
    assert_caught("surf2Dread<float>(s, 0, 0, (cudaSurfaceBoundaryMode)3)", "3 is not a cudaSurfaceBoundaryMode");
    assert_caught("surf2Dwrite(threadIdx.x, s, 0, 0)", "race");
    assert_caught("surf2Dwrite(1.0f, s, 4 * threadIdx.x, 0); __syncthreads(); tex2D<float>(t, 0, 0)",
                  "read of byte 0 of a texture through the texture cache");
}

DEVICE_TEST(the_command_makes_textures_and_surfaces) {
    const char *path =
        write_text("k.cu", "struct Job { cudaTextureObject_t t; };\n"
                           "__global__ void k(Job job, cudaSurfaceObject_t s) {\n"
                           "    int i = threadIdx.x;\n"
                           "    surf2Dwrite((short)(510 * tex1D<float>(job.t, i)), s, 2 * (i % 2), i / 2);\n"
                           "}");
    const char *command =
        TEXT("kjit run %s k --device %s --grid 1 --block 3 --print s s=surface:int16:fill:2x2:9", path, test_device);
    ck_assert_str_eq(SUCCEEDS(shell("%s job.t=texture:uint8,normalized-read,linear,border:255,255", command)),
                     "255 510 255 9\n");
    HAS(shell("%s job.t=texture:liner:1,2", command).err, "did you mean 'linear'");
    HAS(shell("%s job.t=texture:wrap:1,2", command).err, "'job.t': no texture can be made");
    HAS(shell("%s job.t=texture:1,2", command).err, "needs texture:MODES:ARRAY");
}
