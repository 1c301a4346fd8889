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

// A cubin's notes are ptxas's report, in which each kernel's part starts with its symbol.
static void print_report(const char *notes, const char *arch) {
    const char *symbol = strstr(notes, "entry function '");
    if (!symbol) return;
    symbol += strlen("entry function '");
    printf("  symbol:     %.*s\n", (int)strcspn(symbol, "'"), symbol);
    const char *used = strstr(symbol, "Used "), *frame = strstr(symbol, "bytes stack frame");
    while (frame && frame[-1] != '\n') frame--;
    if (used) printf("  on %s:   %.*s\n", arch, (int)strcspn(used + 5, "\n"), used + 5);
    if (frame) frame += strcspn(frame, "0123456789"), printf("  spills:     %.*s\n", (int)strcspn(frame, "\n"), frame);
}

static void print_occupancy(kjit_kernel *kernel, const kjit_device_info *device) {
    const kjit_kernel_info *info = kjit_kernel_describe(kernel);
    printf("  loaded:     %d registers, %zu bytes of shared and %zu of local memory\n  occupancy: ", info->registers,
           info->static_shared_bytes, info->local_bytes);
    for (unsigned threads = 32, blocks; threads <= (unsigned)info->max_block_threads; threads *= 2) {
        must(kjit_kernel_resident_blocks(&blocks, kernel, threads, 0));
        printf(" %.0f%% with %u%s", 100.0 * blocks * threads / (double)device->resident_threads, threads,
               2 * threads <= (unsigned)info->max_block_threads ? "," : " threads");
    }
    putchar('\n');
}

static void inspect_kernel(Invocation *invocation, kjit_context *context, kjit_module *module, const char *name,
                           const char *source) {
    const char *path = invocation->words.items[0];
    kjit_kernel *kernel;
    must(kjit_kernel_find(&kernel, module, name));
    const kjit_kernel_info *info = kjit_kernel_describe(kernel);
    printf("%s\n  launch:     %s\n", name,
           info->cooperative ? "cuLaunchCooperativeKernel, with a grid that is all resident" : "cuLaunchKernel");
    print_parameters(kernel);
    if (info->features) print_needs(info);
    kjit_compile_options only = invocation->compile;
    kjit_output *cubin = NULL;
    only.kernels = &name, only.kernel_count = 1;
    if (!is_bundle(path))
        must(source ? kjit_compile_source(&cubin, context, source, KJIT_EMIT_CUBIN, &only)
                    : kjit_compile_file(&cubin, context, path, KJIT_EMIT_CUBIN, &only));
    if (cubin) print_report(kjit_output_info(cubin)->notes, only.arch);
    if (kjit_context_device(context)->kind == KJIT_DEVICE_GPU)
        print_occupancy(kernel, kjit_context_device(context));
    else
        printf("  occupancy:  known only on a GPU of that architecture\n");
    kjit_output_free(cubin);
    kjit_kernel_free(kernel);
}

int command_inspect(Invocation *invocation) {
    const char *path = only_file(invocation), *source = source_from_input(invocation, path), *name;
    kjit_context *context = NULL;
    if (!invocation->compile.arch) kjit_open(&context, NULL);
    const kjit_device_info *device = kjit_context_device(context);
    if (!invocation->compile.arch)
        invocation->compile.arch =
            arena_printf(&invocation->arena, "sm_%d", device->kind == KJIT_DEVICE_GPU ? device->arch : 90);
    if (device->kind != KJIT_DEVICE_GPU) kjit_close(context), context = open_context("dry");
    kjit_module *module = load_module(context, path, source, &invocation->compile);
    for (size_t i = 0; (name = kjit_module_kernel_name(module, i)); i++)
        inspect_kernel(invocation, context, module, name, source);
    kjit_module_free(module);
    kjit_close(context);
    return 0;
}
