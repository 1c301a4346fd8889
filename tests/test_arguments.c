// What a launch accepts, and what it says when it does not.
#include "tests/harness.h"

#define ONE kjit_grid(1, 1)

typedef struct {
    char tag;
    double weight;
    short cells[3];
} Item;

static int evaluations;
static long long counted(long long value) { return evaluations++, value; }

DEVICE_TEST(what_c_programmers_pass_is_accepted) {
    kjit_kernel *kernel = kernel_of("typedef struct { char tag; double weight; short cells[3]; } Item;\n"
                                    "__global__ void k(double *out, char c, Item item, float f, bool b, unsigned short "
                                    "u, const int *absent, long long wide, const float4 *quads, double d, int side) {\n"
                                    "    double all[] = {c, item.tag, item.weight, item.cells[2], f, b, u, absent == "
                                    "0, wide, quads[1].y, d, side};\n"
                                    "    for (int i = 0; i < 12; i++) out[i] = all[i];\n}",
                                    "k");
    enum { LEFT = -1 } side = LEFT;
    struct {
        unsigned bits : 3;
    } packed = {5};
    Item item = {'a', 1.5, {1, 2, 3}};
    kjit_array *out = array_of(KJIT_F64, 12, NULL), *floats = array_of(KJIT_F32, 8, (float[]){0, 1, 2, 3, 4, 5, 6, 7});
    double found[12];

    OK(KJIT_LAUNCH(kernel, ONE, out, 'x', item, 0.1, true, (size_t)65535, NULL, counted(-(1ll << 40)), floats,
                   packed.bits, side));
    OK(kjit_array_to_host(out, 12, found));
    SAME_BYTES(found, ((double[]){'x', 'a', 1.5, 3, 0.1f, 1, 65535, 1, -0x1p40, 5, 5, -1}), sizeof found);
    ck_assert_int_eq(evaluations, 1);

    kjit_arg args[] = {kjit_arg_pointer(kjit_array_data(out)),
                       kjit_arg_int(1),
                       kjit_arg_struct(&item, sizeof item),
                       kjit_arg_int(3),
                       kjit_arg_uint(0),
                       kjit_arg_int(2),
                       kjit_arg_int(0),
                       kjit_arg_uint(INT64_MAX),
                       kjit_arg_array(floats),
                       kjit_arg_float(0.1),
                       kjit_arg_int(INT32_MIN)};
    kjit_config config = ONE;
    OK(kjit_launch(kernel, &config, args, COUNT_OF(args)));
    OK(kjit_array_to_host(out, 12, found));
    SAME_BYTES(found, ((double[]){1, 'a', 1.5, 3, 3, 0, 2, 1, 0x1p63, 5, 0.1, INT32_MIN}), sizeof found);
}

DEVICE_TEST(a_wrong_argument_is_refused_by_name) {
    kjit_kernel *kernel =
        kernel_of("__global__ void k(float scale, float4 *data, unsigned char count, int2 pair) {}", "k");
    kjit_array *floats = array_of(KJIT_F32, 8, NULL), *doubles = array_of(KJIT_F64, 8, NULL);
    struct {
        int x, y;
    } pair = {1, 2};
    float *raw = kjit_array_data(floats);
    OK(KJIT_LAUNCH(kernel, ONE, 1, raw + 4, 255, pair));
#define REFUSED(part, ...) FAILS(KJIT_LAUNCH(kernel, ONE, __VA_ARGS__), KJIT_ERROR_ARGUMENT, part)
    REFUSED("takes 4 arguments, but got 3: 'pair' is missing", 1, floats, 1);
    REFUSED("takes 4 arguments, but got 5", 1, floats, 1, pair, 1);
    REFUSED("parameter 2, 'data', is float4 *, but the argument is an array of double", 1, doubles, 1, pair);
    REFUSED("'data', is float4 *, but the argument is a pointer to double", 1, (double *)raw, 1, pair);
    REFUSED("not aligned to 16 bytes", 1, raw + 1, 1, pair);
    REFUSED("cast it to a pointer", 1, 4096, 1, pair);
    REFUSED("'count', is unsigned char, but the argument is 256, which does not fit", 1, floats, 256, pair);
    REFUSED("-1, which does not fit", 1, floats, -1, pair);
    REFUSED("'count', is unsigned char, but the argument is the floating-point number 1", 1, floats, 1.0, pair);
    REFUSED("'scale', is float, but the argument is 1e+39, which does not fit", 1e39, floats, 1, pair);
    REFUSED("cannot hold exactly", 16777217, floats, 1, pair);
    REFUSED("'scale', is float, but the argument is an array of float", floats, floats, 1, pair);
    REFUSED("'pair', is int2, but the argument is a struct of 24 bytes, not 8", 1, floats, 1, (Item){0});
    FAILS(KJIT_LAUNCH(kernel, ONE), KJIT_ERROR_ARGUMENT, "but got 0");
}

#define TEN(tens) tens##0, tens##1, tens##2, tens##3, tens##4, tens##5, tens##6, tens##7, tens##8, tens##9
#define LAUNCH_EXPANDED(...) KJIT_LAUNCH(__VA_ARGS__)

DEVICE_TEST(the_macro_takes_64_arguments) {
    const char *parameters = "", *sum = "0";
    int expected = 0, found;
    for (int value = 10; value < 73; value++) {
        parameters = TEXT("%s, int a%d", parameters, value);
        sum = TEXT("%s + %d * a%d", sum, value, value);
        expected += value * value;
    }
    kjit_kernel *kernel = kernel_of(TEXT("__global__ void k(int *out%s) { *out = %s; }", parameters, sum), "k");
    kjit_array *out = array_of(KJIT_I32, 1, NULL);
    OK(LAUNCH_EXPANDED(kernel, ONE, out, TEN(1), TEN(2), TEN(3), TEN(4), TEN(5), TEN(6), 70, 71, 72));
    OK(kjit_array_to_host(out, 1, &found));
    ck_assert_int_eq(found, expected);
}

TEST(the_header_serves_c99_c11_and_cpp) {
    if (!machine_has_cxx()) return;
    const char *path =
        write_text("user.c", "#include <kjit.h>\nstruct S { int a; };\nenum E { A };\n"
                             "kjit_status f(kjit_kernel *k, kjit_array *a, const float *p, struct S s) {\n"
                             "#ifdef KJIT_LAUNCH\n    if (KJIT_PREPARE(k, kjit_grid(1, 1))) return KJIT_LAUNCH(k, "
                             "kjit_cover(9), a, p, s, A, 1.5, 2u, NULL, kjit_arg_int(1));\n    if (KJIT_LAUNCH(k, "
                             "kjit_grid(1, 1))) return KJIT_PREPARE(k, kjit_cover(9), a, s);\n#endif\n"
                             "    kjit_config config = kjit_cover(1);\n    kjit_arg args[] = {kjit_arg_array(a), "
                             "kjit_arg_pointer(p), kjit_arg_struct(&s, sizeof s)};\n"
                             "    return kjit_launch(k, &config, args, 3);\n}\n");
    static const char *const compilers[] = {"cc -std=c99", "cc -std=c11", "c++ -x c++ -std=c++11"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++)
        SUCCEEDS(shell("%s -Wall -Wextra -pedantic -Werror -Iinclude -c %s -o /dev/null", compilers[i], path));
}
