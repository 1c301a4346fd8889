// Chooses between a bundle's code and its source.
#include "base/error.h"
#include "base/stamp.h"
#include "grammar/features.h"
#include "runtime/bundle/bundle.h"

#include <string.h>

typedef struct {
    kjit_context *context;
    Bytes bytes;
    kjit_output *compiled; // if it was, in place of the stored code
    bool is_final;
} Opener;

// Its cubins run on no other GPU, and it runs no other's.
static bool is_tegra(int arch) {
    static const int archs[] = {32, 53, 62, 72, 87, 88, 101, 110};
    for (size_t i = 0; i < COUNT_OF(archs); i++)
        if (arch == archs[i]) return true;
    return false;
}

static bool fits(const BundleTarget *target, const kjit_device_info *device) {
    int arch = arch_number(target->arch);
    if (device->kind != KJIT_DEVICE_GPU || arch > device->arch) return false;
    if (device->driver_version < least_driver_for(target->nvrtc_version, target->is_ptx)) return false;
    if (target->is_ptx || arch == device->arch) return true;
    return arch / 10 == device->arch / 10 && !strchr(target->arch, 'a') && !is_tegra(arch) && !is_tegra(device->arch);
}

static int merit(const BundleTarget *target) {
    return target ? arch_number(target->arch) + (target->is_ptx ? 0 : 10000) : 0;
}

static kjit_status nothing_fits(const Bundle *bundle, Arena *arena, const kjit_device_info *device,
                                const char *compiler_problem) {
    const char *held = bundle->targets.count ? "" : " no code";
    if (device->kind == KJIT_DEVICE_CPU)
        return FAIL(KJIT_ERROR_ARGUMENT, "a native bundle runs only on a GPU, not on the CPU device");
    LIST_EACH (target, bundle->targets)
        held = arena_printf(arena, "%s%s %s for %s from CUDA %d.%d", held, held[0] ? "," : "",
                            target->is_ptx ? "PTX" : "a cubin", target->arch, VERSION_PARTS(target->nvrtc_version));
    return FAIL(KJIT_ERROR_UNAVAILABLE,
                "the bundle holds%s, and this is sm_%d with a driver for CUDA %d.%d; bundle it again for that. Its "
                "source cannot be compiled here: %s",
                held, device->arch, VERSION_PARTS(device->driver_version), compiler_problem);
}

static kjit_status open_bundle(kjit_output *output, void *data) {
    Opener *opener = data;
    kjit_context *context = opener->context;
    const kjit_device_info *device = kjit_context_device(context);
    const Toolchain *toolchain = context->toolchain;
    const BundleTarget *best = NULL;
    Bundle bundle;
    TRY(bundle_read(&bundle, &output->arena, opener->bytes));
    LIST_EACH (target, bundle.targets)
        if (fits(target, device) && merit(target) > merit(best)) best = target;
    bool is_cpu = device->kind == KJIT_DEVICE_CPU,
         has_compiler = toolchain->helper[0] && toolchain->nvrtc[0] && toolchain->libclang[0];
    bool is_own = strcmp(bundle.stamp, build_stamp) == 0;
    Request *request = &bundle.source;
    request->goal = is_cpu ? GOAL_INTERPRET : GOAL_LOAD, request->driver_version = device->driver_version;
    request->arch = context->arch, request->arch_is_device = !is_cpu;
    if (best && strpbrk(best->arch, "af")) request->arch = best->arch, request->arch_is_device = false;
    if (request->is_native && is_cpu && context->device->is_dry && bundle.targets.count) best = bundle.targets.items;
    if (request->is_native && !best) return nothing_fits(&bundle, &output->arena, device, "it is native");
    has_compiler &= !request->is_native;
    // A variant must come from the same build as the general kernel, for the two to give the same bits.
    if (!best || (has_compiler && (best->is_ptx || !is_own))) {
        kjit_status status = compile_request(&opener->compiled, context, request, false);
        if (status == KJIT_OK || (!best && (is_cpu || status != KJIT_ERROR_UNAVAILABLE))) return status;
        if (!best) return nothing_fits(&bundle, &output->arena, device, kjit_error_message());
        has_compiler = false;
    }
    opener->is_final = !has_compiler;
    // Packing it copies it out of the caller's bytes, and unpacking checks its signatures.
    artifact_pack(&best->artifact, &output->storage);
    request_pack(request, &output->request);
    if (output->storage.failed || output->request.failed) return FAIL_NO_MEMORY();
    output->info = (kjit_compile_info){.warnings = "", .notes = ""};
    return artifact_unpack(&output->artifact, &output->arena, buffer_bytes(&output->storage))
               ? KJIT_OK
               : FAIL(KJIT_ERROR_ARGUMENT, "the bundle is damaged: a kernel's parameters make no sense");
}

kjit_status bundle_open(kjit_output **output, bool *is_final, kjit_context *context, Bytes bytes) {
    Opener opener = {.context = context, .bytes = bytes};
    TRY(output_make(output, open_bundle, &opener));
    if (opener.compiled) kjit_output_free(*output), *output = opener.compiled;
    *is_final = opener.is_final;
    return KJIT_OK;
}
