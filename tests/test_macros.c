// The predefined macros against NVRTC's. It has no way to list them, so every likely name in its libraries is tried.
#include "base/file.h"
#include "tests/toolkit.h"

#include <glob.h>
#include <stdlib.h>

// What NVRTC defines and kjit does not, by the start of the name.
// clang-format off
static const char *const left_out[] = {
    // They announce its front end, which nvcc does not show a source either.
    "__EDG", "_BOOL", "_WCHAR_T", "__ARRAY_OPERATORS", "__CHAR16_T_AND", "__PLACEMENT_", "__RTTI", "__SIGNED_CHARS__",
    "__VARIADIC_TEMPLATES",
    // They announce what kjit lacks, so a source that tests one must do without it.
    "__NV_BUILTIN_", "__CUDACC_RTC_BUILTIN_", "__CUDA_DEVICE_RUNTIME_API_H__", "__NVRTC_DEVICE_RUNTIME_H__",
    // They belong to the runtime's API, which kernels cannot call.
    "CUDA_IPC_", "CU_UUID_", "CUDART_DEVICE", "__CUDART_API_PT", "__cuda",
    // They are the inner workings of NVIDIA's headers.
    "_NV_", "__NV_", "NV_TARGET_MINIMUM_SM_SELECTOR", "_CRTIMP", "__ASSERT_", "__THROW", "__annotate__", "__location__",
    "__device_builtin", "__tile_builtin__", "__export__", "__import__", "__specialization_static", "__thread__",
    "__volatile__", "__CPP_VERSION_", "__CUDA_FP16_CONSTEXPR__", "__CUDA_BF16_CONSTEXPR__", "__CUDA_ALIGN__",
    "_CG_CONCAT", "_CG_NAMESPACE", "_CG_BEGIN", "_CG_END", "_CG_QUALIFIER", "_CG_STATIC", "_CG_CONST", "_CG_DEPRECATED",
    "_CG_CUDA_ARCH", "_CG_USE_", "_CG_STL", "_CG_ASM", "_CG_ASSERT", "_CG_ABORT", "_CG_THREAD_SCOPE", "_CG_INFO_H_"};
// clang-format on

// What kjit adds, and what nvcc has but does not list.
static const char *const additions[] = {"CUDA_VERSION", "__COUNTER__", "__TIMESTAMP__", "__CUDA_ARCH_FEAT_SM121_ALL"};

// Their values differ by their nature. kjit warns where a source reads the build number.
static const char *const unequal[] = {"__LINE__", "__INCLUDE_LEVEL__", "__CUDACC_VER_BUILD__"};

static bool is_among(const char *name, const char *const *starts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (starts_with(name, starts[i])) return true;
    return false;
}
#define IS_AMONG(name, starts) is_among(name, starts, COUNT_OF(starts))

static bool may_be_macro(const char *name) {
    static const char *const starts[] = {"__", "_CG_", "_COOP", "CUDA", "NV_"};
    static const char *const operators[] = {"__has_", "__is_", "__VA_"};
    return IS_AMONG(name, starts) && !IS_AMONG(name, operators);
}

static StringList names_in_libraries(void) {
    const char *nvrtc = default_nvrtc();
    StringList names = {0};
    glob_t files;
    glob(nvrtc, 0, NULL, &files);
    glob(TEXT("%.*s/libnvrtc-builtins.so.*", (int)(strrchr(nvrtc, '/') - nvrtc), nvrtc), GLOB_APPEND, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        Buffer library = {0};
        ck_assert_int_eq(file_read(files.gl_pathv[i], SIZE_MAX, &library), 0);
        // Some names are there only as options, such as -D__CUDA_ARCH_LIST__.
        for (char *at = library.data; (at = memmem(at, library.size - (size_t)(at - library.data), "-D_", 3));)
            *++at = ' ';
        add_identifiers(&names, buffer_bytes(&library), may_be_macro);
        buffer_free(&library);
    }
    globfree(&files);
    // These are put together from parts, or are clang's.
    add_identifiers(&names,
                    bytes_of("__CUDA_ARCH_FEAT_SM90_ALL __CUDA_ARCH_FEAT_SM100_ALL __CUDA_ARCH_FEAT_SM103_ALL "
                             "__CUDA_ARCH_FEAT_SM110_ALL __CUDA_ARCH_FEAT_SM120_ALL __CUDA_ARCH_FEAT_SM121_ALL "
                             "__clang__ __clang_major__ __llvm__ __NVPTX__ __PTX__ __CUDA__"),
                    may_be_macro);
    return names;
}

// A string for each macro that is defined, which holds its expansion.
static const char *probe_of(const char *includes, StringList names) {
    Buffer source = {0};
    buffer_printf(&source, "%s#define QUOTE(...) #__VA_ARGS__\n#define VALUE(...) QUOTE(__VA_ARGS__)\n", includes);
    LIST_EACH (name, names)
        if (!IS_AMONG(*name, left_out))
            buffer_printf(&source, "#ifdef %s\nextern __device__ const char m%s[] = \" \" VALUE(%s);\n#endif\n", *name,
                          *name, *name);
    buffer_text(&source, "__global__ void k() {}\n");
    return buffer_keep(&source, &test_arena).data;
}

static bool is_number(const char *value) { return value[1] >= '0' && value[1] <= '9'; }

typedef struct {
    const char *nvrtc, *arch;
    bool fast_math;
} Setting;

// kjit must have NVRTC's macros, with the same numbers. It may have those of nvcc too.
static void compare(Setting setting, const char *includes, StringList names) {
    const char *source = probe_of(includes, names), *differences = "";
    const char *nvrtc = setting.nvrtc ? older_nvrtc(setting.nvrtc) : default_nvrtc();
    Map theirs = strings_in_ptx(nvrtc_accepts(
        nvrtc, source, TEXT("-arch=compute_%s %s", setting.arch, setting.fast_math ? "--use_fast_math" : "")));
    Map ours = strings_in_ptx(
        kjit_accepts(nvrtc, source, TEXT("--arch sm_%s %s", setting.arch, setting.fast_math ? "--fast-math" : "")));
    const char *nvccs = SUCCEEDS(shell("%s -std=c++17 -arch=sm_90 -E -Xcompiler -dM %s", toolkit_path("bin/nvcc"),
                                       write_text("includes.cu", includes)));
    ck_assert_uint_gt(theirs.count, 10);
    LIST_EACH (name, names) {
        Bytes key = bytes_of(TEXT("m%s", *name));
        const char *wanted = map_get(&theirs, key), *given = map_get(&ours, key);
        if (wanted && !given) differences = TEXT("%s\n%s is missing", differences, *name);
        // <nv/target> is a part of NVRTC from 12.0, and gains a selector with each architecture.
        bool is_selector = starts_with(*name, "NV_") || strcmp(*name, "__CUDA_MINIMUM_ARCH__") == 0;
        if (given && !wanted && !is_selector && !IS_AMONG(*name, additions) &&
            !strstr(nvccs, TEXT("#define %s ", *name)) && !strstr(nvccs, TEXT("#define %s(", *name)))
            differences = TEXT("%s\n%s is in neither compiler", differences, *name);
        if (wanted && given && is_number(wanted) && !IS_AMONG(*name, unequal) &&
            strtol(wanted, NULL, 0) != strtol(given, NULL, 0))
            differences = TEXT("%s\n%s is%s, not%s", differences, *name, wanted, given);
    }
    ck_assert_msg(!differences[0], "for sm_%s and %s:%.3000s", setting.arch, nvrtc, differences);
}

static const Setting settings[] = {
    {.arch = "75", .fast_math = true},
    {.arch = "90a"},
    {.arch = "100f"},
    {.arch = "121a"},
    {.nvrtc = "11.8", .arch = "70"},
    {.nvrtc = "12.0", .arch = "90"},
    {.nvrtc = "12.4", .arch = "90a"},
};

TEST_ROUNDS(the_predefined_macros_are_nvrtcs, NEEDS_TOOLKIT, NULL, COUNT_OF(settings)) {
    if (machine_has_cxx()) compare(settings[test_round], "", names_in_libraries());
}

TEST_ROUNDS(so_are_those_of_the_headers, NEEDS_TOOLKIT, NULL, 2) {
    static const char *const headers[] = {"cuda_fp16.h",   "cuda_fp16.hpp",        "cuda_bf16.h",
                                          "cuda_bf16.hpp", "cooperative_groups.h", "cooperative_groups/details/info.h"};
    StringList names = {0};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        add_identifiers(&names, bytes_of(toolkit_header(headers[i])), may_be_macro);
    if (machine_has_cxx())
        compare((Setting){.arch = test_round ? "90" : "75"},
                "#include <cuda_bf16.h>\n#include <cooperative_groups.h>\n", names);
}

TEST(reading_the_build_number_is_warned_of) {
    const char *path = write_text("k.cu", "#if __CUDACC_VER_BUILD__ > 50\n#endif\n__global__ void k() {}\n");
    HAS(shell("kjit %s", path).err, "kjit is not told NVRTC's build number");
}
