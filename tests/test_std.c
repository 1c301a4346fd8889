// The stand-ins for std and cuda::std against the real ones. Each file in std/ has a function `compute`, which nvcc
// builds for the host and kjit for a device. Its first line names its headers, and S is the namespace.
#include "tests/toolkit.h"

#include <stdlib.h>

enum { MOST_VALUES = 4096 };

// Each value is followed by its line.
static const char preamble[] =
    "#define BOTH __host__ __device__\n"
    "#define PUT(...) (*out++ = (long long)(__VA_ARGS__), *out++ = __LINE__)\n"
    "template <class T> BOTH long long bits(T x) { long long all = 0; memcpy(&all, &x, sizeof x); return all; }\n"
    "#line 1\n";
static const char kernel[] = "__global__ void k(const int *in, long long *out) { compute(in, out); }\n";
static const char program[] = "#include <stdio.h>\nint in[1024];\nlong long values[%d], *out = values;\n"
                              "int main() {\n"
                              "    for (int i = 0; i < 1024; i++) in[i] = i;\n"
                              "    compute(in, out);\n"
                              "    for (long long value : values) printf(\"%%lld \", value);\n"
                              "}\n";

static const char *source_for(bool is_cuda) {
    const char *text = read_text(test_file), *includes = "";
    ck_assert(starts_with(text, "// headers: "));
    char *names = TEXT("%.*s", (int)strcspn(text, "\n"), text) + strlen("// headers: ");
    for (const char *name; (name = strtok_r(names, " ", &names));) {
        // libcu++ 3.0 has only a private name for this one.
        if (is_cuda && strcmp(name, "algorithm") == 0) name = "__algorithm_";
        name = TEXT("%s%s", is_cuda ? "cuda/std/" : "", name);
        includes = TEXT("%s#if __has_include(<%s>)\n#include <%s>\n#endif\n", includes, name, name);
    }
    return TEXT("%s#define IS_CUDA_STD %d\nnamespace S = %s;\n%s%s", includes, is_cuda, is_cuda ? "cuda::std" : "std",
                preamble, text);
}

static void compare(bool is_cuda, const char *standard) {
    if (!machine_has_nvcc()) return;
    const char *source = source_for(is_cuda);
    const char *host = write_text("host.cu", TEXT("%s%s", source, TEXT(program, MOST_VALUES)));
    char *wanted = TEXT("%s", SUCCEEDS(shell("%s %s -w --expt-relaxed-constexpr %s -o %s.run && %s.run",
                                             toolkit_path("bin/nvcc"), standard, host, host, host)));
    const char *path = write_text("k.cu", TEXT("%s%s", source, kernel));
    Outcome outcome = shell("kjit run %s k %s --device %s --grid 1 --block 1 in=arange:1024 out=fill:%d:0 --print out",
                            path, standard, test_device, MOST_VALUES);
    char *given = TEXT("%s", SUCCEEDS(outcome));
    LACKS(outcome.err, "skipped");
    HAS(SUCCEEDS(shell("kjit %s %s --arch sm_90", path, standard)), ".entry k(");

    const char *differences = "";
    for (int i = 0; i < MOST_VALUES / 2; i++) {
        long long theirs = strtoll(wanted, &wanted, 10), line = strtoll(wanted, &wanted, 10);
        long long ours = strtoll(given, &given, 10);
        strtoll(given, &given, 10);
        ck_assert(i || line);
        if (ours != theirs)
            differences = TEXT("%s\nvalue %d, of line %lld, is %lld, not %lld", differences, i, line, theirs, ours);
    }
    ck_assert_msg(!differences[0], "%s:%.3000s", test_file, differences);
}

#define FILES "tests/std/*.cu"
TEST_WITH(std_is_libstdcxxs, NEEDS_ANY_DEVICE, FILES) { compare(false, "-std=c++17"); }
TEST_WITH(std_is_libstdcxxs_in_cxx20, NEEDS_ANY_DEVICE, FILES) { compare(false, "-std=c++20"); }
TEST_WITH(cuda_std_is_libcudacxxs, NEEDS_ANY_DEVICE, FILES) { compare(true, "-std=c++17"); }
TEST_WITH(cuda_std_is_libcudacxxs_in_cxx20, NEEDS_ANY_DEVICE, FILES) { compare(true, "-std=c++20"); }
