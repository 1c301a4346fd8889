// The kjit command.
#include "tests/harness.h"

TEST(compile_writes_where_it_is_told) {
    HAS(SUCCEEDS(shell("kjit compile samples/saxpy.kj --arch=sm_80")), ".target sm_80");
    HAS(SUCCEEDS(shell("echo '__global__ void k(int *p) { *p = N; }' | kjit - -DN=41 --emit cuda")), "*p = 41;");
    ck_assert_str_eq(SUCCEEDS(shell("kjit samples/saxpy.kj --emit cubin -o %s/out", scratch_dir)), "");
    HAS(read_text(TEXT("%s/out", scratch_dir)), "\177ELF");
    HAS(SUCCEEDS(shell("kjit samples/saxpy.kj -o /dev/stdout | cat")), ".entry saxpy");
}

TEST(a_failed_compile_leaves_the_output_alone) {
    const char *out = write_text("out.ptx", "precious"),
               *source = write_text("k.kj", "__global__ void k() {\n\toops;\n}");
    assert_exit(shell("kjit %s -o %s", source, out), 1,
                "k.kj:2:2: error: use of undeclared identifier 'oops'\n\toops;\n\t^\n");
    ck_assert_str_eq(read_text(out), "precious");
    assert_exit(shell("kjit %s -o %s", source, source), 2, "the source itself");
}

TEST(no_output_replaces_an_input_or_another_output) {
    const char *header = write_text("k.h", "enum { N = 1 };"),
               *source = write_text("k.kj", "#include \"k.h\"\n__global__ void k(int *p) { *p = N; }");
    assert_exit(shell("kjit header %s -o %s", source, header), 2, "a file that the source includes");
    assert_exit(shell("kjit %s -o %s", source, header), 2, "a file that the source includes");
    assert_exit(shell("kjit %s -o %s.ptx -MF %s", source, source, header), 2, "a file that the source includes");
    assert_exit(shell("kjit %s -MD -o %s.d", source, source), 2, "is the output itself");
    ck_assert_str_eq(read_text(header), "enum { N = 1 };");
}

CPU_TEST(no_command_writes_over_what_it_reads) {
    write_text("k.h", "enum { N = 1 };");
    write_text("k.kj", "#include \"k.h\"\n__global__ void k(int *p, int *q) { *p += N; }");
    const char *run = "kjit run k.kj k --device cpu --grid 1 --block 1 q=0";
    const char *specialize = "kjit specialize k.kj k --grid 1 --block 1";
    SUCCEEDS(shell("cd %s && ln -s k.kj link && ln k.h hard && kjit bundle k.kj --arch sm_90 -o k.kjb && "
                   "%s p=5 --save p=p.npy",
                   scratch_dir, run));
    const char *sums = TEXT("cd %s && cksum k.* p.npy", scratch_dir), *before = SUCCEEDS(shell("%s", sums));
    const char *const cases[][2] = {
        {TEXT("%s p=0 --save p=k.kj", run), "the source itself"},
        {TEXT("%s p=0 --save p=link", run), "the source itself"},
        {TEXT("%s p=0 --save p=hard", run), "a file that the source includes"},
        {TEXT("%s p=0 --save p=k.new --save q=./k.new", run), "where another array is saved"},
        {"kjit run k.kjb k --device cpu --grid 1 --block 1 p=0 q=0 --save p=k.kjb", "the source itself"},
        {TEXT("%s -o k.h", specialize), "a file that the source includes"},
        {TEXT("%s p=p.npy -o p.npy", specialize), "an array that is passed"},
        {"kjit - -o k.kj <k.kj", "the source itself"},
        {"kjit - -o k.ptx -MF k.kj <k.kj", "the source itself"},
        {"kjit k.kj -o k.ptx -MF ./k.ptx", "the output itself"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_exit(shell("cd %s && %s", scratch_dir, cases[i][0]), 2, cases[i][1]);
    ck_assert_str_eq(SUCCEEDS(shell("%s", sums)), before);
    const char *step = TEXT("cd %s && %s p=p.npy --save p=p.npy --print p", scratch_dir, run);
    ck_assert_str_eq(SUCCEEDS(shell("%s && %s", step, step)), "7\n8\n");
}

TEST(exit_statuses_tell_the_causes_apart) {
    assert_exit(shell("kjit absent.kj"), 1, "absent.kj: No such file");
    assert_exit(shell("kjit samples/saxpy.kj -o /proc/nowhere/out"), 1, "cannot write /proc/nowhere/out");
    assert_exit(shell("kjit"), 2, "--help");
    assert_exit(shell("kjit compil"), 2, "did you mean 'compile'");
    assert_exit(shell("kjit samples/saxpy.kj --emitt ptx"), 2, "did you mean '--emit'");
    assert_exit(shell("kjit samples/saxpy.kj --emit sass"), 2, "ptx|cubin|cuda|ir");
    assert_exit(shell("kjit samples/saxpy.kj --arch"), 2, "--arch needs");
    assert_exit(shell("kjit samples/saxpy.kj --grid 1"), 2, "not a flag of `kjit compile`");
    assert_exit(shell("kjit samples/saxpy.kj --cuda-version eleven"), 2, "X.Y");
    assert_exit(shell("kjit run samples/saxpy.kj saxpy --grid 1,2,3,4 --block 1"), 2, "X[,Y[,Z]]");
    assert_exit(shell("kjit run samples/saxpy.kj saxpy --grid 1 --block 1 --device tpu"), 2, "unknown device 'tpu'");
    assert_exit(shell("kjit cache prune"), 2, "stats, verify and clear");
    assert_exit(shell("kjit cache stat"), 2, "did you mean 'stats'");
    assert_exit(shell("kjit samples/saxpy.kj -Z"), 2, "unknown flag '-Z'; see --help");
    assert_exit(shell("KJIT_NVRTC=/nowhere kjit samples/saxpy.kj"), 3, "cannot find NVRTC");
    assert_exit(shell("KJIT_NVRTC=README.md kjit samples/saxpy.kj"), 3, "cannot use");
    assert_exit(shell("kjit run samples/saxpy.kj saxpy --grid 1 --block 1 --device gpu:999"), 3, "kjit: error: ");
    assert_exit(shell("kjit samples/saxpy.kj >/dev/full"), 3, "No space left");
}

TEST(help_and_doctor_say_what_there_is) {
    HAS(SUCCEEDS(shell("kjit --help")), "kjit run FILE... KERNEL");
    HAS(SUCCEEDS(shell("kjit run --help")), "--save PARAMETER=FILE.npy");
    HAS(SUCCEEDS(shell("kjit doctor --arch sm_75 | grep lacking")), " warp_reduce");
    HAS(SUCCEEDS(shell("kjit doctor --arch sm_80 | grep features")), " warp_reduce");
    HAS(SUCCEEDS(shell("kjit doctor --arch sm_75")), "warp_reduce needs sm_80 or newer, but the target is");
    LACKS(SUCCEEDS(shell("kjit doctor")), "cannot be written");
    HAS(SUCCEEDS(shell("KJIT_CACHE_DIR=/dev/null/cache kjit doctor")), "cannot be written");
    Outcome lacking = shell("KJIT_NVRTC=/nowhere kjit doctor");
    ck_assert_int_eq(lacking.status, 3);
    HAS(lacking.out, "pip install");
    HAS(lacking.out, "libclang:  works");
}

#define SAXPY "kjit run samples/saxpy.kj saxpy --grid 1 --block 32 --device %s "

DEVICE_TEST(run_takes_each_kind_of_value) {
    const char *saved = TEXT("%s/y.npy", scratch_dir);
    ck_assert_str_eq(SUCCEEDS(shell(SAXPY "a=0.5 x=arange:4 y=1,2.25,-3,1e10 n=4 --print y --print x --save y=%s",
                                    test_device, saved)),
                     "1 2.75 -2 10000000000\n0 1 2 3\n");
    ck_assert_str_eq(SUCCEEDS(shell(SAXPY "a=-1 x=%s y=fill:4:0.1 n=2 --print y", test_device, saved)),
                     "-0.9 -2.65 0.1 0.1\n");
    const char *random = SUCCEEDS(shell(SAXPY "a=0 x=null y=random:3 n=0 --print y", test_device));
    ck_assert_str_eq(SUCCEEDS(shell(SAXPY "a=0 x=null y=random:3 n=0 --print y", test_device)), random);
    HAS(random, " 0.");
}

DEVICE_TEST(run_names_the_parameter_at_fault) {
    assert_exit(shell(SAXPY "a=1 x=1 y=1", test_device), 1, "parameter 'n' (int) has no value");
    assert_exit(shell(SAXPY "a=1 x=1 y=1 n=1.5", test_device), 1, "'n' is int, and '1.5' is not an integer");
    assert_exit(shell(SAXPY "a=1 x=1 y=1 n=2147483648", test_device), 1, "does not fit");
    assert_exit(shell(SAXPY "a=1 x=1,,2 y=1 n=1", test_device), 1, "'x' is const float *");
    assert_exit(shell(SAXPY "a=1 x=1 yy=1 n=1", test_device), 1, "did you mean 'y'");
    assert_exit(shell(SAXPY "a=1 x=README.md.npy y=1 n=1", test_device), 1, "No such file");
    assert_exit(shell(SAXPY "a=1 x=1 y=1 n=1 --print a", test_device), 1, "'a' is not an array");
}

DEVICE_TEST(printf_and_assert_reach_the_user) {
    const char *path = write_text(
        "k.kj", "#include <stdio.h>\n#include <assert.h>\n__global__ void k(int n) {\n"
                "printf(\"%d %5.2f %s %lld %c%%\\n\", n, 1.5f, \"text\", 1ll << 40, 'x');\nassert(n < 5);\n}");
    ck_assert_str_eq(SUCCEEDS(shell("kjit run %s k --grid 1 --block 1 --device %s n=4", path, test_device)),
                     "4  1.50 text 1099511627776 x%\n");
    Outcome failed = shell("kjit run %s k --grid 1 --block 1 --device %s n=5", path, test_device);
    assert_exit(failed, 1, "k.kj:5");
    HAS(failed.err, "n < 5");
}

TEST(it_behaves_in_a_makefile) {
    write_text("my dir/value.h", "#define VALUE 111\n");
    write_text("k.cu", "#include \"value.h\"\n__global__ void k(float *p) { *p = VALUE + MORE + __sinf(*p); }");
    write_text("Makefile", "k.ptx: k.cu\n\tkjit -ptx -O3 -std=c++17 -arch=sm_90 -DMORE=1 '-Imy dir' --use_fast_math "
                           "-lineinfo -maxrregcount 32 -MD -Werror $< -o $@\n-include k.d\n");
    const char *make = TEXT("MAKEFLAGS= make -C %s", scratch_dir);
    SUCCEEDS(shell("%s && %s -q", make, make));
    HAS(read_text(TEXT("%s/k.ptx", scratch_dir)), ".ftz");
    ck_assert_int_eq(shell("touch -d tomorrow '%s/my dir/value.h' && %s -q", scratch_dir, make).status, 1);
}

TEST(warnings_can_fail_and_diagnostics_can_be_json) {
    const char *warns = write_text("w.kj", "#warning a \"b\": error: c\n__global__ void k() {}"),
               *fails = write_text("f.kj", "__global__ void k() {\n  oops(); }");
    assert_exit(shell("kjit %s -Werror -o %s/w.ptx", warns, scratch_dir), 1, "-Werror is set");
    ck_assert_int_ne(shell("test -e %s/w.ptx", scratch_dir).status, 0);
    ck_assert_str_eq(shell("kjit %s --json", warns).err,
                     TEXT("[\n{\"file\": \"%s\", \"line\": 1, \"column\": 2, \"severity\": \"warning\", \"message\": "
                          "\"a \\\"b\\\": error: c\"}]\n",
                          warns));
    assert_exit(
        shell("kjit %s --json", fails), 1,
        "\"line\": 2, \"column\": 3, \"severity\": \"error\", \"message\": \"use of undeclared identifier 'oops'\"}");
    ck_assert_str_eq(shell("kjit samples/saxpy.kj --json").err, "[]\n");
    const char *parse = "2>&1 | python3 -c \"import json, sys; print(*(d['severity'] for d in json.load(sys.stdin)))\"";
    ck_assert_str_eq(SUCCEEDS(shell("kjit absent.kj --json %s", parse)), "error\n");
    ck_assert_str_eq(SUCCEEDS(shell("kjit samples/saxpy.kj --kernel sax --json %s", parse)), "error\n");
    ck_assert_str_eq(SUCCEEDS(shell("kjit %s -o /proc/nowhere/out --json %s", warns, parse)), "warning error\n");
}

DEVICE_TEST(inspect_says_what_a_kernel_takes_needs_and_uses) {
    static const char *const parts[] = {"cuLaunchCooperativeKernel",
                                        "parameter:  const int *",
                                        "8 bytes at offset 8",
                                        "grid_groups",
                                        "sm_60",
                                        "symbol:     reduce",
                                        " registers",
                                        "0 bytes spill stores",
                                        "bytes smem"};
    const char *report = SUCCEEDS(shell("KJIT_DEVICE=%s kjit inspect samples/reduce.kj", test_device));
    for (size_t i = 0; i < COUNT_OF(parts); i++) HAS(report, parts[i]);
    HAS(report, "% with 256");
    assert_exit(shell("echo 'template <int N> __global__ void k() {}' | kjit inspect -"), 1, "is a template");
    HAS(SUCCEEDS(
            shell("echo 'template <int N> __global__ void k() {} void f() { k<3><<<1, 1>>>(); }' | kjit inspect -")),
        "k<3>\n");
}

// Three blocks of 40 KiB fit in the 164 KiB of sm_80, with the driver's share, and one in the 64 KiB of sm_75.
TEST(occupancy_needs_no_gpu) {
    const char *path = write_text(
        "k.kj", "__global__ void k(int *p) { __shared__ int s[10241]; s[*p] = 1; __syncthreads(); *p = s[1]; }");
    HAS(SUCCEEDS(shell("kjit inspect %s --arch sm_80", path)), "38% with 256, 75% with 512, 100% with 1024 threads");
    HAS(SUCCEEDS(shell("kjit inspect %s --arch sm_75", path)), "25% with 256, 50% with 512, 100% with 1024 threads");
}

TEST_WITH(occupancy_agrees_with_the_driver, NEEDS_GPU, "{samples/{sgemm,hgemm,stencil,reduce}.kj,bench/plain.cu}") {
    const char *inspect = TEXT("kjit inspect %s", test_file);
    ck_assert_str_eq(SUCCEEDS(shell("%s --arch native | grep 'occupancy.*%%'", inspect)),
                     SUCCEEDS(shell("%s | grep occupancy", inspect)));
}

TEST(flags_may_be_spelled_as_for_nvcc) {
    write_text("in/v.h", "#warning mind\n#define V 5\n");
    write_text("k.cu", "#include <v.h>\n__global__ void k(int *p) { *p = V * W; }");
    const char *compile = TEXT("cd %s && kjit k.cu -isystem in --define-macro W=21", scratch_dir);
    Outcome quiet = shell("%s -gencode arch=compute_80,code=sm_86 -x cu --std c++17 -Xcompiler -fPIC -w", compile);
    HAS(SUCCEEDS(quiet), ".target sm_86");
    HAS(quiet.out, "105");
    ck_assert_str_eq(quiet.err, "");
    HAS(SUCCEEDS(shell("%s --generate-code=arch=compute_80,code=compute_80", compile)), ".target sm_80");
    HAS(SUCCEEDS(shell("%s --output-file k.ptx -MF k.dep -MT '$(OUT)' && cat k.dep", compile)), "$(OUT): k.cu");
    HAS(SUCCEEDS(shell("FAKE_ARCH=89 LD_LIBRARY_PATH=%s/fake:$LD_LIBRARY_PATH kjit samples/saxpy.kj -arch=native",
                       build_dir)),
        ".target sm_89");
    assert_exit(shell("%s -Werror all-warnings", compile), 1, "-Werror is set");
    assert_exit(shell("%s --Werror=all-warnings", compile), 1, "-Werror is set");
    assert_exit(shell("%s -std=c++23", compile), 2, "c++17");
    assert_exit(shell("%s -arch", compile), 2, "-arch needs");
    assert_exit(shell("%s -fzt=true", compile), 2, "unknown flag '-fzt'");
}

CPU_TEST(a_bundle_is_known_by_its_content) {
    SUCCEEDS(shell("kjit bundle samples/saxpy.kj --arch sm_90 -o %s/saxpy.bin", scratch_dir));
    ck_assert_str_eq(
        SUCCEEDS(shell("kjit run %s/saxpy.bin saxpy --device cpu --grid 1 --block 1 a=2 x=3 y=4 n=1 --print y",
                       scratch_dir)),
        "10\n");
    HAS(SUCCEEDS(shell("kjit %s/saxpy.bin --arch sm_86", scratch_dir)), ".target sm_86");
    HAS(SUCCEEDS(shell("kjit inspect %s/saxpy.bin --arch sm_80", scratch_dir)), "100% with 256");
    assert_exit(shell("kjit %s/saxpy.bin --fast-math", scratch_dir), 1, "options are fixed");
    assert_exit(shell("kjit bundle %s/saxpy.bin --arch sm_80 -o /dev/null", scratch_dir), 1, "needs a source");
    assert_exit(shell("kjit tune %s/saxpy.bin saxpy --device cpu --cover 1", scratch_dir), 1, "needs a source");
    assert_exit(shell("kjit header %s/saxpy.bin --arch sm_80", scratch_dir), 2, "leave out --arch");
    assert_exit(shell("kjit header %s", write_text("cut.kjb", "kjitbndl")), 1, "cut.kjb: the bundle is damaged");
}

DEVICE_TEST(timing_a_kernel_leaves_its_result_alone) {
    Outcome outcome = shell(
        "kjit run samples/saxpy.kj saxpy --device %s --grid 1 --block 1 a=2 x=3 y=4 n=1 --print y --time", test_device);
    ck_assert_str_eq(SUCCEEDS(outcome), "10\n");
    HAS(outcome.err, "ms at best");
}

CPU_TEST(a_plot_is_a_whole_png) {
    HAS(SUCCEEDS(shell("KJIT_DEVICE=cpu %s/samples/plot 'x * y' %s/p.png", build_dir, scratch_dir)),
        "again: from the cache");
    const char *unpack = "import sys, zlib; d = open(sys.argv[1], 'rb').read(); print(len(zlib.decompress(d[41:-16])), "
                         "zlib.crc32(d[37:-16]).to_bytes(4, 'big') == d[-16:-12])";
    ck_assert_str_eq(SUCCEEDS(shell("python3 -c \"%s\" %s/p.png", unpack, scratch_dir)), "1770240 True\n");
    assert_exit(shell("KJIT_DEVICE=cpu %s/samples/plot 'x * z'", build_dir), 1, "expression:1:5: error");
}
