// The options that NVRTC's users bring, in the language and with --native.
#include "tests/harness.h"
#include "tests/toolkit.h"

#include <complex.h>

static Outcome compile(const char *flags) {
    return shell("cd %s && kjit k.cu --arch sm_90 %s %s", scratch_dir, test_round ? "--native" : "", flags);
}

#define IN_BOTH_WAYS(name) TEST_ROUNDS(name, NEEDS_NOTHING, NULL, 2)

IN_BOTH_WAYS(the_later_of_a_define_and_an_undefine_wins) {
    write_text("k.cu", "#ifndef X\n#define X 1111\n#endif\n__global__ void k(int *p) { *p = X; }");
    HAS(SUCCEEDS(compile("-DX=2222")), "2222");
    HAS(SUCCEEDS(compile("-DX=2222 -UX")), "1111");
    HAS(SUCCEEDS(compile("--undefine-macro X -DX=2222")), "2222");
    HAS(compile("-U X=1").err, "not the name of a macro");
}

IN_BOTH_WAYS(a_pre_include_comes_first_and_is_in_the_key) {
    write_text("k.cu", "__global__ void k(int *p) { *p = A + twice(B); }");
    write_text("a.h", "#define A 1000\n#define B 1\n");
    write_text("in/b.h", "#ifdef A\n__device__ int twice(int x) { return 2 * x; }\n#endif\n");
    HAS(SUCCEEDS(compile("-include a.h --pre-include=b.h -Iin -MF k.d -o k.ptx && cat k.ptx")), "1002");
    HAS(read_text(TEXT("%s/k.d", scratch_dir)), "in/b.h");
    write_text("a.h", "#define A 3000\n#define B 2\n");
    HAS(SUCCEEDS(compile("-include a.h --pre-include=b.h -Iin")), "3004");
    Outcome missing = compile("-include a.h -include in/b.h -include absent.h");
    ck_assert_int_eq(missing.status, 1);
    HAS(missing.err, "absent.h");
}

IN_BOTH_WAYS(each_precision_flag_changes_its_instruction) {
    write_text("k.cu", "__global__ void k(float *p) { p[0] = p[1] / p[2], p[3] = sqrtf(p[4]); }");
    HAS(SUCCEEDS(compile("")), "div.rn.f32");
    HAS(SUCCEEDS(compile("--ftz=true")), "div.rn.ftz.f32");
    HAS(SUCCEEDS(compile("-prec-div=false")), "div.full.f32");
    HAS(SUCCEEDS(compile("--prec-sqrt false")), "sqrt.approx.f32");
    HAS(SUCCEEDS(compile("--fast-math --prec-sqrt=true --ftz=false")), "sqrt.rn.f32");
    HAS(compile("--ftz=maybe").err, "takes true|false");
}

IN_BOTH_WAYS(debugging_and_ptxas_options_reach_nvrtc) {
    write_text("k.cu", "__global__ void k(float *p) { p[threadIdx.x] += 1; }");
    LACKS(SUCCEEDS(compile("")), "debug");
    HAS(SUCCEEDS(compile("-G")), ".target sm_90, debug");
    HAS(compile("--emit cubin -o a -Xptxas -v").err, "registers");
    ck_assert_str_eq(compile("--emit cubin -o b --ptxas-options=-O0,-dlcm=cg").err, "");
    ck_assert_int_eq(shell("cmp %s/a %s/b", scratch_dir, scratch_dir).status, 1);
    HAS(compile("--emit cubin -o c -Xptxas --nonsense").err, "nonsense");
}

TEST(a_bundle_keeps_these_options) {
    write_text("k.cu", "#ifdef GONE\n#error\n#endif\n__global__ void k(float *p) { *p = VALUE + __CUDA_FTZ; }");
    write_text("a.h", "#define VALUE 41\n");
    SUCCEEDS(
        shell("cd %s && kjit bundle k.cu -DGONE -UGONE -include a.h --ftz=true --arch sm_90 -o k.kjb && rm a.h k.cu",
              scratch_dir));
    const char *run = TEXT("kjit run %s/k.kjb k --grid 1 --block 1 p=0 --print p --device cpu", scratch_dir);
    ck_assert_str_eq(SUCCEEDS(shell("%s", run)), "42\n");
    HAS(shell("%s --specialize eager --explain", run).err, "a variant might give other bits");
    HAS(shell("kjit %s/k.kjb -G", scratch_dir).err, "options are fixed");
}

TEST_WITH(no_flag_of_nvccs_is_unknown, NEEDS_TOOLKIT, NULL) {
    if (!machine_has_nvcc()) return;
    write_text("k.cu", "__global__ void k() {}");
    const char *flags =
        SUCCEEDS(shell("%s/nvcc --help | grep '^--[a-zA-Z]' | grep -oE '(^|\\()--?[a-zA-Z][-a-zA-Z0-9_]*' | tr -d '('",
                       toolkit_path("bin")));
    ck_assert_uint_gt(strlen(flags), 2000);
    write_text("flags", flags);
    ck_assert_str_eq(
        shell("cd %s && while read -r flag; do kjit $flag x absent.cu 2>&1 | grep 'unknown flag'; done <flags",
              scratch_dir)
            .out,
        "");
    HAS(shell("kjit %s/k.cu -rdc=true", scratch_dir).err, "give it all the files at once");
    SUCCEEDS(shell("kjit %s/k.cu -rdc=false -default-device -diag-suppress 177", scratch_dir));
}

TEST(nvccs_ways_to_give_a_value_are_read_as_it_reads_them) {
    write_text("k.cu", "#include <b.h>\n__global__ void k(int *p) { *p = A + B + C; }");
    write_text("a.h", "#define A 1000\n");
    write_text("in/b.h", "#define B 200\n");
    HAS(SUCCEEDS(
            compile("-include=a.h -I=in -D=C=34 -o=k.ptx -O 3 -t0 -Werror cross-execution-space-call && cat k.ptx")),
        "1234");
    HAS(compile("-Xcompiler -fPIC,-DC=1").err, "give -DC=1 to kjit itself");
    HAS(compile("-lm").err, "kjit makes no code for the host");
}

DEVICE_TEST(a_complex_number_is_an_argument) {
    kjit_kernel *kernel = kernel_of("#include <cuComplex.h>\n"
                                    "__global__ void k(cuFloatComplex a, cuDoubleComplex b, double *p) {\n"
                                    "    p[0] = a.x, p[1] = a.y, p[2] = b.x, p[3] = b.y;\n"
                                    "}",
                                    "k");
    kjit_array *parts = array_of(KJIT_F64, 4, NULL);
    double host[4];
    OK(KJIT_LAUNCH(kernel, kjit_grid(1, 1), 1.0f + 2.0f * I, 3.0 + 4.0 * I, parts));
    OK(kjit_array_to_host(parts, 4, host));
    SAME_BYTES(host, ((double[]){1, 2, 3, 4}), sizeof host);
    FAILS(KJIT_LAUNCH(kernel, kjit_grid(1, 1), 1.0 + 2.0 * I, 3.0 + 4.0 * I, parts), KJIT_ERROR_ARGUMENT,
          "16 bytes, not 8");
}
