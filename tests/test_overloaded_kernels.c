// Kernels that share a name, through each thing that handles a kernel's name.
#include "tests/harness.h"

// The first two differ only in punctuation, which symbols and C names lose.
#define OVERLOADS                                                          \
    "typedef int whole;\n"                                                 \
    "__device__ int base = 0;\n"                                           \
    "__global__ void k(int *p, int n) { *p = base + 10 + n; }\n"           \
    "__global__ void k(int *p, int *q) { *p = base + 20 + *q; }\n"         \
    "__global__ void k(int *p, size_t n) { *p = base + 30 + n; }\n"        \
    "__global__ void alone(int *p, int n) { *p = 40 + n; }\n"              \
    "template <class T> __global__ void t(int *p, T n) { *p = 50 + n; }\n" \
    "template <class T> __global__ void t(int *p, T *q) { *p = 60 + *q; }\n"

static const char *const listed[] = {"k(int *, int)", "k(int *, int *)", "k(int *, unsigned long)", "alone"};

static int result_of(kjit_module *module, const char *name, kjit_arg second) {
    kjit_config one = kjit_grid(1, 1);
    kjit_array *p = array_of(KJIT_I32, 1, NULL);
    int found;
    OK(kjit_launch_named(module, name, &one, (kjit_arg[]){kjit_arg_array(p), second}, 2));
    OK(kjit_array_to_host(p, 1, &found));
    return found;
}

// Frees the module.
static void assert_each_overload_runs(kjit_module *module) {
    kjit_arg number = kjit_arg_int(1);
    kjit_arg pointer = kjit_arg_array(array_of(KJIT_I32, 1, (int[]){2}));
    kjit_config one = kjit_grid(1, 1);
    kjit_kernel *kernel;
    for (size_t i = 0; i < COUNT_OF(listed); i++) ck_assert_pstr_eq(kjit_module_kernel_name(module, i), listed[i]);
    OK(kjit_variable_write(module, "base", 0, sizeof(int), &(int){100}));
    ck_assert_int_eq(result_of(module, "k(int *, int)", number), 111);
    ck_assert_int_eq(result_of(module, "&::k(int*,int*)", pointer), 122);
    ck_assert_int_eq(result_of(module, "k(whole *, size_t)", number), 131);
    ck_assert_int_eq(result_of(module, "alone(int *, int)", number), 41);
    ck_assert_int_eq(result_of(module, "t<int>(int *, int)", number), 51);
    ck_assert_int_eq(result_of(module, "&t<int>(int *, int *)", pointer), 62);
    FAILS(kjit_kernel_find(&kernel, module, "k"), KJIT_ERROR_NOT_FOUND,
          "'k(int *, int)', 'k(int *, int *)', 'k(int *, unsigned long)'");
    ck_assert_int_ne(kjit_kernel_find(&kernel, module, "k(float *)"), KJIT_OK);
    HAS(kjit_error_message(), "k(float *)");
    FAILS(kjit_launch_named(module, listed[0], &one, &pointer, 1), KJIT_ERROR_ARGUMENT,
          "k(int *, int) takes 2 arguments");
    kjit_module_free(module);
}

DEVICE_TEST(an_overload_is_found_by_its_signature) {
    kjit_module *module;
    OK(kjit_module_from_source(&module, device_context(), OVERLOADS, NULL));
    assert_each_overload_runs(module);
}

DEVICE_TEST(a_bundle_holds_overloads) {
    kjit_output *bundle;
    kjit_module *module;
    OK(kjit_bundle_source(&bundle, device_context(), OVERLOADS, (const char *[]){"sm_90"}, 1, NULL));
    OK(kjit_module_from_bundle(&module, device_context(), kjit_output_data(bundle), kjit_output_size(bundle)));
    kjit_output_free(bundle);
    assert_each_overload_runs(module);
}

TEST(a_bundles_overloads_are_found_with_no_compiler) {
    SUCCEEDS(shell("kjit bundle %s --arch sm_90 -o %s/k.kjb", write_text("k.cu", OVERLOADS), scratch_dir));
    const char *run = TEXT("KJIT_NVRTC=/nowhere FAKE_LAUNCH=0 LD_LIBRARY_PATH=%s/fake:$LD_LIBRARY_PATH "
                           "kjit run --device gpu --grid 1 --block 1 %s/k.kjb",
                           build_dir, scratch_dir);
    SUCCEEDS(shell("%s '&k(int*, int*)' p=0 q=0", run));
    HAS(shell("%s k p=0 q=0", run).err, "'k(int *, int *)'");
}

DEVICE_TEST(the_commands_take_signatures) {
    const char *kjit = TEXT("cd %s && KJIT_DEVICE=%s kjit", scratch_dir, test_device);
    const char *launch = "--grid 1 --block 1 p=0";
    write_text("k.cu", OVERLOADS);
    const char *run = TEXT("%s run k.cu --specialize eager --print p", kjit);
    ck_assert_str_eq(SUCCEEDS(shell("%s 'k(int*, int)' %s n=1", run, launch)), "11\n");
    ck_assert_str_eq(SUCCEEDS(shell("%s '&k(int *, int *)' %s q=2", run, launch)), "22\n");
    HAS(shell("%s k %s n=1", run, launch).err, "k(int *, int)");
    HAS(SUCCEEDS(shell("%s specialize k.cu 'k(int *, size_t)' %s n=1", kjit, launch)), "30");
    HAS(SUCCEEDS(shell("%s tune k.cu 't<T>(int *, T)' --try T=int,short %s n=1", kjit, launch)), "T=");
    const char *ptx = SUCCEEDS(shell("%s k.cu --kernel 'k(int *, int *)' --kernel alone", kjit));
    HAS(ptx, ".entry k_int_int(");
    LACKS(ptx, "k_int_int_2");
}

DEVICE_TEST(each_overload_has_its_own_symbol) {
    static const char *const symbols[] = {"k_int_int", "k_int_int_2", "k_int_unsigned_long", "alone"};
    const char *path = write_text("k.cu", OVERLOADS);
    const char *ptx = SUCCEEDS(shell("kjit %s", path));
    const char *report = SUCCEEDS(shell("KJIT_DEVICE=%s kjit inspect %s", test_device, path));
    for (size_t i = 0; i < COUNT_OF(listed); i++) {
        const char *part = strstr(report, TEXT("%s\n  launch:", listed[i]));
        HAS(part, "% with 256");
        ck_assert(starts_with(strstr(part, "symbol:"), TEXT("symbol:     %s\n", symbols[i])));
        HAS(ptx, TEXT(".entry %s(", symbols[i]));
    }
}

DEVICE_TEST(a_header_has_a_function_for_each_overload) {
    const char *user = write_text(
        "user.c", "#include \"k.h\"\n#include <stdio.h>\n"
                  "int main(void) { kjit_context *c; kjit_module *m; kjit_array *a; int found[2];\n"
                  "if (kjit_open(&c, NULL) || k_load(&m, c) || kjit_array_new(&a, c, KJIT_I32, 2)) return 1;\n"
                  "int *p = kjit_array_data(a);\n"
                  "if (k_launch_k_int_int(m, kjit_grid(1, 1), p, 1)) return 2;\n"
                  "if (k_launch_k_int_int_(m, kjit_grid(1, 1), p + 1, p)) return 3;\n"
                  "if (kjit_array_to_host(a, 2, found)) return 4;\n"
                  "printf(\"%d %d\", found[0], found[1]); kjit_array_free(a); kjit_module_free(m); kjit_close(c); }\n");
    SUCCEEDS(shell("kjit header %s -o %s/k.h", write_text("k.cu", OVERLOADS), scratch_dir));
    SUCCEEDS(shell("cc %s -Wall -Werror -Iinclude %s -o %s/user -L%s -lkjit -Wl,-rpath,%s",
                   strstr(build_dir, "sanitized") ? "-fsanitize=address,undefined" : "", user, scratch_dir, build_dir,
                   build_dir));
    ck_assert_str_eq(SUCCEEDS(shell("KJIT_DEVICE=%s %s/user", test_device, scratch_dir)), "11 31");
}
