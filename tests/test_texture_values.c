// What fetches and surface accesses give, on each device and between the two.
#include "tests/textures.h"

#include <math.h>

// A point has three coordinates, of which a layer is the last. The shape is in the order of the cases.
static const char sampler[] =
    "__global__ void k(cudaTextureObject_t t, int shape, const float3 *points, float4 *out) {\n"
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    float3 p = points[i];\n"
    "    switch (shape) {\n"
    "    case 0: out[i] = tex1D<float4>(t, p.x); break;\n"
    "    case 1: out[i] = tex2D<float4>(t, p.x, p.y); break;\n"
    "    case 2: out[i] = tex3D<float4>(t, p.x, p.y, p.z); break;\n"
    "    case 3: out[i] = tex1DLayered<float4>(t, p.x, p.z); break;\n"
    "    case 4: out[i] = tex2DLayered<float4>(t, p.x, p.y, p.z); break;\n"
    "    }\n"
    "}";
enum { ROW, IMAGE, VOLUME, LAYERED_ROWS, LAYERED_IMAGES, SHAPES };

static void sample(kjit_context *context, kjit_kernel *kernel, kjit_texture *texture, int shape, int64_t count,
                   const float *points, void *found) {
    kjit_array *in = shaped_in(context, KJIT_F32, SHAPE(3 * count), points);
    kjit_array *out = shaped_in(context, KJIT_F32, SHAPE(4 * count), NULL);
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, (uint64_t)count), texture, shape, in, out));
    OK(kjit_array_to_host(out, 4 * (size_t)count, found));
    kjit_array_free(in);
    kjit_array_free(out);
}

static float fetched(kjit_texture *texture, int shape, float x, float y, float z) {
    static kjit_kernel *kernel;
    float found[4];
    if (!kernel) kernel = kernel_of(sampler, "k");
    sample(device_context(), kernel, texture, shape, 1, (float[]){x, y, z}, found);
    return found[0];
}

DEVICE_TEST(each_address_mode_has_its_own_edges) {
    static const float points[] = {-0.375f, -0.125f, 0, 0.25f, 1, 1.375f, NAN, INFINITY};
    static const float expected[][2][COUNT_OF(points)] = {
        [KJIT_ADDRESS_CLAMP] = {{1, 1, 1, 2, 8, 8, 1, 8}, {1, 1, 1, 1.5f, 8, 8, 1, 8}},
        [KJIT_ADDRESS_BORDER] = {{0, 0, 1, 2, 0, 0, 1, 0}, {0, 0, 0.5f, 1.5f, 4, 0, 0.5f, 0}},
        [KJIT_ADDRESS_WRAP] = {{4, 8, 1, 2, 1, 2, 1, 1}, {4, 8, 4.5f, 1.5f, 4.5f, 2, 4.5f, 4.5f}},
        [KJIT_ADDRESS_MIRROR] = {{2, 1, 1, 2, 8, 4, 1, 1}, {2, 1, 1, 1.5f, 8, 4, 1, 1}}};
    for (kjit_address_mode mode = 0; mode <= KJIT_ADDRESS_MIRROR; mode++) {
        for (kjit_filter_mode filter = 0; filter <= KJIT_FILTER_LINEAR; filter++) {
            kjit_texture *texture =
                texture_of(SHAPED(KJIT_F32, SHAPE(4), (float[]){1, 2, 4, 8}),
                           MODES(.address = {mode, mode, mode}, .filter = filter, .normalized_coordinates = true));
            for (size_t i = 0; i < COUNT_OF(points); i++)
                ck_assert_msg(fetched(texture, ROW, points[i], 0, 0) == expected[mode][filter][i],
                              "mode %d with filter %d at %g", mode, filter, points[i]);
            kjit_texture_free(texture);
        }
    }
}

DEVICE_TEST(x_runs_along_the_last_axis_and_layers_along_the_first) {
    float counting[24];
    for (int i = 0; i < 24; i++) counting[i] = (float)i;
    kjit_texture_options *layered = MODES(.kind = KJIT_TEXTURE_LAYERED, .filter = KJIT_FILTER_LINEAR);
    kjit_texture *textures[] = {[ROW] = texture_of(SHAPED(KJIT_F32, SHAPE(12, 2), counting), MODES(.channels = 2)),
                                [IMAGE] = texture_of(SHAPED(KJIT_F32, SHAPE(4, 6), counting), NULL),
                                [VOLUME] = texture_of(SHAPED(KJIT_F32, SHAPE(2, 3, 4), counting), NULL),
                                [LAYERED_ROWS] = texture_of(SHAPED(KJIT_F32, SHAPE(4, 6), counting), layered),
                                [LAYERED_IMAGES] = texture_of(SHAPED(KJIT_F32, SHAPE(2, 3, 4), counting), layered)};
    static const float expected[SHAPES] = {6, 15, 23, 9, 23};
    for (int shape = 0; shape < SHAPES; shape++)
        ck_assert_float_eq(fetched(textures[shape], shape, 3.5f, 2.5f, 1), expected[shape]);
    // A layer is unsigned.
    ck_assert_float_eq(fetched(textures[LAYERED_ROWS], LAYERED_ROWS, 1, 0, -1), 18.5f);
    for (int shape = 0; shape < SHAPES; shape++) kjit_texture_free(textures[shape]);
}

// What an H100 gave, where exact arithmetic with its weights gives something else. The fractions are in 256ths.
static const struct {
    kjit_type type;
    unsigned fractions[3];
    uint32_t result, texels[8];
} recorded[] = {
    {KJIT_F32, {227, 2}, 0xbeba2dc8, {0x3dd7fb18, 0x38b9f5be, 0x46d94038, 0xc24055d4}},
    {KJIT_F32, {208, 58}, 0xc40ace20, {0x3fa88f8e, 0xc45ce388, 0xb9db90fb, 0x3fb6ef37}},
    {KJIT_F32, {180, 140}, 0, {0x1000000, 0x80000000, 0x807fffff, 0x400000}},
    {KJIT_F32,
     {5, 89, 2},
     0x3cfaf397,
     {0x3d0e3960, 0x3ff5484e, 0xbcd95121, 0x3e84948d, 0xbfddac53, 0xc1d1a25f, 0xbc2058d4, 0x3e4dca3b}},
    {KJIT_F32,
     {18, 54, 209},
     0xc69c6120,
     {0x45b2ee97, 0x346e0077, 0x3b94b61b, 0xcabcf04e, 0x45fa0da6, 0xc6e8eaeb, 0xb28869fd, 0xbbb58f4a}},
    {KJIT_F32,
     {228, 2, 83},
     0x4898bed3,
     {0x415ade46, 0x329de886, 0xbfd59664, 0xc3ffe24a, 0x4af21cfe, 0x46f11a7f, 0xc5867bde, 0x4ac429b6}},
    {KJIT_F32, {242, 134, 61}, 0, {0, 0x80000000, 0x1, 0x800000, 0x80000000, 0x80800001, 0x80000000, 0x80000000}},
    {KJIT_F32,
     {118, 103, 2},
     0x81041957,
     {0x81d85e1f, 0xd5307, 0x149adbe, 0x8140edcd, 0x81b2daf8, 0x7c6a35, 0x81ce671c, 0x80998557}},
    {KJIT_F16, {6, 207}, 0xc3b1a000, {0xe7b9, 0x5c28, 0x2981, 0x61cc}},
    {KJIT_F16, {2, 231}, 0x3e8e2000, {0x42b6, 0xf1f0, 0xb2fc, 0x4ca2}},
    {KJIT_F16, {134, 236}, 0x3d200000, {0x83ff, 0x3c00, 0, 0x83ff}},
    {KJIT_F16, {2, 186, 228}, 0xbd1f6000, {0x41c5, 0xc27b, 0xc2d6, 0xb0bf, 0x33d7, 0xc723, 0x30c2, 0x41c7}},
    {KJIT_F16, {228, 99, 2}, 0xc2628000, {0x8c01, 0x4735, 0xe609, 0x4791, 0xcc8, 0x889a, 0x63ba, 0x6296}},
    {KJIT_F16, {119, 93, 174}, 0x3f898000, {0xd12c, 0x582a, 0xd34d, 0xdcf, 0xf35a, 0x902b, 0x48e9, 0x7778}},
    {KJIT_F16, {2, 0, 37}, 0x7fffe000, {0xfbff, 0xfc00, 0xfc23, 0xfbff, 0xfbff, 0x7e01, 0, 0x400}},
    {KJIT_F16, {0, 109, 21}, 0xb88e2000, {0x83a7, 0x81a1, 0x8706, 0x93e, 0x94a, 0x273, 0x878f, 0xbc4}},
    {KJIT_U8, {23, 2}, 0x3f005080, {0x81, 0x7f, 0, 0x2}},
    {KJIT_U8, {2, 1, 2}, 0x3f58a3d9, {0xd9, 0x5d, 0xda, 0x42, 0xba, 0x9b, 0x68, 0xa4}},
    {KJIT_U8, {222, 235, 100}, 0x3e03ac84, {0x2, 0x81, 0x81, 0x2, 0xff, 0x7f, 0xfe, 0x1}},
    {KJIT_I8, {41, 115}, 0xbe2f995f, {0x81, 0x80, 0x7f, 0x2}},
    {KJIT_I8, {2, 187, 2}, 0x3f1e433d, {0x1c, 0x7c, 0x62, 0x9f, 0xa, 0xbf, 0x7e, 0xbf}},
    {KJIT_I8, {108, 190, 47}, 0xbdad215a, {0, 0xff, 0xff, 0xff, 0, 0x1, 0x80, 0xff}},
    {KJIT_U16, {123, 195}, 0x3e4a00ca, {0x2, 0x1, 0x8000, 0}},
    {KJIT_U16, {174, 0, 149}, 0x3ea418a4, {0x38eb, 0x42a0, 0x30d1, 0x2060, 0x3aa8, 0x70c5, 0xb938, 0xf1fd}},
    {KJIT_U16, {190, 110, 0}, 0x3f15ff96, {0, 0x8000, 0x8000, 0xfffe, 0xfffe, 0x7fff, 0x2, 0x2}},
    {KJIT_I16, {192, 1}, 0x3efdfdfc, {0x8000, 0x7fff, 0x7fff, 0xffff}},
    {KJIT_I16, {44, 70, 58}, 0x3f1dfb3c, {0x7a76, 0x7142, 0xaa4e, 0x657f, 0x660a, 0x2ac1, 0x7d63, 0x566e}},
    {KJIT_I16, {147, 42, 2}, 0xbef601ec, {0xffff, 0x8000, 0xffff, 0x1, 0xffff, 0x8000, 0x2, 0x2}},
};

DEVICE_TEST(the_filter_gives_the_bits_of_an_h100) {
    for (size_t row = 0; row < COUNT_OF(recorded); row++) {
        kjit_type type = recorded[row].type;
        size_t size = kjit_type_size(type);
        char bytes[sizeof recorded->texels];
        float at[3];
        for (size_t i = 0; i < 8; i++) memcpy(bytes + i * size, &recorded[row].texels[i], size);
        for (int axis = 0; axis < 3; axis++) at[axis] = 0.5f + (float)recorded[row].fractions[axis] / 256;
        kjit_texture *texture = texture_of(SHAPED(type, SHAPE(2, 2, 2), bytes),
                                           MODES(.filter = KJIT_FILTER_LINEAR, .read = type < KJIT_F32));
        float found = fetched(texture, VOLUME, at[0], at[1], at[2]);
        ck_assert_msg(same_bytes(&found, &recorded[row].result, sizeof found), "row %zu gives %a", row, found);
        kjit_texture_free(texture);
    }
}

// A third is rounded up as a float, and then cut to just below it.
DEVICE_TEST(a_normalized_coordinate_is_cut_before_it_is_scaled) {
    kjit_texture *texture =
        texture_of(SHAPED(KJIT_F32, SHAPE(3), (float[]){1, 2, 3}), MODES(.normalized_coordinates = true));
    ck_assert_float_eq(fetched(texture, ROW, 1 / 3.0f, 0, 0), 1);
    ck_assert_float_eq(fetched(texture, ROW, 0.333334f, 0, 0), 2);
    kjit_texture_free(texture);
}

DEVICE_TEST(a_buffer_texture_shows_its_array_and_zeros_beyond) {
    kjit_kernel *kernel = kernel_of("__global__ void k(cudaTextureObject_t t, int4 *out) {\n"
                                    "    int i = threadIdx.x - 1;\n"
                                    "    int4 wide = tex1Dfetch<int4>(t, i);\n"
                                    "    out[i + 1] = {wide.x, tex1Dfetch<char2>(t, i).y, wide.z, wide.w};\n"
                                    "}",
                                    "k");
    kjit_array *array = SHAPED(KJIT_I16, SHAPE(2, 2), NULL), *out = array_of(KJIT_I32, 16, NULL);
    kjit_texture *texture;
    int found[4][4], expected[4][4] = {{0}, {-300, 2}, {3, -1}, {0}};
    OK(kjit_texture_new(&texture, array, MODES(.kind = KJIT_TEXTURE_BUFFER, .channels = 2)));
    OK(kjit_array_write(array, 4, (short[]){-300, 258, 3, 255}));
    kjit_array_free(array);
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 4), texture, out));
    kjit_texture_free(texture);
    OK(kjit_array_to_host(out, 16, found));
    SAME_BYTES(found, expected, sizeof found);
}

static uint32_t random_below(uint64_t *state, uint32_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 33) % limit;
}

enum { POINTS = 256, MOST_BYTES = 9 * 9 * 9 * 16 };

typedef struct {
    kjit_type type;
    size_t rank;
    int64_t shape[4];
    kjit_texture_options options;
    unsigned char texels[MOST_BYTES];
    float points[POINTS][3];
} Sampling;

static void choose_texels(Sampling *s, uint64_t *state) {
    static const kjit_type types[] = {KJIT_F32, KJIT_F32, KJIT_F16, KJIT_U8, KJIT_I8, KJIT_U16, KJIT_I16};
    s->type = types[random_below(state, COUNT_OF(types))];
    s->options.read = s->type < KJIT_F32;
    s->options.channels = 1u << random_below(state, 3);
    if (s->options.channels > 1) s->shape[s->rank++] = s->options.channels;
    for (size_t i = 0; i < MOST_BYTES; i++) s->texels[i] = (unsigned char)random_below(state, 256);
    // Floats of like sizes, of both signs.
    for (size_t i = 3; s->type == KJIT_F32 && i < MOST_BYTES; i += 4) s->texels[i] = (s->texels[i] & 0x83) | 0x3c;
}

static void choose_sampling(Sampling *s, int shape, uint64_t *state) {
    static const size_t ranks[SHAPES] = {1, 2, 3, 2, 3};
    bool is_normalized = random_below(state, 2), is_layered = shape >= LAYERED_ROWS;
    s->rank = ranks[shape];
    s->options =
        *MODES(.kind = is_layered, .filter = random_below(state, 4) > 0, .normalized_coordinates = is_normalized);
    for (size_t i = 0; i < s->rank; i++) s->shape[i] = 1 + random_below(state, 9);
    for (int axis = 0; axis < 3; axis++) {
        float scale = is_normalized && !(is_layered && axis == 2) ? 0x1p-22f : 0x1p-20f;
        s->options.address[axis] = random_below(state, is_normalized ? 4 : 2);
        for (int i = 0; i < POINTS; i++) s->points[i][axis] = ((float)random_below(state, 1 << 24) - 0x1p22f) * scale;
    }
    choose_texels(s, state);
}

TEST_ROUNDS(the_devices_agree_on_random_textures, NEEDS_GPU, NULL, 2) {
    kjit_context *contexts[] = {device_context(), open_on("cpu")};
    kjit_kernel *kernels[] = {lowered_kernel(contexts[0], sampler, test_round ? KJIT_LOWER_CG : KJIT_LOWER_DIRECT),
                              lowered_kernel(contexts[1], sampler, KJIT_LOWER_DIRECT)};
    static Sampling s;
    uint64_t state = test_seed();
    for (int trial = 0; trial < 300; trial++) {
        uint32_t found[2][4 * POINTS];
        choose_sampling(&s, trial % SHAPES, &state);
        for (int i = 0; i < 2; i++) {
            kjit_texture *texture = texture_of(shaped_in(contexts[i], s.type, s.rank, s.shape, s.texels), &s.options);
            sample(contexts[i], kernels[i], texture, trial % SHAPES, POINTS, s.points[0], found[i]);
            kjit_texture_free(texture);
        }
        for (int i = 0; i < 4 * POINTS; i++)
            ck_assert_msg(found[0][i] == found[1][i],
                          "trial %d, of %s, at (%a, %a, %a): the GPU gives %#x and the CPU %#x", trial,
                          kjit_type_name(s.type), s.points[i / 4][0], s.points[i / 4][1], s.points[i / 4][2],
                          found[0][i], found[1][i]);
    }
    kjit_kernel_free(kernels[0]), kjit_kernel_free(kernels[1]);
    kjit_close(contexts[1]);
}

static const struct {
    const char *name, *place;
    bool is_layered;
    size_t rank;
    int64_t shape[3];
} surfaces[] = {{"surf1D", "x", false, 1, {12}},
                {"surf2D", "x, y", false, 2, {3, 12}},
                {"surf3D", "x, y, z", false, 3, {2, 3, 12}},
                {"surf1DLayered", "x, z", true, 2, {2, 12}},
                {"surf2DLayered", "x, y, z", true, 3, {2, 3, 12}}};

enum { ROW_BYTES = 48, SURFACE_BYTES = 2 * 3 * ROW_BYTES };

// Moves a value from a place in one surface to the same place in another, and shows it.
static void check_move(kjit_kernel *kernel, size_t row, int size, int x, int y, int z, int mode, int offset) {
    unsigned char bytes[SURFACE_BYTES], expected[SURFACE_BYTES] = {0}, shown[16] = {0}, found[SURFACE_BYTES] = {0};
    for (int i = 0; i < SURFACE_BYTES; i++) bytes[i] = (unsigned char)(1 + i % 251);
    kjit_texture_options *options = MODES(.kind = surfaces[row].is_layered, .has_surface = true);
    kjit_texture *from = texture_of(SHAPED(KJIT_U32, surfaces[row].rank, surfaces[row].shape, bytes), options), *to;
    kjit_array *array = SHAPED(KJIT_U32, surfaces[row].rank, surfaces[row].shape, NULL);
    kjit_array *out = array_of(KJIT_UNTYPED, sizeof shown, NULL);
    OK(kjit_texture_new(&to, array, options));
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), kjit_arg_surface(from), kjit_arg_surface(to), x, y, z, mode, out));
    OK(kjit_texture_read(to, array));
    OK(kjit_array_to_host(array, kjit_array_count(array), found));
    OK(kjit_array_to_host(out, sizeof shown, shown));
    if (offset >= 0) memcpy(expected + offset, bytes + offset, (size_t)size);
    SAME_BYTES(found, expected, sizeof found);
    SAME_BYTES(shown, expected + (offset < 0 ? 0 : offset), (size_t)size);
    kjit_texture_free(from), kjit_texture_free(to);
    kjit_array_free(array);
}

static void check_surface(size_t row, kjit_lowering lowering) {
    enum { ZERO, CLAMP, TRAP };
    static const char *const types[] = {"char", "uchar2", "float", "short4", "longlong2"};
    const char *name = surfaces[row].name, *place = surfaces[row].place;
    int rows = strchr(place, 'y') ? 3 : 1, slices = strchr(place, 'z') ? 2 : 1;
    int last_row = (rows * slices - 1) * ROW_BYTES;
    for (int i = 0, size = 1; size <= 16; i++, size *= 2) {
        const char *source =
            TEXT("__global__ void k(cudaSurfaceObject_t from, cudaSurfaceObject_t to, int x, int y, int z,\n"
                 "                  cudaSurfaceBoundaryMode mode, %s *out) {\n"
                 "    %sread(out, from, %s, mode);\n"
                 "    %swrite(*out, to, %s, mode);\n"
                 "}",
                 types[i], name, place, name, place);
        kjit_kernel *kernel = lowered_kernel(device_context(), source, lowering);
        check_move(kernel, row, size, 16, 2, 1, TRAP, last_row + 16);
        check_move(kernel, row, size, 64, 5, 3, CLAMP, last_row + ROW_BYTES - size);
        check_move(kernel, row, size, -16, -1, 0, CLAMP, 0);
        check_move(kernel, row, size, ROW_BYTES, 0, 0, ZERO, -1);
        check_move(kernel, row, size, 0, 3, -1, ZERO, row ? -1 : 0);
        kjit_kernel_free(kernel);
    }
}

TEST_ROUNDS(a_surface_moves_bytes_in_each_boundary_mode, NEEDS_ANY_DEVICE, NULL, COUNT_OF(surfaces)) {
    check_surface((size_t)test_round, KJIT_LOWER_DIRECT);
}

TEST_ROUNDS(so_does_a_surface_in_the_cg_lowering, NEEDS_GPU, NULL, COUNT_OF(surfaces)) {
    check_surface((size_t)test_round, KJIT_LOWER_CG);
}
