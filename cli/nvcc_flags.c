// The flags of nvcc and NVRTC: those that are kjit's by another name, those that change nothing, and the refused.
#include "cli/cli.h"

#include <string.h>

typedef struct {
    const char *names; // each between spaces
    const char *ours;  // the value, if any, follows it. NULL asks for what kjit does anyway
    bool takes_value;
    const char *values; // the only ones that are accepted, each between spaces
} Spelling;

static const Spelling spellings[] = {
    {" -arch --gpu-architecture ", "--arch=", true, NULL},
    {" -gencode --generate-code ", "--arch=", true, NULL},
    {" --define-macro ", "-D", true, NULL},
    {" --undefine-macro ", "-U", true, NULL},
    {" --pre-include ", "-include", true, NULL},
    {" -ftz ", "--ftz=", true, NULL},
    {" -prec-div ", "--prec-div=", true, NULL},
    {" -prec-sqrt ", "--prec-sqrt=", true, NULL},
    {" --device-debug ", "-G", false, NULL},
    {" -Xptxas --ptxas-options ", "-Xptxas", true, NULL},
    {" -res-usage --resource-usage ", "-Xptxas-v", false, NULL},
    {" -code --gpu-code ", "--arch=", true, NULL},
    {" --dependency-output ", "-MF", true, NULL},
    {" --dependency-target-name ", "-MT", true, NULL},
    {" -no-cache ", "--no-cache", false, NULL},
    {" --include-path -isystem --system-include ", "-I", true, NULL},
    {" --output-file ", "-o", true, NULL},
    {" -maxrregcount --maxrregcount ", "--max-registers=", true, NULL},
    {" -fmad ", "--fmad=", true, NULL},
    {" -std ", "--std=", true, NULL},
    {" -use_fast_math --use_fast_math ", "--fast-math", false, NULL},
    {" -lineinfo --generate-line-info ", "--line-info", false, NULL},
    {" -ptx --ptx ", "--emit=ptx", false, NULL},
    {" -cubin --cubin ", "--emit=cubin", false, NULL},
    {" -MMD --generate-dependencies-with-compile --generate-nonsystem-dependencies-with-compile ", "-MD", false, NULL},
    {" --Werror ", "-Werror", false, NULL},
    {" --disable-warnings ", "-w", false, NULL},
    // nvcc's -O and -g are for the host's code.
    {" -MP -O0 -O1 -O2 -O3 -g -m64 -expt-relaxed-constexpr --expt-relaxed-constexpr ", NULL, false, NULL},
    {" -Xcompiler --compiler-options -ccbin --compiler-bindir ", NULL, true, NULL},
    {" -x --x ", NULL, true, " cu "},
    // kjit does what these ask for anyway.
    {" -default-device --device-as-default-execution-space -device-int128 --device-int128 -minimal --minimal "
     "-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda -pch --pch -no-exceptions "
     "--no-exceptions -noeh -jobserver --jobserver --generate-dependency-targets --m64 --debug ",
     NULL, false, NULL},
    {" -rdc --relocatable-device-code ", NULL, true, " false "},
    {" -m --machine ", NULL, true, " 64 "},
    {" -dopt --dopt ", NULL, true, " on "},
    // These are about the host's code, messages, or how the compiler goes about its work.
    {" -Wall -Wextra -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -Wno-deprecated-declarations "
     "--Wno-deprecated-declarations -Wreorder --Wreorder -Wdefault-stream-launch --Wdefault-stream-launch "
     "-Wmissing-launch-bounds --Wmissing-launch-bounds -Wext-lambda-captures-this --Wext-lambda-captures-this "
     "-allow-unsupported-compiler --allow-unsupported-compiler -forward-unknown-to-host-compiler "
     "--forward-unknown-to-host-compiler -forward-unknown-to-host-linker --forward-unknown-to-host-linker "
     "-forward-unknown-opts --forward-unknown-opts -err-no --display-error-number -no-err-no "
     "--no-display-error-number -pg --profile -noprof --dont-use-profile -no-compress --no-compress -fPIC ",
     NULL, false, NULL},
    {" -O --optimize -t --threads -split-compile --split-compile -diag-suppress --diag-suppress -diag-warn --diag-warn "
     "-Xcudafe -brief-diag --brief-diagnostics -default-stream --default-stream -cudart --cudart -Xlinker "
     "--linker-options -Xfatbin --fatbin-options -compress-mode --compress-mode -pch-dir --pch-dir -pch-verbose "
     "--pch-verbose -pch-messages --pch-messages -instantiate-templates-in-pch --instantiate-templates-in-pch "
     "-builtin-move-forward --builtin-move-forward -builtin-initializer-list --builtin-initializer-list "
     "-ftemplate-backtrace-limit --ftemplate-backtrace-limit -frandom-seed --frandom-seed ",
     NULL, true, NULL},
};

static const struct {
    const char *names, *advice;
} refusals[] = {
    {" -astoolspatch --compile-as-tools-patch -keep-device-functions --keep-device-functions -rdc "
     "--relocatable-device-code -dc --device-c -dlink --device-link -dlto --dlink-time-opt -lto --lto "
     "-gen-opt-lto "
     "--gen-opt-lto -ltoir --ltoir -ewp --extensible-whole-program -nodlink --no-device-link -Xnvlink --nvlink-options "
     "-reloc-ptx --relocatable-ptx -r --relocatable-link -cudadevrt --cudadevrt -hls --host-linker-script "
     "-aug-hls --augment-host-linker-script -split-compile-extended --split-compile-extended ",
     "kjit links sources and not objects; give it all the files at once"},
    {" -c --compile -dw --device-w -link -lib --lib -run --run -run-args --run-args -shared -l --library -L "
     "--library-path -ldir --libdevice-directory -arbin --archiver-binary -Xarchive --archive-options "
     "-nohdinitlist --no-host-device-initializer-list -nohdmoveforward --no-host-device-move-forward "
     "-target-dir --target-directory -qpp-config --qpp-config -no-align-double --no-align-double -force-cl-env-setup "
     "--force-cl-env-setup -use-local-env "
     "--use-local-env -static-global-template-stub --static-global-template-stub -device-entity-has-hidden-visibility "
     "--device-entity-has-hidden-visibility -host-relocatable-link --host-relocatable-link ",
     "kjit makes no code for the host; build that with your C compiler, and ship kernels with `kjit bundle`"},
    {" -fatbin --fatbin ", "for several architectures in one file, use `kjit bundle --arch sm_80,sm_90`"},
    {" -E --preprocess -cuda --cuda -keep --keep -keep-dir --keep-dir -save-temps --save-temps -clean --clean-targets "
     "-objtemp --objdir-as-tempdir -optix-ir --optix-ir -src-in-ptx --source-in-ptx -opt-info --optimization-info "
     "-dryrun --dryrun -fdevice-syntax-only --fdevice-syntax-only ",
     "kjit shows its steps with --emit ir, cuda, ptx or cubin"},
    {" -M --generate-dependencies -MM --generate-nonsystem-dependencies -ddp --dependency-drive-prefix -dp "
     "--drive-prefix -idp --input-drive-prefix ",
     "use -MD or -MF, which write the rule while compiling"},
    {" -restrict --restrict ", "kjit proves for each launch which pointers are apart; or write __restrict__"},
    {" -extra-device-vectorization --extra-device-vectorization -jtd --jump-table-density -Ofc --Ofast-compile "
     "-modify-stack-limit --modify-stack-limit -ftemplate-depth --ftemplate-depth -device-stack-protector "
     "--device-stack-protector ",
     "kjit settles this itself; leave it out, or pass ptxas's own options with -Xptxas"},
    {" -create-pch --create-pch -use-pch --use-pch ", "kjit keeps a native source's precompiled header in its cache"},
    {" -v --verbose -time -fdevice-time-trace --fdevice-time-trace ",
     "KJIT_LOG=1 shows each compile and its time, and -Xptxas -v shows ptxas's report"},
    {" -odir --output-directory ", "give the whole path with -o"},
    {" -optf --options-file ", "write its flags on the command line"},
    {" -e --entries ", "use --kernel"},
    {" -diag-error --diag-error ", "use -Werror, which fails on any warning"},
    {" -no-source-include --no-source-include ", "use --no-file-includes, or give the source on standard input"},
    {" -device-float128 --device-float128 ", "kjit has no __float128"},
    {" -sanitize --sanitize -fdevice-sanitize --fdevice-sanitize ", "use --check"},
    {" -V -arch-ls --list-gpu-arch -code-ls --list-gpu-code ", "see `kjit --version` and `kjit doctor`"},
};

static bool lists(Arena *arena, const char *list, const char *word) {
    return !strchr(word, ' ') && strstr(list, arena_printf(arena, " %s ", word));
}

// Of "arch=compute_80,code=sm_86", the architecture that the code is for.
static const char *generated_architecture(Arena *arena, const char *value) {
    const char *code = strstr(value, "sm_"), *arch = code ? code : value + strlen("arch=");
    return arena_copy(arena, arch, strcspn(arch, ",]\""));
}

static void refuse_if_listed(Arena *arena, const char *name) {
    // A library's name or folder may be joined to its flag.
    if (starts_with(name, "-L") || starts_with(name, "-lcu") || lists(arena, " -lm -ldl -lrt -lpthread ", name))
        name = arena_copy(arena, name, 2);
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (lists(arena, refusals[i].names, name)) die(EXIT_USAGE, "%s is refused: %s", name, refusals[i].advice);
}

// nvcc has the host's compiler preprocess the device's code too, so these would reach a kernel.
static void refuse_preprocessing(Arena *arena, const char *flag, const char *value) {
    static const char *const starts[] = {"-D", "-U", "-I", "-include", "-isystem"};
    for (char *rest = arena_string(arena, value), *word; (word = strsep(&rest, ", \""));)
        for (size_t i = 0; i < COUNT_OF(starts); i++)
            if (starts_with(word, starts[i]))
                die(EXIT_USAGE, "%s %s is refused: give %s to kjit itself", flag, word, word);
}

// What nvcc's -Werror may be followed by, apart from all-warnings. kjit gives none of these warnings as nvcc does.
static const char host_warnings[] = " cross-execution-space-call reorder default-stream-launch missing-launch-bounds "
                                    "ext-lambda-captures-this deprecated-declarations ";

const char *respelled(Arena *arena, const char *word, Words *rest) {
    const char *name = arena_copy(arena, word, strcspn(word, "=")),
               *value = word[strlen(name)] ? word + strlen(name) + 1 : NULL;
    const char *after = value ? value : **rest;
    if (lists(arena, " -Werror --Werror ", name) && after && strcmp(after, "all-warnings") == 0)
        return *rest += !value, "-Werror";
    if (lists(arena, " -Werror --Werror ", name) && after && lists(arena, host_warnings, after))
        return *rest += !value, NULL;
    if (starts_with(word, "-t") && word[2] && !word[2 + strspn(word + 2, "0123456789")]) return NULL;
    for (const Spelling *known = spellings; known < spellings + COUNT_OF(spellings); known++) {
        if (!lists(arena, known->names, name)) continue;
        if (!known->takes_value) return value && known->ours ? word : known->ours;
        if (!value && !(value = next_word(rest))) die(EXIT_USAGE, "%s needs a value", name);
        if (known->values && !lists(arena, known->values, value)) {
            refuse_if_listed(arena, name);
            die(EXIT_USAGE, "%s cannot be '%s'; kjit takes:%s", name, value, known->values);
        }
        if (lists(arena, " -Xcompiler --compiler-options ", name)) refuse_preprocessing(arena, name, value);
        if (starts_with(value, "arch=") && strstr(name, "gen")) value = generated_architecture(arena, value);
        return known->ours ? arena_printf(arena, "%s%s", known->ours, value) : NULL;
    }
    refuse_if_listed(arena, name);
    return word;
}
