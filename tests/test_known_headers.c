// The table of known headers against nvcc's, and what a source gets with no header at all.
#include "grammar/known_headers.h"
#include "tests/toolkit.h"

#include <ctype.h>
#include <stdlib.h>

enum { ROUNDS = 16 };

// A header for each name of the table that is a pattern.
static const char *const examples[] = {"sm_60_atomic_functions.h",
                                       "sm_61_intrinsics.h",
                                       "xmmintrin.h",
                                       "immintrin.h",
                                       "cuda/std/climits",
                                       "cuda/std/cstddef",
                                       "cuda/std/concepts",
                                       "cuda/std/cstdint",
                                       "cuda/std/type_traits",
                                       "cuda/std/array",
                                       "cuda/std/bit",
                                       "cuda/std/cmath",
                                       "cuda/std/limits",
                                       "cuda/std/tuple",
                                       "cuda/std/utility",
                                       "cooperative_groups/reduce.h",
                                       "cooperative_groups/memcpy_async.h",
                                       "cuda/std/complex",
                                       "cuda/functional",
                                       "cuda/ptx",
                                       "cub/cub.cuh",
                                       "cub/block/block_reduce.cuh",
                                       "thrust/device_vector.h",
                                       "thrust/functional.h",
                                       "GL/gl.h",
                                       "GL/glut.h"};

static StringList header_names(void) {
    StringList names = {0};
    for (size_t i = 0; i < known_header_count; i++) {
        char *words = TEXT("%s", known_headers[i].names);
        for (char *word; (word = strtok_r(words, " ", &words));)
            if (!strpbrk(word, "*?@[")) LIST_ADD(&test_arena, names, word);
    }
    for (size_t i = 0; i < COUNT_OF(examples); i++) LIST_ADD(&test_arena, names, examples[i]);
    return names;
}

typedef LIST(const KnownHeader *) Rows;

static bool add_row(void *data, const KnownHeader *row) {
    Rows *rows = data;
    LIST_EACH (known, *rows)
        if (*known == row) return false;
    LIST_ADD(&test_arena, *rows, row);
    return true;
}

static Rows rows_of(const char *header) {
    Rows rows = {0};
    ck_assert_msg(known_header(header), "%s is not in the table", header);
    each_included_header(known_header(UNASKED_HEADER), add_row, &rows);
    each_included_header(known_header(header), add_row, &rows);
    return rows;
}

static bool is_in_doubt(Rows rows, const char *macro) {
    LIST_EACH (row, rows)
        if (header_may_define(*row, macro)) return true;
    return false;
}

// The reserved names that programs test. The rest are the headers' own workings, or the compiler's.
static bool is_public(const char *macro, const char *header) {
    char *guard = TEXT("_%s", header);
    for (char *at = guard; *at; at++) *at = isalnum(*at) ? (char)toupper(*at) : '_';
    return macro[0] != '_' || (ends_with(header, ".h") && strcmp(macro, guard) == 0) ||
           name_matches(macro, "_POSIX* _XOPEN* _*_SOURCE _SC_* __GLIBC* _GLIBCXX* __GLIBCXX__ __cpp_lib_* __WORDSIZE "
                               "__*_ENDIAN __*_ORDER __USE_@(GNU|MISC|POSIX*|XOPEN*|ISOC*) _CCCL_* _LIBCUDACXX_* "
                               "__CUDA_*_TYPES_EXIST__ __CUDA_@(FP*|BF16)_H__ __CUDACC_* _MM_*");
}

typedef struct {
    StringList names;
    Map values; // "" for a macro that has parameters
} Macros;

static void add_macros(Macros *macros, const char *listing) {
    for (const char *at = listing; (at = strstr(at, "#define "));) {
        at += strlen("#define ");
        int length = (int)strcspn(at, " (\n");
        const char *name = TEXT("%.*s", length, at), *value = at + length;
        LIST_ADD(&test_arena, macros->names, name);
        map_put(&test_arena, &macros->values, bytes_of(name),
                TEXT("%.*s", *value == ' ' ? (int)strcspn(value, "\n") : 0, value));
    }
}

// These kjit may define where nvcc does not. It has NVRTC's, and those of older toolkits, and mpi.h takes some away.
static bool is_kjits_own(const char *macro) {
    return name_matches(macro, "KJIT_* NV_* CUDA_VERSION __CUDACC_* CUDART_* SEEK_* alignas restrict typeof");
}

// Every name that one of kjit's headers defines.
static Macros kjits_macros(void) {
    Macros macros = {0};
    add_macros(&macros, SUCCEEDS(shell("grep -rh '^#define' grammar/headers")));
    return macros;
}

// kjit's answer to `#ifdef`, and a macro's expansion, for each name.
static const char *probe_of(const char *include, StringList names) {
    Buffer source = {0};
    buffer_printf(&source, "%s#define QUOTE(...) #__VA_ARGS__\n#define VALUE(...) QUOTE(__VA_ARGS__)\n", include);
    LIST_EACH (name, names)
        buffer_printf(&source, "#ifdef %s\nextern __device__ const char m%s[] = \" \" VALUE(%s);\n#endif\n", *name,
                      *name, *name);
    buffer_text(&source, "__global__ void k() {}\n");
    return buffer_keep(&source, &test_arena).data;
}

static Outcome run_nvcc(const char *source, const char *flags) {
    return shell("%s -w -arch=sm_90 $(mpicxx --showme:compile 2>/dev/null | grep -o -- '-I[^ ]*') %s %s",
                 toolkit_path("bin/nvcc"), flags, write_text("theirs.cu", source));
}

static const char *differences_in(const char *header, const char *standard) {
    const char *include = TEXT("#include <%s>\n", header), *differences = "";
    Outcome listing = run_nvcc(include, TEXT("%s -E -Xcompiler -dM", standard));
    // It belongs to a library that is not installed.
    if (listing.status) return "";
    Macros theirs = {0}, kjits = kjits_macros();
    add_macros(&theirs, listing.out);
    StringList names = {0};
    LIST_EACH (name, theirs.names)
        if (is_public(*name, header)) LIST_ADD(&test_arena, names, *name);
    LIST_EACH (name, kjits.names) {
        if (map_get(&theirs.values, bytes_of(*name)) || !is_public(*name, header) || is_kjits_own(*name)) continue;
        LIST_ADD(&test_arena, names, *name);
    }
    Map ours = strings_in_ptx(SUCCEEDS(shell("kjit %s %s --arch sm_90 --allow-missing-includes",
                                             write_text("ours.cu", probe_of(include, names)), standard)));
    Rows rows = rows_of(header);
    LIST_EACH (name, names) {
        bool is_theirs = map_get(&theirs.values, bytes_of(*name)),
             is_ours = map_get(&ours, bytes_of(TEXT("m%s", *name)));
        if (is_theirs && !is_ours && !is_in_doubt(rows, *name)) differences = TEXT("%s %s", differences, *name);
        if (is_ours && !is_theirs) differences = TEXT("%s +%s", differences, *name);
    }
    return differences[0] ? TEXT("\n%s with %s:%.400s", header, standard, differences) : "";
}

// kjit defines no macro that the real header does not, which is marked with +, and doubts each that it leaves out.
TEST_ROUNDS(each_macro_of_a_known_header_is_defined_or_in_doubt, NEEDS_TOOLKIT, NULL, ROUNDS) {
    // Other versions of these include other headers.
    if (!machine_has("c++ -dumpversion | grep -x 12", "GCC 12") ||
        !machine_has(TEXT("test %d = 13000", default_nvrtc_version()), "CUDA 13.0"))
        return;
    StringList headers = header_names();
    const char *differences = "";
    for (uint32_t i = (uint32_t)test_round; i < headers.count; i += ROUNDS)
        differences = TEXT("%s%s%s", differences, differences_in(headers.items[i], "-std=c++17"),
                           differences_in(headers.items[i], "-std=c++20"));
    ck_assert_msg(!differences[0], "%.3500s", differences);
}

// Each source asserts the values that kjit gives, and nvcc must agree.
TEST_WITH(the_macros_that_kjit_defines_have_nvccs_values, NEEDS_TOOLKIT, NULL) {
    static const char includes[] = "#include <cublas_v2.h>\n#include <inttypes.h>\n#include <sys/param.h>\n"
                                   "#include <values.h>\n#include <version>\n";
    if (!machine_has_cxx()) return;
    Macros kjits = kjits_macros();
    StringList names = {0};
    Map seen = {0};
    LIST_EACH (name, kjits.names) {
        // These are no constants, or name the library's version.
        if (!is_public(*name, "") || is_kjits_own(*name) || map_get(&seen, bytes_of(*name)) ||
            name_matches(*name, "std@(in|out|err) NULL NAN _GLIBCXX_RELEASE __GLIBCXX__"))
            continue;
        map_put(&test_arena, &seen, bytes_of(*name), &seen);
        LIST_ADD(&test_arena, names, *name);
    }
    Map ours = strings_in_ptx(SUCCEEDS(shell("kjit %s -std=c++20 --arch sm_90 --allow-missing-includes",
                                             write_text("ours.cu", probe_of(includes, names)))));
    Buffer source = {0};
    unsigned count = 0;
    buffer_text(&source, includes);
    LIST_EACH (name, names) {
        const char *value = map_get(&ours, bytes_of(TEXT("m%s", *name)));
        if (!value || !value[1] || strcmp(value + 1, *name) == 0) continue;
        if (value[1] == '"')
            buffer_printf(&source, "static_assert(__builtin_strcmp(%s, %s) == 0);\n", *name, value);
        else
            buffer_printf(&source, "static_assert(%s == (%s) && std::is_same_v<decltype(+%s), decltype(+(%s))>);\n",
                          *name, value, *name, value);
        count++;
    }
    ck_assert_uint_gt(count, 200);
    SUCCEEDS(run_nvcc(buffer_keep(&source, &test_arena).data, "-std=c++20 -ptx -o /dev/null"));
}

TEST(no_header_puts_a_programs_switches_in_doubt) {
    char *switches = TEXT(
        "DEBUG _DEBUG NDEBUG VERBOSE PROFILE TIMING CHECK VERIFY N M K T TILE TILE_SIZE TILE_WIDTH BLOCK_SIZE "
        "BLOCK_DIM "
        "BLOCK_WIDTH WARP_SIZE NUM_THREADS THREADS MAX_THREADS MAX_ITER MAX_SIZE SIZE SIGMA SIGN EPS EPSILON ERROR "
        "ENABLE_TIMING ELEMENTS USE_DOUBLE USE_CUDA USE_MPI USE_ROCM USE_FP16 DOUBLE_PRECISION SINGLE_PRECISION REAL "
        "FP_TYPE FP_DOUBLE FP16 CPU_ONLY CPU_CHECK GPU MOD_PRIME CLOCK_RATE M_TILE N_TILE M_SIZE S_SIZE F_SIZE O_TILE "
        "IN_PLACE LOCK_FREE MAP_SIZE REG_TILE SYNC SYS_SIZE ATOMIC_ADD CUDA_CHECK CUDA_ARCH CUDA_DEBUG CUBLAS_CHECK "
        "CURAND_CALL cudaCheckError cudaSafeCall PI PRINT PRIME SCAN RD_WG_SIZE HAVE_CONFIG_H HAVE_CUDA __USE_DOUBLE__ "
        "_USE_MATH_DEFINES _OPENMP _WIN32 _MSC_VER __APPLE__ __HIPCC__ __clang__ _KERNEL_H_ __KERNEL_H__ "
        "__DEVICE_EMULATION__ __CUDA_NO_HALF_OPERATORS__ _GLIBCXX_DEBUG");
    for (const char *name; (name = strtok_r(switches, " ", &switches));)
        for (size_t i = 0; i < known_header_count; i++)
            ck_assert_msg(!header_may_define(&known_headers[i], name), "%s matches %s", known_headers[i].names, name);
}

#define STORE(value) "__global__ void k(int *p) { *p = " value "; }\n"

static Outcome compile_file(const char *source) { return shell("kjit %s --arch sm_90", write_text("k.cu", source)); }

TEST(a_conditional_on_a_macro_that_kjit_leaves_out_is_an_error) {
    static const char *const cases[][2] = {{"", "NAME_MAX"},
                                           {"iostream", "EINVAL"},
                                           {"cublas_v2.h", "CUBLAS_VERSION"},
                                           {"cooperative_groups.h", "__CUDA_FP16_TYPES_EXIST__"},
                                           {"cub/cub.cuh", "CUB_VERSION"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *header = cases[i][0][0] ? cases[i][0] : UNASKED_HEADER, *macro = cases[i][1];
        const char *include = cases[i][0][0] ? TEXT("#include <%s>\n", header) : "";
        Outcome outcome =
            compile_file(TEXT("%s#if %s > 1\n#define V 1\n#else\n#define V 2\n#endif\n" STORE("V"), include, macro));
        ck_assert_int_eq(outcome.status, 1);
        HAS(outcome.err, TEXT("'%s' is not defined, but <%s> might have defined it", macro, header));
    }
}

TEST(only_the_hosts_headers_draw_a_warning) {
    Outcome outcome = compile_file("#include <unistd.h>\n#include <cuda/std/array>\n#include <type_traits>\n"
                                   "#if __has_include(<windows.h>)\n#error\n#endif\n" STORE("_POSIX_VERSION"));
    HAS(SUCCEEDS(outcome), "200809");
    HAS(outcome.err, "'unistd.h' was not found, and is skipped");
    LACKS(outcome.err, "array");
    LACKS(outcome.err, "type_traits");
}

TEST(host_code_parses_well_enough_to_show_its_instances) {
    Outcome outcome = compile_file(
        "template <class T> __global__ void fill(T *p, T x) { *p = x; }\n"
        "int main(int, char **arguments) {\n"
        "    cudaStream_t stream;\n    cudaDeviceProp device;\n    int64_t *p;\n    FILE *log = fopen(\"log\", "
        "\"w\");\n"
        "    cudaError_t error = cudaMalloc(&p, std::atoi(arguments[1]));\n"
        "    if (error != cudaSuccess) fprintf(stderr, \"%s\", cudaGetErrorString(error)), exit(EXIT_FAILURE);\n"
        "    cudaGetDeviceProperties(&device, 0);\n    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);\n"
        "    auto x = rand() / (float)RAND_MAX, *q = (float *)malloc(device.sharedMemPerBlock);\n"
        "    cudaMemcpyAsync(p, q, 4, cudaMemcpyHostToDevice, stream);\n"
        "    fill<<<1, 1, 0, stream>>>(q, x);\n}\n");
    HAS(SUCCEEDS(outcome), ".entry fill_float(");
    ck_assert_str_eq(outcome.err, "");
}
