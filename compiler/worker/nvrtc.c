#include "compiler/worker/nvrtc.h"

#include "base/clock.h"
#include "base/rlimits.h"
#include "compiler/worker/watchdog.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// The part of NVRTC's stable C interface that kjit uses, so that building needs no toolkit.
typedef struct Program *Program;
enum { NVRTC_SUCCESS = 0, NVRTC_OUT_OF_MEMORY = 1, NVRTC_INVALID_OPTION = 5, NVRTC_COMPILATION = 6 };

#define NVRTC_FUNCTIONS(X)                                                                     \
    X(Version, (int *major, int *minor))                                                       \
    X(GetNumSupportedArchs, (int *count))                                                      \
    X(GetSupportedArchs, (int *archs))                                                         \
    X(CreateProgram, (Program * program, const char *text, const char *name, int header_count, \
                      const char *const *headers, const char *const *names))                   \
    X(CompileProgram, (Program program, int count, const char *const *options))                \
    X(DestroyProgram, (Program * program))                                                     \
    X(GetProgramLogSize, (Program program, size_t *size))                                      \
    X(GetProgramLog, (Program program, char *log))                                             \
    X(GetPTXSize, (Program program, size_t *size))                                             \
    X(GetPTX, (Program program, char *ptx))                                                    \
    X(GetCUBINSize, (Program program, size_t *size))                                           \
    X(GetCUBIN, (Program program, char *cubin))

// Options that only some versions have. Each is dropped when NVRTC first refuses it.
enum { OPTION_MINIMAL, OPTION_NO_CACHE, OPTION_COUNT };
static const char *const optional[OPTION_COUNT] = {"--minimal", "--no-cache"};

struct Nvrtc {
#define MEMBER(name, parameters) int(*name) parameters;
    NVRTC_FUNCTIONS(MEMBER)
    Arena arena;
    const char *path, *folder, *problem;
    int version, arch_count, *archs;
    bool refuses[OPTION_COUNT];
};

Nvrtc *nvrtc_at(const char *path) {
    static Nvrtc instance;
    instance.path = path;
    return &instance;
}

static void load(Nvrtc *nvrtc) {
    const char *path = nvrtc->path;
    const char *slash = strrchr(path, '/');
    nvrtc->folder = slash ? arena_copy(&nvrtc->arena, path, (size_t)(slash - path)) : ".";
    void *library = dlopen(path, RTLD_LAZY);
    if (!library) nvrtc->problem = arena_printf(&nvrtc->arena, "%s%s", dlerror(), rlimits_note().text);
#define RESOLVE(name, parameters)                                                     \
    if (!nvrtc->problem && !(*(void **)&nvrtc->name = dlsym(library, "nvrtc" #name))) \
        nvrtc->problem = "it has no nvrtc" #name ", so it is not NVRTC 11.8 or newer";
    NVRTC_FUNCTIONS(RESOLVE)
    if (nvrtc->problem) return;
    int major = 0, minor = 0;
    nvrtc->Version(&major, &minor);
    nvrtc->version = 1000 * major + 10 * minor;
    nvrtc->GetNumSupportedArchs(&nvrtc->arch_count);
    nvrtc->archs = ARENA_ARRAY(&nvrtc->arena, int, nvrtc->arch_count + 1);
    nvrtc->GetSupportedArchs(nvrtc->archs);
    // NVRTC opens this by its bare name, which fails in a folder that the loader does not search.
    dlopen(arena_printf(&nvrtc->arena, "%s/libnvrtc-builtins.so.%d.%d", nvrtc->folder, major, minor),
           RTLD_LAZY | RTLD_GLOBAL);
}

int nvrtc_version(const Nvrtc *nvrtc) { return nvrtc->version; }

static void choose_arch(Compilation *compilation) {
    const Nvrtc *nvrtc = compilation->nvrtc;
    const Request *request = compilation->request;
    int wanted = arch_number(request->arch), nearest_below = 0;
    const char *known = "";
    for (int i = 0; i < nvrtc->arch_count; i++) {
        if (nvrtc->archs[i] <= wanted && nvrtc->archs[i] > nearest_below) nearest_below = nvrtc->archs[i];
        known = arena_printf(compilation->arena, "%s sm_%d", known, nvrtc->archs[i]);
    }
    compilation->target.arch = wanted;
    compilation->arch = request->arch;
    compilation->wants_ptx = request->goal == GOAL_PTX || request->prefers_ptx;
    if (nearest_below == wanted || request->goal == GOAL_VERSIONS) return;
    if (!request->arch_is_device || !nearest_below || request->goal == GOAL_CUBIN)
        GIVE_UP(compilation, request->arch_is_device ? KJIT_ERROR_UNAVAILABLE : KJIT_ERROR_ARGUMENT,
                "NVRTC %d.%d cannot compile for %s; it knows%s. Set KJIT_NVRTC to use another version",
                VERSION_PARTS(nvrtc->version), request->arch, known);
    // The driver compiles PTX for a GPU that is newer than NVRTC.
    compilation->target.arch = nearest_below;
    compilation->arch = arena_printf(compilation->arena, "sm_%d", nearest_below);
    compilation->wants_ptx = compilation->artifact.is_for_older_arch = true;
}

void nvrtc_choose_target(Compilation *compilation) {
    Nvrtc *nvrtc = compilation->nvrtc;
    const Request *request = compilation->request;
    if (request->goal == GOAL_INTERPRET) {
        compilation->target =
            (Target){request->cuda_version ? request->cuda_version : CPU_CUDA_VERSION, arch_number(request->arch)};
        compilation->arch = request->arch;
        return;
    }
    if (!nvrtc->folder) load(nvrtc);
    if (nvrtc->problem)
        GIVE_UP(compilation, KJIT_ERROR_UNAVAILABLE, "cannot use %s as NVRTC: %s", nvrtc->path, nvrtc->problem);
    if (request->cuda_version > nvrtc->version)
        GIVE_UP(compilation, KJIT_ERROR_UNAVAILABLE,
                "CUDA %d.%d was asked for, but NVRTC is %d.%d; ask for a lower version, or set KJIT_NVRTC to a newer "
                "library",
                VERSION_PARTS(request->cuda_version), VERSION_PARTS(nvrtc->version));
    compilation->target.cuda_version = request->cuda_version ? request->cuda_version : nvrtc->version;
    choose_arch(compilation);
    int driver = request->driver_version;
    compilation->artifact.least_driver = least_driver_for(nvrtc->version, compilation->wants_ptx);
    if (driver && driver < compilation->artifact.least_driver)
        GIVE_UP(compilation, KJIT_ERROR_UNAVAILABLE,
                "the driver is for CUDA %d.%d and cannot load code from NVRTC %d.%d; update the driver, or set "
                "KJIT_NVRTC to a version %d library",
                VERSION_PARTS(driver), VERSION_PARTS(nvrtc->version), driver / 1000);
}

static void depend_on_folder(Compilation *compilation, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            depend_on_content(compilation, arena_printf(compilation->arena, "%s/%s", folder, entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
}

// The headers come in packages that are updated apart from NVRTC, which does not say what it read.
// The hundreds that make up CCCL are known by the one that holds its version.
static void depend_on_toolkit(Compilation *compilation, const char *folder) {
    static const char *const cccl_folders[] = {"", "/cccl", "/../../cuda_cccl/include"};
    static const char *const cccl_versions[] = {"__cccl/version.h", "detail/__config"};
    Arena *arena = compilation->arena;
    depend_on_folder(compilation, arena_printf(arena, "%s/cooperative_groups", folder));
    depend_on_folder(compilation, arena_printf(arena, "%s/cooperative_groups/details", folder));
    for (size_t i = 0; i < COUNT_OF(cccl_folders); i++)
        for (size_t j = 0; j < COUNT_OF(cccl_versions); j++)
            depend_on_content(compilation,
                              arena_printf(arena, "%s%s/cuda/std/%s", folder, cccl_folders[i], cccl_versions[j]));
}

static void add_toolkit_headers(Compilation *compilation, StringList *options) {
    static const char *const beside_nvrtc[] = {"../include", "../../cuda_runtime/include",
                                               "../targets/x86_64-linux/include", "../../include"};
    Arena *arena = compilation->arena;
    for (size_t i = 0; i < COUNT_OF(beside_nvrtc); i++) {
        const char *folder = arena_printf(arena, "%s/%s", compilation->nvrtc->folder, beside_nvrtc[i]);
        if (!depend_on_content(compilation, arena_printf(arena, "%s/cooperative_groups.h", folder))) continue;
        depend_on_toolkit(compilation, folder);
        LIST_ADD(arena, *options, arena_printf(arena, "-I%s", folder));
        LIST_ADD(arena, *options, arena_printf(arena, "-I%s/cccl", folder));
        LIST_ADD(arena, *options, arena_printf(arena, "-I%s/../../cuda_cccl/include", folder));
        return;
    }
    GIVE_UP(compilation, KJIT_ERROR_UNAVAILABLE,
            "the cg lowering needs NVIDIA's headers, and there is no cooperative_groups.h near %s; install the CUDA "
            "toolkit (the packages cuda-cudart-dev and cuda-cccl), or use the direct lowering",
            compilation->nvrtc->path);
}

static StringList fixed_options(Compilation *compilation) {
    const Request *request = compilation->request;
    Arena *arena = compilation->arena;
    StringList options = {0};
    LIST_ADD(arena, options,
             arena_printf(arena, "-arch=%s_%s", compilation->wants_ptx ? "compute" : "sm",
                          compilation->arch + strlen("sm_")));
    LIST_ADD(arena, options, "-std=c++17");
    LIST_ADD(arena, options, "-w");
    if (request->fast_math) LIST_ADD(arena, options, "--use_fast_math");
    LIST_ADD(arena, options, request->fmad == KJIT_FMAD_NVRTC ? "--fmad=true" : "--fmad=false");
    if (request->line_info) LIST_ADD(arena, options, "-lineinfo");
    if (request->max_registers)
        LIST_ADD(arena, options, arena_printf(arena, "--maxrregcount=%u", request->max_registers));
    if (compilation->cuda_has_includes) {
        add_toolkit_headers(compilation, &options);
    } else {
        LIST_ADD(arena, options, "--builtin-move-forward=false");
        LIST_ADD(arena, options, "--builtin-initializer-list=false");
    }
    return options;
}

static void take_code(Compilation *compilation, Program program) {
    const Nvrtc *nvrtc = compilation->nvrtc;
    size_t size = 0;
    nvrtc->GetPTXSize(program, &size);
    char *ptx = arena_alloc(compilation->arena, size + 1);
    nvrtc->GetPTX(program, ptx);
    compilation->ptx = ptx;
    if (compilation->wants_ptx) {
        buffer_text(&compilation->code, ptx);
        return;
    }
    nvrtc->GetCUBINSize(program, &size);
    char *cubin = buffer_extend(&compilation->code, size);
    if (cubin) nvrtc->GetCUBIN(program, cubin);
}

static int attempt(Compilation *compilation, StringList options, const char **log) {
    const Nvrtc *nvrtc = compilation->nvrtc;
    for (int i = 0; i < OPTION_COUNT; i++)
        if (!nvrtc->refuses[i] && !(i == OPTION_MINIMAL && compilation->cuda_has_includes))
            LIST_ADD(compilation->arena, options, optional[i]);
    Program program;
    int result = nvrtc->CreateProgram(&program, buffer_string(&compilation->cuda), "kjit.cu", 0, NULL, NULL);
    if (result != NVRTC_SUCCESS) return result;
    result = nvrtc->CompileProgram(program, (int)options.count, options.items);
    size_t size = 0;
    nvrtc->GetProgramLogSize(program, &size);
    char *text = arena_alloc(compilation->arena, size + 1);
    nvrtc->GetProgramLog(program, text);
    *log = text;
    if (result == NVRTC_SUCCESS) take_code(compilation, program);
    nvrtc->DestroyProgram(&program);
    return result;
}

static bool drop_refused_option(Nvrtc *nvrtc, const char *log) {
    for (int i = 0; i < OPTION_COUNT; i++)
        if (!nvrtc->refuses[i] && strstr(log, optional[i] + 1)) return nvrtc->refuses[i] = true;
    return false;
}

static int run(Compilation *compilation, StringList options, bool with_report, const char **log) {
    if (with_report) LIST_ADD(compilation->arena, options, "--ptxas-options=-v");
    int result;
    do result = attempt(compilation, options, log);
    while (result == NVRTC_INVALID_OPTION && drop_refused_option(compilation->nvrtc, *log));
    return result;
}

void nvrtc_compile(Compilation *compilation) {
    StringList options = fixed_options(compilation);
    const char *log = "";
    watchdog_enter_nvrtc();
    uint64_t start = clock_microseconds();
    int result = run(compilation, options, compilation->request->goal == GOAL_CUBIN, &log);
    // ptxas's report takes the place of its errors in the log.
    if (result == NVRTC_COMPILATION && strstr(log, "ptxas info")) result = run(compilation, options, false, &log);
    compilation->nvrtc_microseconds += clock_microseconds() - start;
    compilation->ptxas_report = log;
    if (result == NVRTC_SUCCESS) return;
    if (result == NVRTC_INVALID_OPTION) GIVE_UP(compilation, KJIT_ERROR_ARGUMENT, "NVRTC refused an option: %s", log);
    if (result == NVRTC_OUT_OF_MEMORY || strstr(log, "error: out of memory") ||
        strstr(log, "Memory allocation failure"))
        GIVE_UP(compilation, KJIT_ERROR_MEMORY, "NVRTC ran out of memory%s", rlimits_note().text);
    if (!log[0] || starts_with(log, "ptxas fatal   : Ptx assembly aborted"))
        GIVE_UP(compilation, KJIT_ERROR_UNAVAILABLE,
                "NVRTC failed with code %d and gave no reason, as it may when short of memory%s", result,
                rlimits_note().text);
    if (result == NVRTC_COMPILATION) REFUSE(compilation, NOWHERE, "NVRTC refused the kernel:\n%s", log);
    GIVE_UP(compilation, KJIT_ERROR_UNAVAILABLE, "NVRTC failed with code %d%s: %s", result, rlimits_note().text, log);
}
