#include "runtime/module.h"

#include "base/error.h"
#include "base/nearest.h"
#include "grammar/builtins.h"

#include <stdlib.h>
#include <string.h>

static kjit_status load(kjit_module **module, kjit_context *context, kjit_output *output) {
    const Artifact *artifact = &output->artifact;
    kjit_module *made = calloc(1, sizeof *made + artifact->kernels.count * sizeof made->kernels[0]);
    kjit_status status =
        made ? context->device->operations->load(context->device, artifact, &made->program) : FAIL_NO_MEMORY();
    if (status != KJIT_OK) {
        free(made);
        kjit_output_free(output);
        return status;
    }
    made->references = 1;
    made->context = context;
    made->output = output;
    pthread_mutex_init(&made->lock, NULL);
    retain(&context->references);
    for (uint32_t i = 0; i < artifact->kernels.count; i++) {
        const Signature *signature = &artifact->kernels.items[i];
        kjit_kernel *kernel = &made->kernels[i];
        kernel->module = made;
        kernel->device = context->device;
        kernel->signature = signature;
        kernel->checks_bounds = artifact->checks && context->device->info.kind == KJIT_DEVICE_GPU;
        kernel->info = (kjit_kernel_info){.name = signature->name,
                                          .symbol = signature->symbol,
                                          .parameter_count = signature->parameters.count,
                                          .cooperative = signature->effects & EFFECT_COOPERATIVE};
    }
    *module = made;
    return KJIT_OK;
}

static kjit_status compile_and_load(kjit_module **module, kjit_context *context, const char *path, const char *text,
                                    const kjit_compile_options *options) {
    kjit_output *output;
    TRY(context_require_device(context));
    TRY(compile(&output, context, path, text,
                context->device->info.kind == KJIT_DEVICE_CPU ? GOAL_INTERPRET : GOAL_LOAD, options));
    return load(module, context, output);
}

kjit_status kjit_module_from_file(kjit_module **module, kjit_context *context, const char *path,
                                  const kjit_compile_options *options) {
    REQUIRE(module);
    *module = NULL;
    REQUIRE(context);
    REQUIRE(path);
    return compile_and_load(module, context, path, NULL, options);
}

kjit_status kjit_module_from_source(kjit_module **module, kjit_context *context, const char *source,
                                    const kjit_compile_options *options) {
    REQUIRE(module);
    *module = NULL;
    REQUIRE(context);
    REQUIRE(source);
    return compile_and_load(module, context, NULL, source, options);
}

const kjit_compile_info *kjit_module_info(const kjit_module *module) { return module ? &module->output->info : NULL; }

const char *kjit_module_kernel_name(const kjit_module *module, size_t index) {
    return module && index < module->output->artifact.kernels.count ? module->kernels[index].info.name : NULL;
}

void kjit_module_free(kjit_module *module) {
    if (!module || !release(&module->references)) return;
    Device *device = module->context->device;
    device->operations->unload(device, module->program);
    if (module->bounds_report) device->operations->release(device, module->bounds_report);
    kjit_output_free(module->output);
    kjit_close(module->context);
    free(module);
}

static kjit_status prepare(kjit_kernel *kernel) {
    void *entry;
    if (kernel->entry) return KJIT_OK;
    TRY(kernel->device->operations->find(kernel->device, kernel->module->program, kernel->signature, &kernel->info,
                                         &entry));
    kernel->entry = entry;
    return KJIT_OK;
}

static kjit_status no_such_kernel(const kjit_module *module, const char *name) {
    Nearest nearest = {.typed = name};
    Buffer known = {0};
    const char *other;
    for (size_t i = 0; (other = kjit_module_kernel_name(module, i)); i++) {
        nearest_consider(&nearest, other);
        buffer_printf(&known, "%s%s", i ? ", " : "", other);
    }
    error_set("there is no kernel named '%s' (the module has: %s)%s", name, buffer_string(&known),
              nearest_hint(&nearest));
    buffer_free(&known);
    return KJIT_ERROR_NOT_FOUND;
}

kjit_status kjit_kernel_find(kjit_kernel **kernel, kjit_module *module, const char *name) {
    REQUIRE(kernel);
    *kernel = NULL;
    REQUIRE(module);
    REQUIRE(name);
    for (uint32_t i = 0; i < module->output->artifact.kernels.count; i++) {
        if (strcmp(module->kernels[i].signature->name, name) != 0) continue;
        pthread_mutex_lock(&module->lock);
        kjit_status status = prepare(&module->kernels[i]);
        pthread_mutex_unlock(&module->lock);
        TRY(status);
        retain(&module->references);
        *kernel = &module->kernels[i];
        return KJIT_OK;
    }
    return no_such_kernel(module, name);
}

void kjit_kernel_free(kjit_kernel *kernel) {
    if (kernel) kjit_module_free(kernel->module);
}

const kjit_kernel_info *kjit_kernel_describe(const kjit_kernel *kernel) { return kernel ? &kernel->info : NULL; }

const kjit_parameter_info *kjit_kernel_parameter(const kjit_kernel *kernel, size_t index) {
    return kernel && index < kernel->signature->parameters.count ? &kernel->signature->parameters.items[index] : NULL;
}
