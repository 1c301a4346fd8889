// `kjit inspect`: what each kernel takes, needs and uses.
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_parameters(const kjit_kernel *kernel) {
    const kjit_parameter_info *parameter;
    for (size_t i = 0; (parameter = kjit_kernel_parameter(kernel, i)); i++) {
        printf("  parameter:  %s%s%s: %zu bytes at offset %zu", parameter->type_name,
               ends_with(parameter->type_name, "*") ? "" : " ", parameter->name, parameter->size, parameter->offset);
        if (parameter->rank)
            printf(", then %zu extents and %zu strides in elements, each a long long", parameter->rank,
                   parameter->rank);
        putchar('\n');
    }
}

static void print_needs(const kjit_kernel_info *info) {
    fputs("  features:  ", stdout);
    for (size_t i = 0; kjit_feature_name(i); i++)
        if (info->features >> i & 1) printf(" %s", kjit_feature_name(i));
    fputs("\n  needs:      ", stdout);
    printf(info->least_cuda_version ? "CUDA %d.%d, " : "any CUDA, ", info->least_cuda_version / 1000,
           info->least_cuda_version % 1000 / 10);
    printf(info->least_arch ? "sm_%d\n" : "any architecture\n", info->least_arch);
}

typedef struct {
    unsigned registers, shared_bytes;
} Resources;

static unsigned number_before(const char *line, const char *words) {
    const char *at = strstr(line, words);
    if (!at || at > line + strcspn(line, "\n")) return 0;
    while (at > line && at[-1] != ' ') at--;
    return (unsigned)strtoul(at, NULL, 10);
}

// A cubin's notes are ptxas's report, in which each kernel's part starts with its symbol.
static Resources print_report(const char *notes, const char *heading, const char *arch) {
    const char *entry = strstr(notes, heading);
    if (!entry) return (Resources){0};
    const char *used = strstr(entry, "Used "), *frame = strstr(entry, "bytes stack frame");
    while (frame && frame[-1] != '\n') frame--;
    if (used) printf("  on %s:   %.*s\n", arch, (int)strcspn(used + 5, "\n"), used + 5);
    if (frame) frame += strcspn(frame, "0123456789"), printf("  spills:     %.*s\n", (int)strcspn(frame, "\n"), frame);
    return used ? (Resources){number_before(used, " registers"), number_before(used, " bytes smem")} : (Resources){0};
}

// A GPU is asked. Negative if it is not known.
static double occupancy_of(kjit_kernel *kernel, const kjit_device_info *device, const char *arch, Resources used,
                           unsigned threads) {
    unsigned blocks;
    if (device->kind != KJIT_DEVICE_GPU)
        return used.registers ? occupancy_on((int)strtol(arch + strlen("sm_"), NULL, 10), threads, used.registers,
                                             used.shared_bytes)
                              : -1;
    must(kjit_kernel_resident_blocks(&blocks, kernel, threads, 0));
    return (double)blocks * threads / (double)device->resident_threads;
}

static void print_occupancy(kjit_kernel *kernel, const kjit_device_info *device, const char *arch, Resources used) {
    const kjit_kernel_info *info = kjit_kernel_describe(kernel);
    unsigned threads = 32;
    if (device->kind == KJIT_DEVICE_GPU)
        printf("  loaded:     %d registers, %zu bytes of shared and %zu of local memory\n", info->registers,
               info->static_shared_bytes, info->local_bytes);
    fputs("  occupancy: ", stdout);
    for (; threads <= (unsigned)info->max_block_threads; threads *= 2) {
        double share = occupancy_of(kernel, device, arch, used, threads);
        if (share <= 0) break;
        printf("%s %.0f%% with %u", threads > 32 ? "," : "", 100 * share, threads);
    }
    puts(threads > 32 ? " threads" : " not known here");
}

static void inspect_kernel(Invocation *invocation, kjit_context *context, kjit_module *module, const char *name,
                           const Input *input) {
    kjit_kernel *kernel;
    must(kjit_kernel_find(&kernel, module, name));
    const kjit_kernel_info *info = kjit_kernel_describe(kernel);
    printf("%s\n  launch:     ", name);
    if (info->cluster[0])
        printf("cuLaunchKernel, in clusters of %u x %u x %u blocks\n", info->cluster[0], info->cluster[1],
               info->cluster[2]);
    else if (info->needs_cluster)
        puts("cuLaunchKernelEx, with a cluster size");
    else
        puts(info->cooperative ? "cuLaunchCooperativeKernel, with a grid that is all resident" : "cuLaunchKernel");
    print_parameters(kernel);
    if (info->features) print_needs(info);
    // Not the one that it gets when compiled alone, where no other kernel has taken its first choice.
    printf("  symbol:     %s\n", info->symbol);
    kjit_compile_options only = invocation->compile;
    if (input->bundle.data)
        only = (kjit_compile_options){.size = sizeof only, .arch = only.arch, .no_cache = only.no_cache};
    only.kernels = &name, only.kernel_count = 1;
    kjit_output *cubin = NULL;
    kjit_status status = input->code.data ? KJIT_OK : compile_input(&cubin, context, input, KJIT_EMIT_CUBIN, &only);
    // A bundle may be where there is no compiler.
    if (!input->bundle.data) must(status);
    // A native cubin has all the source's kernels.
    const char *heading =
        arena_printf(&invocation->arena, only.native ? "entry function '%s'" : "entry function '", info->symbol);
    Resources used = cubin ? print_report(kjit_output_info(cubin)->notes, heading, only.arch) : (Resources){0};
    print_occupancy(kernel, kjit_context_device(context), only.arch, used);
    kjit_output_free(cubin);
    kjit_kernel_free(kernel);
}

int command_inspect(Invocation *invocation) {
    Input input = only_input(invocation);
    const char *name;
    invocation->compile.spelled_instances = true;
    kjit_context *context = open_target(invocation, "dry");
    if (!invocation->compile.arch)
        invocation->compile.arch = arena_printf(&invocation->arena, "sm_%d", kjit_context_device(context)->arch);
    kjit_module *module = load_module(context, &input, &invocation->compile);
    if (!kjit_module_kernel_name(module, 0))
        die(EXIT_INPUT, "every kernel in %s is a template; name an instance, as in --kernel 'name<float, 4>'",
            input.path);
    for (size_t i = 0; (name = kjit_module_kernel_name(module, i)); i++)
        inspect_kernel(invocation, context, module, name, &input);
    kjit_module_free(module);
    kjit_close(context);
    return 0;
}
