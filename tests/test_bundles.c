// Bundles, and the headers that hold them.
#include "base/file.h"
#include "grammar/builtins.h"
#include "runtime/bundle/bundle.h"
#include "tests/harness.h"

#define FIXTURE "tests/bundles/version-1.kjb"

static kjit_output *fresh_bundle(void) {
    static const char *const archs[] = {"sm_80", "sm_90"}, *const offset = "OFFSET=1";
    kjit_output *bundle;
    SUCCEEDS(shell("cp -r tests/bundles %s/gone", scratch_dir));
    OK(kjit_bundle_file(&bundle, open_on("none"), TEXT("%s/gone/scale.kj", scratch_dir), archs, 2,
                        OPTIONS(.defines = &offset, .define_count = 1)));
    SUCCEEDS(shell("rm -r %s/gone", scratch_dir));
    return bundle;
}

// Frees the module. With a compiler, it must also get variants and instances.
static void assert_scales(kjit_module *module, bool has_compiler) {
    kjit_kernel *kernel;
    kjit_array *a = array_of(KJIT_I32, 2, (int[]){1, 2});
    kjit_variant_counts counts = {.size = sizeof counts};
    int found[2];
    OK(kjit_kernel_find(&kernel, module, "scale"));
    OK(kjit_kernel_specialize(kernel, KJIT_SPECIALIZE_EAGER));
    OK(kjit_variable_write(module, "base", 0, sizeof(int), &(int){200}));
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 2), a, 0.5), KJIT_ERROR_ARGUMENT, "'n'");
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 2), a, 10));
    OK(kjit_array_to_host(a, 2, found));
    ck_assert(found[0] == 231 && found[1] == 261);
    OK(kjit_variable_read(module, "calls", 0, sizeof(int), found));
    OK(kjit_kernel_variants(&counts, kernel));
    ck_assert(found[0] == 2 && counts.specialized_launches == has_compiler);
    kjit_config one = kjit_grid(1, 1);
    kjit_arg out = kjit_arg_array(a);
    ck_assert_int_eq(kjit_launch_named(module, "count<21>", &one, &out, 1),
                     has_compiler ? KJIT_OK : KJIT_ERROR_UNAVAILABLE);
    OK(kjit_array_to_host(a, 1, found));
    ck_assert_int_eq(found[0], has_compiler ? 42 : 231);
    kjit_kernel_free(kernel), kjit_module_free(module);
}

static kjit_module *module_of(kjit_context *context, kjit_output *bundle) {
    kjit_module *module;
    OK(kjit_module_from_bundle(&module, context, kjit_output_data(bundle), kjit_output_size(bundle)));
    kjit_output_free(bundle);
    return module;
}

DEVICE_TEST(a_bundle_outlives_its_files_and_is_specialised) {
    assert_scales(module_of(device_context(), fresh_bundle()), true);
}

TEST(a_bundle_needs_no_options) {
    kjit_output *bundle;
    OK(kjit_bundle_source(&bundle, open_on("none"), "__global__ void k() {}", NULL, 0, NULL));
    ck_assert(starts_with(kjit_output_data(bundle), "kjitbndl"));
    kjit_output_free(bundle);
}

DEVICE_TEST(a_bundle_of_version_1_opens) {
    kjit_module *module;
    OK(kjit_module_from_bundle_file(&module, device_context(), FIXTURE));
    assert_scales(module, true);
}

DEVICE_TEST(a_bundle_of_version_2_opens) {
    kjit_module *module;
    OK(kjit_module_from_bundle_file(&module, device_context(), "tests/bundles/version-2.kjb"));
    assert_scales(module, true);
}

// A launch in clusters is refused for a kernel that does.
TEST(another_build_knows_whether_a_bundled_kernel_synchronises_its_grid) {
    for (int synchronises = 0; synchronises < 2; synchronises++) {
        const char *source = TEXT("#include <cooperative_groups.h>\n"
                                  "__global__ void k() { cooperative_groups::this_grid().%s(); }",
                                  synchronises ? "sync" : "cluster_rank");
        kjit_output *output;
        Bundle bundle;
        Buffer foreign = {0};
        OK(kjit_bundle_source(&output, open_on("none"), source, (const char *[]){"sm_90"}, 1, NULL));
        OK(bundle_read(&bundle, &test_arena, (Bytes){kjit_output_data(output), kjit_output_size(output)}));
        bundle.stamp = "another";
        bundle_write(&bundle, &foreign);
        OK(bundle_read(&bundle, &test_arena, buffer_bytes(&foreign)));
        ck_assert_uint_eq(bundle.targets.items[0].artifact.kernels.items[0].effects,
                          EFFECT_COOPERATIVE | (synchronises ? EFFECT_GRID_BARRIER : 0));
        buffer_free(&foreign);
        kjit_output_free(output);
    }
}

GPU_TEST(a_bundle_needs_only_the_driver) {
    kjit_context *bare;
    kjit_module *module;
    OK(kjit_open(&bare, &(kjit_options){.size = sizeof(kjit_options), .device = "gpu", .nvrtc = "/nowhere"}));
    assert_scales(module_of(bare, fresh_bundle()), false);
    OK(kjit_module_from_bundle_file(&module, bare, FIXTURE));
    assert_scales(module, false);
    kjit_close(bare);
    SUCCEEDS(shell("kjit bundle tests/bundles/scale.kj -DOFFSET=1 --arch sm_75 -o %s/old.kjb && mkdir %s/alone && cp "
                   "%s/kjit %s/alone",
                   scratch_dir, scratch_dir, build_dir, scratch_dir));
    ck_assert_str_eq(
        SUCCEEDS(shell("KJIT_NVRTC=/nowhere %s/alone/kjit run %s/old.kjb scale --grid 1 --block 2 a=1,2 n=10 --print a",
                       scratch_dir, scratch_dir)),
        "131 161\n");
}

TEST(with_no_compiler_the_stored_code_must_fit) {
    const char *run =
        TEXT("KJIT_NVRTC=/nowhere FAKE_LAUNCH=0 LD_LIBRARY_PATH=%s/fake:$LD_LIBRARY_PATH kjit run " FIXTURE
             " scale --device gpu --grid 1 --block 2 a=1,2 n=10",
             build_dir);
    SUCCEEDS(shell("FAKE_ARCH=86 %s", run));
    SUCCEEDS(shell("FAKE_ARCH=120 %s", run));
    HAS(shell("FAKE_ARCH=75 %s", run).err, "holds a cubin for sm_80 from CUDA 13.0, a cubin for sm_90 from CUDA 13.0, "
                                           "PTX for sm_90 from CUDA 13.0, and this is sm_75");
    HAS(shell("FAKE_VERSION=12040 %s", run).err, "a driver for CUDA 12.4");
}

TEST(tegra_and_desktop_gpus_share_no_cubin) {
    static const struct {
        const char *held;
        int arch;
        bool fits;
    } rows[] = {{"sm_80", 87, false}, {"sm_87", 89, false}, {"sm_100", 101, false},
                {"sm_87", 87, true},  {"sm_80", 89, true},  {"sm_100", 103, true}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        // The PTX is for the newest architecture, so only a cubin can fit.
        SUCCEEDS(shell("kjit bundle samples/saxpy.kj --arch %s,sm_120 -o %s/k.kjb", rows[i].held, scratch_dir));
        Outcome outcome =
            shell("KJIT_NVRTC=/nowhere FAKE_ARCH=%d FAKE_LAUNCH=0 LD_LIBRARY_PATH=%s/fake:$LD_LIBRARY_PATH "
                  "kjit run %s/k.kjb saxpy --device gpu --grid 1 --block 1 a=2 x=3 y=4 n=1",
                  rows[i].arch, build_dir, scratch_dir);
        if (rows[i].fits)
            SUCCEEDS(outcome);
        else
            HAS(outcome.err, "bundle it again");
    }
}

CPU_TEST(a_damaged_or_newer_bundle_is_refused) {
    Buffer bytes = {0};
    kjit_module *module;
    ck_assert_int_eq(file_read(FIXTURE, SIZE_MAX, &bytes), 0);
    for (size_t size = 9; size < bytes.size; size += 1 + size / 2) {
        FAILS(kjit_module_from_bundle(&module, device_context(), bytes.data, size), KJIT_ERROR_ARGUMENT,
              "damaged or cut short");
        bytes.data[size] ^= 1;
        ck_assert_int_ne(kjit_module_from_bundle(&module, device_context(), bytes.data, bytes.size), KJIT_OK);
        bytes.data[size] ^= 1;
    }
    bytes.data[8] = 4;
    FAILS(kjit_module_from_bundle(&module, device_context(), bytes.data, bytes.size), KJIT_ERROR_UNAVAILABLE,
          "format is version 4");
    FAILS(kjit_module_from_bundle_file(&module, device_context(), "README.md"), KJIT_ERROR_ARGUMENT,
          "README.md: this is not a kjit bundle");
    buffer_free(&bytes);
}

CPU_TEST(includes_are_bundled_however_they_were_found) {
    write_text("src/k.kj", "#include \"../a/one.h\"\n#include <two.h>\n#include \"own.h\"\n#include "
                           "<absent_host.h>\n__global__ void k(int *p) { *p = ONE + TWO + THREE + OWN; }");
    write_text("src/own.h", "#pragma once\nenum { OWN = 4000 };\n");
    write_text("a/one.h", "#include \"deep/three.h\"\n#define ONE 1\n");
    write_text("a/deep/three.h", "#define THREE 300\n");
    write_text("b c/two.h", "#define TWO 20\n");
    SUCCEEDS(shell("cd %s/src && kjit bundle k.kj -I '../b c/' --arch sm_90 -o ../k.kjb && cd .. && rm -r src a 'b c'",
                   scratch_dir));
    ck_assert_str_eq(SUCCEEDS(shell("kjit run %s/k.kjb k --device cpu --grid 1 --block 1 p=0 --print p", scratch_dir)),
                     "4321\n");
    const char *probing =
        write_text("p.kj", "__global__ void k(int *p) {\n#if __has_include(\"k.kjb\")\n*p = 1;\n#endif\n}");
    HAS(shell("kjit bundle %s --arch sm_90 -o %s/p.kjb", probing, scratch_dir).err,
        "compiles differently from its bundled files");
}

CPU_TEST(a_header_may_be_reached_by_several_paths) {
    write_text("common.h", "\xef\xbb\xbf  # pragma once // only\r\nstatic int next(int x) { return x + __LINE__; }");
    write_text("a/one.h", "#pragma once\n#include \"../common.h\"\nenum { ONE = 40 };\n");
    const char *source = write_text("k.kj", "#include \"a/one.h\"\n#include <common.h>\n#include "
                                            "\"a/../a/one.h\"\n__global__ void k(int *p) { *p = next(ONE); }");
    SUCCEEDS(shell("kjit bundle %s -I %s/. --arch sm_90 -o %s.kjb && rm -r %s/a %s/common.h", source, scratch_dir,
                   source, scratch_dir, scratch_dir));
    ck_assert_str_eq(SUCCEEDS(shell("kjit run %s.kjb k --device cpu --grid 1 --block 1 p=0 --print p", source)),
                     "42\n");
}

static Outcome build_user(const char *compiler, const char *arguments) {
    write_text("user.c",
               TEXT("#include \"shapes.h\"\n#include \"shapes.h\"\n#include <stdio.h>\n"
                    "int main(void) { kjit_context *c; kjit_module *m; kjit_array *a; shapes_Box box = {1, {2, 3}, {4, "
                    "5, 6, 7}}; shapes_Tight t = {8, 9}; float f;\n"
                    "if (kjit_open(&c, NULL) || shapes_load(&m, c) || kjit_array_new(&a, c, KJIT_F32, 1)) return 1;\n"
                    "float *out = (float *)kjit_array_data(a);\n"
                    "if (shapes_launch_sum(m, kjit_grid(1, 1), %s) || shapes_launch_ns_twice(m, kjit_grid(1, 1), a) || "
                    "kjit_array_to_host(a, 1, &f)) return 2;\n"
                    "printf(\"%%g\", f); kjit_array_free(a); kjit_module_free(m); kjit_close(c); }\n",
                    arguments));
    return shell("%s %s -Wall -Werror -Iinclude %s/user.c -o %s/user -L%s -lkjit -Wl,-rpath,%s", compiler,
                 strstr(build_dir, "sanitized") ? "-fsanitize=address,undefined" : "", scratch_dir, scratch_dir,
                 build_dir, build_dir);
}

DEVICE_TEST(a_header_gives_typed_launches) {
    if (!machine_has_cxx()) return;
    static const char *const compilers[] = {"cc -std=c99", "c++ -x c++"};
    const char *source =
        write_text("shapes.kj", "struct Box { char tag; alignas(32) double size[2]; float4 corner; };\n"
                                "struct __attribute__((packed)) Tight { char a; int b; };\n"
                                "struct Node { Node *next; union { int i; float f; }; unsigned bits : 3; };\n"
                                "__global__ void sum(Box box, Tight t, const Node *unused, bool flag, float *out) { "
                                "*out = box.tag + box.size[1] + box.corner.w + t.b + flag; }\n"
                                "namespace ns { __global__ void twice(kjit::array<float, 1> a) { a(0) *= 2; } }\n");
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        SUCCEEDS(shell("kjit header %s %s -o %s/shapes.h", source, i ? "--arch sm_90" : "", scratch_dir));
        SUCCEEDS(build_user(compilers[i], "box, t, NULL, true, out"));
        ck_assert_str_eq(SUCCEEDS(shell("KJIT_DEVICE=%s %s/user", test_device, scratch_dir)), "42");
    }
    SUCCEEDS(shell("kjit bundle %s --arch sm_90 -o %s.kjb && kjit header %s.kjb -o %s/shapes.h", source, source, source,
                   scratch_dir));
    SUCCEEDS(build_user("cc", "box, t, NULL, true, out"));
    ck_assert_str_eq(SUCCEEDS(shell("KJIT_DEVICE=%s %s/user", test_device, scratch_dir)), "42");
    HAS(build_user("cc", "t, box, NULL, true, out").err, "incompatible type");
    HAS(build_user("cc", "box, t, NULL, true, (double *)out").err, "incompatible pointer");
}

TEST(a_header_compiles_whatever_the_parameters_are_called) {
    const char *source = write_text(
        "k.kj", "__global__ void k(int, int, int linux, int errno, float I, int kjit_args, int kjit_arg) {}");
    SUCCEEDS(shell("kjit header %s -o %s/k.h", source, scratch_dir));
    const char *user = write_text("user.c", "#include <complex.h>\n#include <errno.h>\n#include \"k.h\"\n");
    SUCCEEDS(shell("cc -Wall -Werror -Iinclude -fsyntax-only %s", user));
}

#define SPELLED                                                                                                      \
    "template <class T, int N> __global__ void k(T *p) { __shared__ T s[N]; s[*p] = N; __syncthreads(); *p = s[0]; " \
    "}\n"                                                                                                            \
    "template __global__ void k<unsigned int, 4>(unsigned *);\n"

TEST(a_bundle_holds_the_instances_that_its_source_spells_out) {
    SUCCEEDS(shell("kjit bundle %s --arch sm_90 -o %s/k.kjb", write_text("k.kj", SPELLED), scratch_dir));
    const char *run = TEXT("KJIT_NVRTC=/nowhere FAKE_LAUNCH=0 FAKE_ARCH=90 LD_LIBRARY_PATH=%s/fake:$LD_LIBRARY_PATH "
                           "kjit run --device gpu --grid 1 --block 1 %s/k.kjb",
                           build_dir, scratch_dir);
    SUCCEEDS(shell("%s 'k<unsigned int, 4>' p=0", run));
    SUCCEEDS(shell("%s 'k< unsigned  int,4 >' p=0", run));
    HAS(shell("%s 'k<unsignedint, 4>' p=0", run).err, "cannot find NVRTC");
    HAS(shell("%s 'k<unsigned int, 44>' p=0", run).err, "cannot find NVRTC");
}

DEVICE_TEST(a_spelled_instance_runs_from_a_bundle_even_if_another_is_broken) {
    static const char *const sources[] = {SPELLED, SPELLED "void f(int *p) { k<int, 1000000><<<1, 1>>>(p); }"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        Outcome made = shell("kjit bundle %s --arch sm_90 -o %s/k.kjb", write_text("k.kj", sources[i]), scratch_dir);
        SUCCEEDS(made);
        assert_has(made.err, "instances are left out for sm_90", i, __FILE__, __LINE__);
        ck_assert_str_eq(
            SUCCEEDS(shell(
                "kjit run %s/k.kjb 'k<unsigned int,4>' --specialize eager --device %s --grid 1 --block 1 p=0 --print p",
                scratch_dir, test_device)),
            "4\n");
    }
}

TEST(an_architecture_is_bundled_once) {
    SUCCEEDS(shell("kjit bundle samples/saxpy.kj --arch sm_90 -o %s/a && kjit bundle samples/saxpy.kj --arch "
                   "sm_90,sm_90 -o %s/b && cmp %s/a %s/b",
                   scratch_dir, scratch_dir, scratch_dir, scratch_dir));
}

// It has a linked source, an undefine, a pre-include and ftz.
DEVICE_TEST(a_bundle_of_version_3_opens) {
    kjit_module *module;
    kjit_array *result = array_of(KJIT_I32, 1, NULL);
    int value;
    OK(kjit_module_from_bundle_file(&module, device_context(), "tests/bundles/version-3.kjb"));
    OK(KJIT_LAUNCH(kernel_in(module_kept(module), "k"), kjit_grid(1, 1), result));
    OK(kjit_array_to_host(result, 1, &value));
    ck_assert_int_eq(value, 41);
    HAS(SUCCEEDS(shell("kjit inspect tests/bundles/version-3-native.kjb --arch sm_75")),
        "Step step: 4 bytes at offset 8");
}

GPU_TEST(a_native_bundle_of_version_3_runs) {
    const char *run =
        "kjit run tests/bundles/version-3-native.kjb k --grid 1 --block 1 p=0 step=1 --print p --device gpu";
    ck_assert_str_eq(SUCCEEDS(shell("%s", run)), "41\n");
}
