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
    X(AddNameExpression, (Program program, const char *expression))                            \
    X(GetLoweredName, (Program program, const char *expression, const char **symbol))          \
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
    void *library;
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
    void *library = nvrtc->library = dlopen(path, RTLD_LAZY);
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

const char *nvrtc_folder(const Nvrtc *nvrtc) { return nvrtc->folder; }

void *nvrtc_library(const Nvrtc *nvrtc) { return nvrtc->library; }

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

static bool asks_for_report(const char *option) {
    return strcmp(option, "-v") == 0 || strcmp(option, "--verbose") == 0;
}

static const char *switched(Arena *arena, const char *option, bool is_on) {
    return arena_printf(arena, "--%s=%s", option, is_on ? "true" : "false");
}

StringList nvrtc_options(Compilation *compilation) {
    const Request *request = compilation->request;
    Arena *arena = compilation->arena;
    Precision precision = request_precision(request);
    StringList options = {0};
    LIST_ADD(arena, options,
             arena_printf(arena, "-arch=%s_%s", compilation->wants_ptx ? "compute" : "sm",
                          compilation->arch + strlen("sm_")));
    if (request->fast_math) LIST_ADD(arena, options, "--use_fast_math");
    if (request->ftz) LIST_ADD(arena, options, switched(arena, "ftz", precision.ftz));
    if (request->prec_div) LIST_ADD(arena, options, switched(arena, "prec-div", precision.prec_div));
    if (request->prec_sqrt) LIST_ADD(arena, options, switched(arena, "prec-sqrt", precision.prec_sqrt));
    bool fuses = request->is_native ? request->fmad != KJIT_FMAD_OFF : request->fmad == KJIT_FMAD_NVRTC;
    LIST_ADD(arena, options, switched(arena, "fmad", fuses));
    if (request->debug || request->line_info) LIST_ADD(arena, options, request->debug ? "-G" : "-lineinfo");
    if (request->max_registers)
        LIST_ADD(arena, options, arena_printf(arena, "--maxrregcount=%u", request->max_registers));
    LIST_EACH (option, request->ptxas_options)
        if (!asks_for_report(*option)) LIST_ADD(arena, options, arena_printf(arena, "--ptxas-options=%s", *option));
    return options;
}

static void take_code(Compilation *compilation, Program program) {
    const Nvrtc *nvrtc = compilation->nvrtc;
    size_t size = 0;
    nvrtc->GetPTXSize(program, &size);
    char *ptx = arena_alloc(compilation->arena, size + 1);
    nvrtc->GetPTX(program, ptx);
    compilation->ptx = ptx;
    buffer_truncate(&compilation->code, 0);
    if (compilation->wants_ptx) {
        buffer_text(&compilation->code, ptx);
        return;
    }
    nvrtc->GetCUBINSize(program, &size);
    char *cubin = buffer_extend(&compilation->code, size);
    if (cubin) nvrtc->GetCUBIN(program, cubin);
}

static void take_symbols(Compilation *compilation, Program program, NvrtcJob *job) {
    job->symbols = (StringList){0};
    LIST_EACH (expression, job->expressions) {
        const char *symbol = "";
        compilation->nvrtc->GetLoweredName(program, *expression, &symbol);
        LIST_ADD(compilation->arena, job->symbols, arena_string(compilation->arena, symbol));
    }
}

static int attempt(Compilation *compilation, NvrtcJob *job, bool with_report) {
    const Nvrtc *nvrtc = compilation->nvrtc;
    Arena *arena = compilation->arena;
    StringList options = job->options;
    if (with_report) LIST_ADD(arena, options, "--ptxas-options=-v");
    for (int i = 0; i < OPTION_COUNT; i++)
        if (!nvrtc->refuses[i] && !(i == OPTION_MINIMAL && compilation->cuda_has_includes))
            LIST_ADD(arena, options, optional[i]);
    Program program;
    int result = nvrtc->CreateProgram(&program, job->text, job->name, (int)job->header_names.count,
                                      job->header_texts.items, job->header_names.items);
    if (result != NVRTC_SUCCESS) return result;
    LIST_EACH (expression, job->expressions) nvrtc->AddNameExpression(program, *expression);
    result = nvrtc->CompileProgram(program, (int)options.count, options.items);
    size_t size = 0;
    nvrtc->GetProgramLogSize(program, &size);
    char *log = arena_alloc(arena, size + 1);
    nvrtc->GetProgramLog(program, log);
    job->log = log;
    if (result == NVRTC_SUCCESS) take_code(compilation, program), take_symbols(compilation, program, job);
    nvrtc->DestroyProgram(&program);
    return result;
}

static bool drop_refused_option(Nvrtc *nvrtc, const char *log) {
    for (int i = 0; i < OPTION_COUNT; i++)
        if (!nvrtc->refuses[i] && strstr(log, optional[i] + 1)) return nvrtc->refuses[i] = true;
    return false;
}

static int run(Compilation *compilation, NvrtcJob *job, bool with_report) {
    int result;
    do result = attempt(compilation, job, with_report);
    while (result == NVRTC_INVALID_OPTION && drop_refused_option(compilation->nvrtc, job->log));
    return result;
}

static bool wants_report(const Request *request) {
    LIST_EACH (option, request->ptxas_options)
        if (asks_for_report(*option)) return true;
    return request->goal == GOAL_CUBIN;
}

bool nvrtc_run(Compilation *compilation, NvrtcJob *job) {
    bool reports = wants_report(compilation->request);
    job->log = "";
    watchdog_enter_nvrtc();
    uint64_t start = clock_microseconds();
    int result = run(compilation, job, reports);
    // ptxas's report takes the place of its errors in the log.
    if (result == NVRTC_COMPILATION && strstr(job->log, "ptxas info")) result = run(compilation, job, false);
    compilation->nvrtc_microseconds += clock_microseconds() - start;
    const char *log = job->log;
    compilation->ptxas_report = reports ? strstr(log, "ptxas info") : NULL;
    if (result == NVRTC_SUCCESS) return true;
    if (result == NVRTC_INVALID_OPTION) GIVE_UP(compilation, KJIT_ERROR_ARGUMENT, "NVRTC refused an option: %s", log);
    if (result == NVRTC_OUT_OF_MEMORY || strstr(log, "error: out of memory") ||
        strstr(log, "Memory allocation failure"))
        GIVE_UP(compilation, KJIT_ERROR_MEMORY, "NVRTC ran out of memory%s", rlimits_note().text);
    if (!log[0] || starts_with(log, "ptxas fatal   : Ptx assembly aborted"))
        GIVE_UP(compilation, KJIT_ERROR_UNAVAILABLE,
                "NVRTC failed with code %d and gave no reason, as it may when short of memory%s", result,
                rlimits_note().text);
    if (result == NVRTC_COMPILATION) return false;
    GIVE_UP(compilation, KJIT_ERROR_UNAVAILABLE, "NVRTC failed with code %d%s: %s", result, rlimits_note().text, log);
}

void nvrtc_compile(Compilation *compilation) {
    Arena *arena = compilation->arena;
    NvrtcJob job = {"kjit.cu", buffer_string(&compilation->cuda), .options = nvrtc_options(compilation)};
    LIST_ADD(arena, job.options, "-std=c++17");
    LIST_ADD(arena, job.options, "-w");
    if (compilation->cuda_has_includes) {
        add_toolkit_headers(compilation, &job.options);
    } else {
        LIST_ADD(arena, job.options, "--builtin-move-forward=false");
        LIST_ADD(arena, job.options, "--builtin-initializer-list=false");
    }
    if (!nvrtc_run(compilation, &job)) REFUSE(compilation, NOWHERE, "NVRTC refused the kernel:\n%s", job.log);
}
