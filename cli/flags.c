// The flags of every command: one table for parsing them and for --help.
#include "base/nearest.h"
#include "cli/operands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LAUNCHING "run specialize tune"
#define BUILDING "compile bundle header"
#define COMPILING BUILDING " inspect cache " LAUNCHING
// For what changes the text that the parser sees.
#define READING COMPILING " flags"
#define AT(field) offsetof(Invocation, field)

static const Flag flags[] = {
    {"-o", "OUT", BUILDING " specialize flags", set_text, AT(output), "write to OUT instead of standard output"},
    {"--emit", "ptx|cubin|cuda|ir", "compile specialize", set_emit, AT(emit),
     "what to write (default: ptx; for specialize, cuda)"},
    {"--kernel", "NAME", BUILDING " inspect cache", add_text, AT(kernels),
     "compile only this kernel, such as 'gemm<float, 4>' or 'k(int *)'; repeatable"},
    {"--prefix", "NAME", "header", set_text, AT(compile.prefix),
     "start its names with NAME_ (default: the source's name)"},
    {"--grid", "X[,Y[,Z]]", LAUNCHING, set_grid, AT(grid), "blocks in the grid"},
    {"--cover", "X[,Y[,Z]]", LAUNCHING, set_cover, AT(grid),
     "instead of --grid, at least this many threads; --block is then optional"},
    {"--block", "X[,Y[,Z]]", LAUNCHING, add_text, AT(blocks), "threads in a block"},
    {"--cluster", "X[,Y[,Z]]", LAUNCHING, set_text, AT(cluster), "blocks in a cluster (default: its __cluster_dims__)"},
    {"--cooperative", NULL, LAUNCHING, set_true, AT(config.cooperative),
     "run all the blocks at once, as a native kernel may need"},
    {"--shared", "BYTES", LAUNCHING, set_text, AT(shared), "dynamic shared memory"},
    {"--device", "auto|gpu[:N]|cpu", "run tune doctor", set_text, AT(device),
     "where to run (default: $KJIT_DEVICE, else auto)"},
    {"--print", "PARAMETER", "run", add_text, AT(prints), "print an array afterwards, on one line; repeatable"},
    {"--save", "PARAMETER=FILE.npy", "run", add_text, AT(saves), "save an array afterwards; repeatable"},
    {"--specialize", "auto|eager|off|verify", "run", set_mode, AT(specialize),
     "eager runs a variant, and verify checks it too (default: $KJIT_SPECIALIZE)"},
    {"--schedule", "TEXT", "run specialize", set_text, AT(schedule),
     "force one, such as 'axes=0,1 tile=4,8 block=16,8'"},
    {"--explain", NULL, "run", set_true, AT(explains), "say what was specialised, and why the rest was not"},
    {"--try", "NAME=A,B,...", "tune", add_text, AT(tries),
     "values for a macro, or for a word of KERNEL; repeatable, as is --block"},
    {"--compare", "PARAMETER", "tune", add_text, AT(compared), "compare only this output; repeatable"},
    {"--tolerance", "RATIO", "tune", set_tolerance, AT(tolerance),
     "how far floats may differ, of the largest (default: 1e-4)"},
    {"--retune", NULL, "tune", set_true, AT(retunes), "search even if a result is remembered"},
    {"--time", NULL, "run", set_true, AT(is_timed), "then run it many times more, and say how long it takes"},
    {"-MD", NULL, BUILDING, set_true, AT(lists_dependencies), "write a rule for make beside OUT, ending in .d"},
    {"-MF", "FILE", BUILDING, set_text, AT(dependency_file), "write that rule to FILE"},
    {"-MT", "TARGET", BUILDING, set_text, AT(dependency_target), "give that rule this target instead of OUT"},
    {"-Werror", NULL, BUILDING, set_true, AT(warnings_fail), "fail if there are warnings"},
    {"-w", NULL, BUILDING, set_true, AT(hides_warnings), "give no warnings"},
    {"--json", NULL, READING, set_true, AT(wants_json), "give the diagnostics as a JSON array, on standard error"},
    {"--arch", "sm_NN", READING " doctor", add_architectures, AT(archs),
     "the architecture (default: the GPU's, else sm_75); a list for a bundle"},
    {"--cuda-version", "X.Y", READING " doctor", set_version, AT(compile.cuda_version),
     "refuse what this CUDA lacks (default: NVRTC's version)"},
    {"--lower", "direct|cg", COMPILING, set_choice, AT(compile.lowering),
     "inline PTX, or calls to NVIDIA's headers (default: direct)"},
    {"--std", "c++17|c++20", READING " doctor", set_standard, AT(compile.standard),
     "the C++ standard of the source (default: c++17)"},
    {"-D", "NAME[=VALUE]", READING, add_define, AT(defines), "define a macro"},
    {"-U", "NAME", READING, add_text, AT(undefines), "undefine a macro"},
    {"-include", "FILE", READING, add_text, AT(pre_includes), "include FILE before the source"},
    {"-I", "DIR", READING, add_text, AT(include_dirs), "look for includes in DIR"},
    {"--link", "FILE", COMPILING, add_text, AT(linked), "link this source with the first; repeatable"},
    {"--fast-math", NULL, READING, set_true, AT(compile.fast_math),
     "approximate division and maths, and flush denormals to zero"},
    {"--ftz", "true|false", READING, set_switch, AT(compile.ftz), "flush denormal floats to zero"},
    {"--prec-div", "true|false", READING, set_switch, AT(compile.prec_div), "round a division of floats exactly"},
    {"--prec-sqrt", "true|false", READING, set_switch, AT(compile.prec_sqrt), "round a float's square root exactly"},
    {"--fmad", "true|false|nvrtc", COMPILING, set_choice, AT(compile.fmad),
     "fuse multiply-adds by kjit's rule, never, or as NVRTC likes"},
    {"--max-registers", "N", COMPILING, set_registers, AT(compile.max_registers), "cap the registers of a thread"},
    {"--line-info", NULL, COMPILING, set_true, AT(compile.line_info), "keep source lines for profilers"},
    {"-G", NULL, READING, set_true, AT(compile.debug), "compile for cuda-gdb, with no optimising"},
    {"-Xptxas", "OPTION,...", COMPILING, add_words, AT(ptxas_options), "pass options to ptxas; -v shows its report"},
    {"--native", NULL, COMPILING, set_true, AT(compile.native),
     "give the source to NVRTC as it is, with NVIDIA's headers"},
    {"--timeout", "SECONDS", COMPILING, set_timeout, AT(compile.timeout_ms),
     "give up compiling after this long (default: 60)"},
    {"--allow-missing-includes", NULL, COMPILING, set_true, AT(compile.allow_missing_includes),
     "go on even if a later #if might depend on a missing header"},
    {"--check", NULL, "compile run tune cache", set_true, AT(compile.check),
     "look for bad accesses and, on the CPU device, races and more"},
    {"--no-file-includes", NULL, COMPILING, set_true, AT(compile.no_file_includes),
     "let the source see no file but itself"},
    {"--no-cache", NULL, COMPILING, set_true, AT(compile.no_cache), "neither read nor write the disk cache"},
};

#define EACH_FLAG(flag) for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)

void print_flags(const char *command) {
    EACH_FLAG (flag) {
        if (strstr(flag->commands, command))
            printf("  %s %-*s %s\n", flag->name, 26 - (int)strlen(flag->name), flag->operand ? flag->operand : "",
                   flag->help);
    }
}

// Finds the flag in "--flag", "--flag=value", "-F=value" or "-Fvalue". `value` stays NULL if the word holds none.
static const Flag *identify(Invocation *invocation, const char *word, const char **value) {
    Nearest nearest = {.typed = arena_copy(&invocation->arena, word, strcspn(word, "="))};
    EACH_FLAG (flag) {
        bool joins_value = flag->name[1] != '-' && flag->operand, applies = strstr(flag->commands, invocation->command);
        // Every flag of one letter is as near as any other.
        if (applies && strlen(nearest.typed) > 2) nearest_consider(&nearest, flag->name);
        if (!starts_with(word, flag->name)) continue;
        const char *rest = word + strlen(flag->name);
        if (*rest && !joins_value && *rest != '=') continue;
        if (!applies) die(EXIT_USAGE, "%s is not a flag of `kjit %s`", flag->name, invocation->command);
        if (*rest) *value = rest + (*rest == '=');
        return flag;
    }
    die(EXIT_USAGE, "unknown flag '%s'%s", nearest.typed, nearest.best ? nearest_hint(&nearest) : "; see --help");
}

void settle_sizes(Invocation *in) {
    kjit_config *config = &in->config;
    if (in->grid) config->grid = read_dimensions(identify(in, config->cover ? "--cover" : "--grid", NULL), in->grid);
    LIST_EACH (block, in->blocks) config->block = read_dimensions(identify(in, "--block", NULL), *block);
    if (in->cluster) config->cluster = read_dimensions(identify(in, "--cluster", NULL), in->cluster);
    if (in->cluster && !config->cluster.x) die(EXIT_USAGE, "--cluster needs at least one block along each axis");
    if (in->shared) config->shared_bytes = read_number(identify(in, "--shared", NULL), in->shared, UINT32_MAX);
}

static void apply_flag(Invocation *invocation, const char *word, Words *rest) {
    const char *value = NULL;
    const Flag *flag = identify(invocation, word, &value);
    if (value && !flag->operand) die(EXIT_USAGE, "%s takes no value", flag->name);
    if (!value && flag->operand && !(value = next_word(rest)))
        die(EXIT_USAGE, "%s needs %s", flag->name, flag->operand);
    flag->set(invocation, (char *)invocation + flag->field_offset, flag, value);
}

void parse_flags(Invocation *invocation, Words words) {
    bool flags_ended = false;
    for (const char *word; (word = next_word(&words));) {
        if (flags_ended || word[0] != '-' || !word[1]) {
            LIST_ADD(&invocation->arena, invocation->words, word);
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            diagnose_as_json(false);
            print_help(invocation->command);
            exit(EXIT_SUCCESS);
        } else if ((word = respelled(&invocation->arena, word, &words))) {
            apply_flag(invocation, word, &words);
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
    options->undefines = invocation->undefines.items;
    options->undefine_count = invocation->undefines.count;
    options->pre_includes = invocation->pre_includes.items;
    options->pre_include_count = invocation->pre_includes.count;
    options->ptxas_options = invocation->ptxas_options.items;
    options->ptxas_option_count = invocation->ptxas_options.count;
    invocation->config.size = sizeof invocation->config;
}
