// The flags of every command: one table for parsing them and for --help.
#include "base/nearest.h"
#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    FLAG_OUTPUT,
    FLAG_EMIT,
    FLAG_KERNEL,
    FLAG_GRID,
    FLAG_COVER,
    FLAG_BLOCK,
    FLAG_SHARED,
    FLAG_DEVICE,
    FLAG_PRINT,
    FLAG_SAVE,
    FLAG_SPECIALIZE,
    FLAG_EXPLAIN,
    FLAG_TRY,
    FLAG_COMPARE,
    FLAG_TOLERANCE,
    FLAG_RETUNE,
    FLAG_TIME,
    FLAG_DEPENDENCIES,
    FLAG_DEPENDENCY_FILE,
    FLAG_WERROR,
    FLAG_JSON,
    FLAG_ARCH,
    FLAG_CUDA_VERSION,
    FLAG_LOWER,
    FLAG_DEFINE,
    FLAG_INCLUDE,
    FLAG_FAST_MATH,
    FLAG_FMAD,
    FLAG_MAX_REGISTERS,
    FLAG_LINE_INFO,
    FLAG_TIMEOUT,
    FLAG_ALLOW_MISSING,
    FLAG_CHECK,
    FLAG_NO_FILE_INCLUDES,
    FLAG_NO_CACHE,
    FLAG_COUNT
} FlagId;

#define LAUNCHING "run specialize tune"
#define BUILDING "compile bundle header"
#define COMPILING BUILDING " inspect cache " LAUNCHING

static const struct {
    const char *name, *operand, *commands, *help;
} flags[FLAG_COUNT] = {
    [FLAG_OUTPUT] = {"-o", "OUT", BUILDING " specialize", "write to OUT instead of standard output"},
    [FLAG_EMIT] = {"--emit", "ptx|cubin|cuda|ir", "compile specialize",
                   "what to write (default: ptx; for specialize, cuda)"},
    [FLAG_KERNEL] = {"--kernel", "NAME", BUILDING " inspect cache",
                     "compile only this kernel, such as 'gemm<float, 4>'; repeatable"},
    [FLAG_GRID] = {"--grid", "X[,Y[,Z]]", LAUNCHING, "blocks in the grid"},
    [FLAG_COVER] = {"--cover", "X[,Y[,Z]]", LAUNCHING,
                    "instead of --grid, at least this many threads; --block is then optional"},
    [FLAG_BLOCK] = {"--block", "X[,Y[,Z]]", LAUNCHING, "threads in a block"},
    [FLAG_SHARED] = {"--shared", "BYTES", LAUNCHING, "dynamic shared memory"},
    [FLAG_DEVICE] = {"--device", "auto|gpu[:N]|cpu", "run tune doctor",
                     "where to run (default: $KJIT_DEVICE, else auto)"},
    [FLAG_PRINT] = {"--print", "PARAMETER", "run", "print an array afterwards, on one line; repeatable"},
    [FLAG_SAVE] = {"--save", "PARAMETER=FILE.npy", "run", "save an array afterwards; repeatable"},
    [FLAG_SPECIALIZE] = {"--specialize", "auto|eager|off", "run",
                         "eager compiles a variant for this launch (default: $KJIT_SPECIALIZE)"},
    [FLAG_EXPLAIN] = {"--explain", NULL, "run", "say what was specialised, and why the rest was not"},
    [FLAG_TRY] = {"--try", "NAME=A,B,...", "tune",
                  "values for a macro, or for a word of KERNEL; repeatable, as is --block"},
    [FLAG_COMPARE] = {"--compare", "PARAMETER", "tune", "compare only this output; repeatable"},
    [FLAG_TOLERANCE] = {"--tolerance", "RATIO", "tune", "how far floats may differ, of the largest (default: 1e-4)"},
    [FLAG_RETUNE] = {"--retune", NULL, "tune", "search even if a result is remembered"},
    [FLAG_TIME] = {"--time", NULL, "run", "then run it many times more, and say how long it takes"},
    [FLAG_DEPENDENCIES] = {"-MD", NULL, BUILDING, "write a rule for make beside OUT, ending in .d"},
    [FLAG_DEPENDENCY_FILE] = {"-MF", "FILE", BUILDING, "write that rule to FILE"},
    [FLAG_WERROR] = {"-Werror", NULL, BUILDING, "fail if there are warnings"},
    [FLAG_JSON] = {"--json", NULL, BUILDING, "give the diagnostics as a JSON array, on standard error"},
    [FLAG_ARCH] = {"--arch", "sm_NN", COMPILING " doctor",
                   "the architecture (default: the GPU's, else sm_75); a list for a bundle"},
    [FLAG_CUDA_VERSION] = {"--cuda-version", "X.Y", COMPILING " doctor",
                           "refuse what this CUDA lacks (default: NVRTC's version)"},
    [FLAG_LOWER] = {"--lower", "direct|cg", COMPILING, "inline PTX, or calls to NVIDIA's headers (default: direct)"},
    [FLAG_DEFINE] = {"-D", "NAME[=VALUE]", COMPILING, "define a macro"},
    [FLAG_INCLUDE] = {"-I", "DIR", COMPILING, "look for includes in DIR"},
    [FLAG_FAST_MATH] = {"--fast-math", NULL, COMPILING, "approximate division and maths, and flush denormals to zero"},
    [FLAG_FMAD] = {"--fmad", "true|false|nvrtc", COMPILING,
                   "fuse multiply-adds by kjit's rule, never, or as NVRTC likes"},
    [FLAG_MAX_REGISTERS] = {"--max-registers", "N", COMPILING, "cap the registers of a thread"},
    [FLAG_LINE_INFO] = {"--line-info", NULL, COMPILING, "keep source lines for profilers"},
    [FLAG_TIMEOUT] = {"--timeout", "SECONDS", COMPILING, "give up compiling after this long (default: 60)"},
    [FLAG_ALLOW_MISSING] = {"--allow-missing-includes", NULL, COMPILING,
                            "go on even if a later #if might depend on a missing header"},
    [FLAG_CHECK] = {"--check", NULL, "compile run tune cache",
                    "look for bad accesses and, on the CPU device, races and more"},
    [FLAG_NO_FILE_INCLUDES] = {"--no-file-includes", NULL, COMPILING, "let the source see no file but itself"},
    [FLAG_NO_CACHE] = {"--no-cache", NULL, COMPILING, "neither read nor write the disk cache"},
};

static const struct {
    const char *name, *usage, *summary, *example;
} pages[] = {
    {"compile", "[compile] FILE [options]", "Compiles the kernels in FILE, or in standard input for '-'.",
     "kjit saxpy.kj --arch sm_90 -o saxpy.ptx"},
    {"run", "run FILE KERNEL --grid X --block X [options] PARAMETER=VALUE...",
     "Runs a kernel. A pointer's VALUE is FILE.npy, 1,2,3, arange:N, fill:N:V, random:N, null or @OTHER[+N].",
     "kjit run saxpy.kj saxpy --grid 1 --block 4 a=2 x=arange:4 y=fill:4:1 n=4 --print y"},
    {"specialize", "specialize FILE KERNEL --grid X --block X [options] PARAMETER=VALUE...",
     "Writes the variant that a launch would get, and says why. It needs no GPU, and values only for the integers.",
     "kjit specialize saxpy.kj saxpy --grid 65536 --block 256 n=16777216"},
    {"tune", "tune FILE KERNEL --cover X [--try NAME=A,B] [options] PARAMETER=VALUE...",
     "Finds the fastest block and values. A size may be a product or quotient of numbers, parameters and NAMEs.",
     "kjit tune scale.kj 'scale<EACH>' --try EACH=1,2,4 --cover n/EACH x=random:1000000 n=1000000"},
    {"inspect", "inspect FILE [options]", "Says what each kernel takes, needs and uses, and how to launch it.",
     "kjit inspect saxpy.kj --arch sm_90"},
    {"bundle", "bundle FILE --arch sm_NN,... -o OUT.kjb [options]",
     "Packs compiled code and the source into a file that needs only the driver.",
     "kjit bundle saxpy.kj --arch sm_80,sm_90 -o saxpy.kjb"},
    {"header", "header FILE [--arch sm_NN,...] [options]",
     "Writes a C header that holds the source, code for those architectures, and typed launch functions.",
     "kjit header saxpy.kj -o saxpy.h"},
    {"cache", "cache stats|verify|clear|fill [FILE... --arch sm_NN [options]]",
     "Counts the disk cache, removes its damaged entries, empties it, or compiles FILE into it.", "kjit cache stats"},
    {"doctor", "doctor [options]", "Says what this machine has, and how to get what it lacks.",
     "kjit doctor --arch sm_80"},
};

void print_help(const char *command) {
    for (size_t i = 0; command && i < COUNT_OF(pages); i++) {
        if (strcmp(pages[i].name, command) != 0) continue;
        printf("Usage: kjit %s\n\n%s\n\n", pages[i].usage, pages[i].summary);
        for (FlagId id = 0; id < FLAG_COUNT; id++)
            if (strstr(flags[id].commands, command))
                printf("  %s %-*s %s\n", flags[id].name, 26 - (int)strlen(flags[id].name),
                       flags[id].operand ? flags[id].operand : "", flags[id].help);
        printf("\nExample:\n  %s\n", pages[i].example);
        return;
    }
    puts("kjit compiles and runs GPU kernels.\n");
    for (size_t i = 0; i < COUNT_OF(pages); i++) printf("  kjit %s\n      %s\n", pages[i].usage, pages[i].summary);
    printf("\nEach command has --help. Example:\n  %s\n", pages[0].example);
}

static _Noreturn void bad_operand(FlagId id, const char *value) {
    die(EXIT_USAGE, "%s takes %s, not '%s'", flags[id].name, flags[id].operand, value);
}

// The position of `value` among the flag's alternatives, which are in the order of their enum.
static int choice(FlagId id, const char *value) {
    const char *at = flags[id].operand;
    for (int position = 0; *at; position++) {
        size_t length = strcspn(at, "|");
        if (strlen(value) == length && strncmp(at, value, length) == 0) return position;
        at += length + (at[length] == '|');
    }
    bad_operand(id, value);
}

// Reads up to `most` whole numbers, and returns how many there were.
static int numbers(FlagId id, const char *value, char separator, uint64_t *into, int most) {
    const char *at = value;
    for (int count = 1; count <= most && *at >= '0' && *at <= '9'; count++) {
        char *end;
        errno = 0;
        into[count - 1] = strtoull(at, &end, 10);
        if (errno || (*end && *end != separator)) break;
        if (!*end) return count;
        at = end + 1;
    }
    bad_operand(id, value);
}

static unsigned number(FlagId id, const char *value, unsigned largest) {
    uint64_t read;
    numbers(id, value, ',', &read, 1);
    if (read > largest) die(EXIT_USAGE, "%s is at most %u, not %s", flags[id].name, largest, value);
    return (unsigned)read;
}

static kjit_dim dimensions(FlagId id, const char *value) {
    uint64_t sizes[3] = {1, 1, 1};
    numbers(id, value, ',', sizes, 3);
    return kjit_xyz(sizes[0], sizes[1], sizes[2]);
}

void settle_sizes(Invocation *invocation) {
    kjit_config *config = &invocation->config;
    if (invocation->grid) config->grid = dimensions(config->cover ? FLAG_COVER : FLAG_GRID, invocation->grid);
    LIST_EACH (block, invocation->blocks) config->block = dimensions(FLAG_BLOCK, *block);
    if (invocation->shared) config->shared_bytes = number(FLAG_SHARED, invocation->shared, UINT32_MAX);
}

// To the library, zero is the default and a negative one is none.
static double tolerance(FlagId id, const char *value) {
    char *end;
    double read = strtod(value, &end);
    if (end == value || *end || !(read >= 0)) bad_operand(id, value);
    return read > 0 ? read : -1;
}

static int version(FlagId id, const char *value) {
    uint64_t parts[3] = {0};
    numbers(id, value, '.', parts, 3);
    if (parts[0] < 7 || parts[0] > 99 || parts[1] > 99) bad_operand(id, value);
    return (int)(1000 * parts[0] + 10 * parts[1]);
}

static const char *architecture(Arena *arena, const char *value) {
    const char *digits = starts_with(value, "sm_")        ? value + strlen("sm_")
                         : starts_with(value, "compute_") ? value + strlen("compute_")
                                                          : value;
    size_t length = strspn(digits, "0123456789");
    if (length < 2 || length > 4 || strlen(digits + length) > 1 || !strchr("af", digits[length]))
        bad_operand(FLAG_ARCH, value);
    return arena_printf(arena, "sm_%s", digits);
}

static void add_architectures(Invocation *in, const char *value) {
    bool takes_list = strstr("bundle header", in->command);
    do {
        size_t length = strcspn(value, takes_list ? "," : "");
        in->compile.arch = architecture(&in->arena, arena_copy(&in->arena, value, length));
        LIST_ADD(&in->arena, in->archs, in->compile.arch);
        value += length;
    } while (*value++);
}

static void apply(Invocation *in, FlagId id, const char *value) {
    Arena *arena = &in->arena;
    switch (id) {
    case FLAG_OUTPUT: in->output = value; break;
    case FLAG_EMIT: in->emit = (kjit_emit)choice(id, value), in->has_emit = true; break;
    case FLAG_KERNEL: LIST_ADD(arena, in->kernels, value); break;
    case FLAG_GRID:
    case FLAG_COVER: in->grid = value, in->config.cover = id == FLAG_COVER; break;
    case FLAG_BLOCK: LIST_ADD(arena, in->blocks, value); break;
    case FLAG_SHARED: in->shared = value; break;
    case FLAG_SPECIALIZE: in->specialize = (kjit_specialize)(KJIT_SPECIALIZE_AUTO + choice(id, value)); break;
    case FLAG_EXPLAIN: in->explains = true; break;
    case FLAG_TRY: LIST_ADD(arena, in->tries, value); break;
    case FLAG_COMPARE: LIST_ADD(arena, in->compared, value); break;
    case FLAG_TOLERANCE: in->tolerance = tolerance(id, value); break;
    case FLAG_RETUNE: in->retunes = true; break;
    case FLAG_DEVICE: in->device = value; break;
    case FLAG_PRINT: LIST_ADD(arena, in->prints, value); break;
    case FLAG_SAVE: LIST_ADD(arena, in->saves, value); break;
    case FLAG_TIME: in->is_timed = true; break;
    case FLAG_DEPENDENCIES: in->lists_dependencies = true; break;
    case FLAG_DEPENDENCY_FILE: in->lists_dependencies = true, in->dependency_file = value; break;
    case FLAG_WERROR: in->warnings_fail = true; break;
    case FLAG_JSON: in->wants_json = true; break;
    case FLAG_ARCH: add_architectures(in, value); break;
    case FLAG_CUDA_VERSION: in->compile.cuda_version = version(id, value); break;
    case FLAG_LOWER: in->compile.lowering = (kjit_lowering)choice(id, value); break;
    case FLAG_DEFINE: LIST_ADD(arena, in->defines, value); break;
    case FLAG_INCLUDE: LIST_ADD(arena, in->include_dirs, value); break;
    case FLAG_FAST_MATH: in->compile.fast_math = true; break;
    case FLAG_FMAD: in->compile.fmad = (kjit_fmad)choice(id, value); break;
    case FLAG_MAX_REGISTERS: in->compile.max_registers = number(id, value, 255); break;
    case FLAG_LINE_INFO: in->compile.line_info = true; break;
    case FLAG_TIMEOUT: in->compile.timeout_ms = 1000 * number(id, value, 86400); break;
    case FLAG_ALLOW_MISSING: in->compile.allow_missing_includes = true; break;
    case FLAG_CHECK: in->compile.check = true; break;
    case FLAG_NO_FILE_INCLUDES: in->compile.no_file_includes = true; break;
    default: in->compile.no_cache = true;
    }
}

// nvcc's spellings. Those with none of ours ask for what kjit does anyway.
static const char *respelled(Arena *arena, const char *word) {
    static const char *const spellings[][2] = {{"-arch", "--arch"},
                                               {"--gpu-architecture", "--arch"},
                                               {"--use_fast_math", "--fast-math"},
                                               {"-use_fast_math", "--fast-math"},
                                               {"-maxrregcount", "--max-registers"},
                                               {"--maxrregcount", "--max-registers"},
                                               {"-lineinfo", "--line-info"},
                                               {"--generate-line-info", "--line-info"},
                                               {"-fmad", "--fmad"},
                                               {"-ptx", "--emit=ptx"},
                                               {"--ptx", "--emit=ptx"},
                                               {"-cubin", "--emit=cubin"},
                                               {"--cubin", "--emit=cubin"},
                                               {"-MMD", "-MD"},
                                               {"-MP", NULL},
                                               {"-O2", NULL},
                                               {"-O3", NULL},
                                               {"-std=c++11", NULL},
                                               {"-std=c++14", NULL},
                                               {"-std=c++17", NULL}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *rest = starts_with(word, spellings[i][0]) ? word + strlen(spellings[i][0]) : "-";
        if (!*rest || *rest == '=') return spellings[i][1] ? arena_printf(arena, "%s%s", spellings[i][1], rest) : NULL;
    }
    return word;
}

// Finds the flag in "--flag", "--flag=value" or "-Fvalue". `value` stays NULL if the word holds none.
static FlagId identify(Invocation *invocation, const char *word, const char **value) {
    Nearest nearest = {.typed = arena_copy(&invocation->arena, word, strcspn(word, "="))};
    for (FlagId id = 0; id < FLAG_COUNT; id++) {
        const char *name = flags[id].name;
        bool is_short = name[1] != '-', applies = strstr(flags[id].commands, invocation->command);
        if (applies) nearest_consider(&nearest, name);
        if (!starts_with(word, name)) continue;
        const char *rest = word + strlen(name);
        if (*rest && !is_short && *rest != '=') continue;
        if (!applies) die(EXIT_USAGE, "%s is not a flag of `kjit %s`", name, invocation->command);
        if (*rest) *value = rest + !is_short;
        return id;
    }
    die(EXIT_USAGE, "unknown flag '%s'%s", nearest.typed, nearest.best ? nearest_hint(&nearest) : "; see --help");
}

void parse_flags(Invocation *invocation, int count, char **words) {
    bool flags_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i], *value = NULL;
        if (flags_ended || word[0] != '-' || !word[1]) {
            LIST_ADD(&invocation->arena, invocation->words, word);
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(invocation->command);
            exit(EXIT_SUCCESS);
        } else if ((word = respelled(&invocation->arena, word))) {
            FlagId id = identify(invocation, word, &value);
            if (value && !flags[id].operand) die(EXIT_USAGE, "%s takes no value", flags[id].name);
            if (!value && flags[id].operand && ++i == count)
                die(EXIT_USAGE, "%s needs %s", flags[id].name, flags[id].operand);
            apply(invocation, id, value ? value : words[i]);
        }
    }
    kjit_compile_options *options = &invocation->compile;
    options->size = sizeof *options;
    options->include_dirs = invocation->include_dirs.items;
    options->include_dir_count = invocation->include_dirs.count;
    options->defines = invocation->defines.items;
    options->define_count = invocation->defines.count;
    options->kernels = invocation->kernels.items;
    options->kernel_count = invocation->kernels.count;
    invocation->config.size = sizeof invocation->config;
}
