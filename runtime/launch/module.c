#include "runtime/launch/module.h"

#include "base/error.h"
#include "base/file.h"
#include "grammar/builtins.h"
#include "grammar/features.h"
#include "runtime/bundle/bundle.h"
#include "runtime/compile/foreign.h"
#include "runtime/launch/kernel_names.h"
#include "runtime/launch/variants/specialiser.h"
#include "runtime/streams/waits.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void describe_kernels(kjit_module *module, Part *part) {
    const Artifact *artifact = &part->output->artifact;
    for (uint32_t i = 0; i < artifact->kernels.count; i++) {
        const Signature *signature = &artifact->kernels.items[i];
        kjit_kernel *kernel = &part->kernels[i];
        size_t hidden = 0;
        LIST_EACH (parameter, signature->parameters) hidden += 2 * parameter->rank;
        kernel->module = module;
        kernel->part = part;
        kernel->device = module->context->device;
        kernel->signature = signature;
        kernel->checks = artifact->checks, kernel->has_variables = artifact->variables.count;
        kernel->info = (kjit_kernel_info){.name = signature->name,
                                          .symbol = signature->symbol,
                                          .parameter_count = signature->parameters.count - hidden,
                                          .cooperative = signature->effects & EFFECT_COOPERATIVE,
                                          .features = signature->features};
        for (size_t id = 0; id < FEATURE_COUNT; id++) {
            if (!(signature->features >> id & 1)) continue;
            if (features[id].first_version > kernel->info.least_cuda_version)
                kernel->info.least_cuda_version = features[id].first_version;
            if (features[id].least_arch > kernel->info.least_arch) kernel->info.least_arch = features[id].least_arch;
        }
    }
}

static kjit_status load_part(kjit_module *module, Part *part) {
    const Artifact *artifact = &part->output->artifact;
    if (artifact->is_native) return load_native_part(module, part);
    for (uint32_t i = 0; i < artifact->variables.count; i++) {
        const Exported *variable = &artifact->variables.items[i],
                       *known = module_variable(module, variable->name, &part->addresses[i]);
        if (known && known->size != variable->size)
            return FAIL(KJIT_ERROR_COMPILE,
                        "the size of '%s' has changed since the module was loaded; was a header edited?",
                        variable->name);
    }
    Device *device = module->context->device;
    return device->operations->load(device, artifact, part->addresses, &part->program);
}

// Takes over `output`.
static kjit_status add_part(kjit_module *module, kjit_output *output, Part **added) {
    size_t kernels = output->artifact.kernels.count, variables = output->artifact.variables.count;
    Part *part =
        calloc(1, sizeof *part + kernels * sizeof(kjit_kernel) + variables * (sizeof(uint64_t) + sizeof(Written)));
    Part **end = &module->first;
    if (part) {
        part->output = output;
        part->addresses = (uint64_t *)(part->kernels + kernels);
        part->written = (Written *)(part->addresses + variables);
    }
    kjit_status status = part ? load_part(module, part) : FAIL_NO_MEMORY();
    if (status != KJIT_OK) {
        free(part);
        kjit_output_free(output);
        return status;
    }
    describe_kernels(module, part);
    while (*end) end = &(*end)->next;
    *end = part;
    if (added) *added = part;
    return KJIT_OK;
}

// Takes over `output`.
static kjit_status load(kjit_module **module, kjit_context *context, kjit_output *output, bool is_final) {
    kjit_module *made = calloc(1, sizeof *made);
    if (!made) return kjit_output_free(output), FAIL_NO_MEMORY();
    made->references = 1;
    made->context = context, made->is_final = is_final;
    pthread_mutex_init(&made->lock, NULL);
    fork_guard_start(&made->guard, &made->lock, HELD_LONG, NULL, NULL);
    retain(&context->references);
    kjit_status status = add_part(made, output, NULL);
    if (status == KJIT_OK)
        *module = made;
    else
        kjit_module_free(made);
    return status;
}

static kjit_status compile_and_load(kjit_module **module, kjit_context *context, const char *path, const char *text,
                                    const kjit_compile_options *options) {
    kjit_output *output;
    kjit_compile_options asked;
    TRY(context_require_device(context));
    TRY(OPTIONS_READ(&asked, options, kjit_compile_options));
    // The dry device describes a native kernel from its code.
    bool interprets = context->device->info.kind == KJIT_DEVICE_CPU && !(context->device->is_dry && asked.native);
    TRY(compile(&output, context, path, text, interprets ? GOAL_INTERPRET : GOAL_LOAD, options));
    return load(module, context, output, false);
}

kjit_status kjit_module_from_code(kjit_module **module, kjit_context *context, const void *code, size_t size) {
    REQUIRE(module);
    *module = NULL;
    REQUIRE(context);
    REQUIRE(code);
    kjit_output *output;
    TRY(context_require_device(context));
    TRY(foreign_open(&output, (Bytes){code, size}));
    return load(module, context, output, true);
}

kjit_status kjit_module_from_bundle(kjit_module **module, kjit_context *context, const void *bytes, size_t size) {
    REQUIRE(module);
    *module = NULL;
    REQUIRE(context);
    REQUIRE(bytes);
    kjit_output *output;
    bool is_final;
    TRY(context_require_device(context));
    TRY(bundle_open(&output, &is_final, context, (Bytes){bytes, size}));
    return load(module, context, output, is_final);
}

kjit_status kjit_module_from_bundle_file(kjit_module **module, kjit_context *context, const char *path) {
    REQUIRE(module);
    *module = NULL;
    REQUIRE(path);
    Buffer bytes = {0};
    int error = file_read(path, INT32_MAX, &bytes);
    kjit_status status = error ? FAIL(error == ENOENT ? KJIT_ERROR_NOT_FOUND : KJIT_ERROR_IO, "%s", strerror(error))
                               : kjit_module_from_bundle(module, context, buffer_string(&bytes), bytes.size);
    buffer_free(&bytes);
    if (status != KJIT_OK) error_prefix(path);
    return status;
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

const kjit_compile_info *kjit_module_info(const kjit_module *module) {
    return module ? &module->first->output->info : NULL;
}

const char *kjit_module_kernel_name(const kjit_module *module, size_t index) {
    return module && index < module->first->output->artifact.kernels.count ? module->first->kernels[index].info.name
                                                                           : NULL;
}

// Launches do not note their streams, so its kernels may be on any, or in any capture.
static bool try_free(void *object) {
    kjit_module *module = object;
    Device *device = module->context->device;
    if (any_stream_is_captured(module->context)) return false;
    streams_settle(module->context);
    for (Part *part = module->first, *next; part; part = next) {
        next = part->next;
        for (uint32_t i = 0; i < part->output->artifact.kernels.count; i++)
            specialiser_free(part->kernels[i].specialiser);
        device->operations->unload(device, part->program);
        kjit_output_free(part->output);
        free(part);
    }
    if (module->bounds_report) device->operations->release(device, module->bounds_report, PLAIN_MEMORY);
    kjit_close(module->context);
    fork_guard_stop(&module->guard);
    free(module);
    return true;
}

void kjit_module_free(kjit_module *module) {
    if (module && release(&module->references)) free_or_defer(&module->deferred, try_free, module);
}

static kjit_status open_account(kjit_kernel *kernel) {
    Ledger *ledger = kernel->module->context->ledger;
    if (!ledger || kernel->account) return KJIT_OK;
    kernel->account = account_open(ledger, kernel->info.name, kernel->part->output->info.total_ms);
    return kernel->account ? KJIT_OK : FAIL_NO_MEMORY();
}

static kjit_status prepare(kjit_kernel *kernel) {
    void *entry;
    if (kernel->entry) return KJIT_OK;
    TRY(kernel->device->operations->find(kernel->device, kernel->part->program, kernel->signature, &kernel->info,
                                         &entry));
    if (!kernel->part->is_variant) TRY(open_account(kernel));
    if (!kernel->part->is_variant && !kernel->module->is_final) TRY(specialiser_new(&kernel->specialiser, kernel));
    kernel->entry = entry;
    return KJIT_OK;
}

kjit_status module_add_variant(kjit_kernel **kernel, kjit_module *module, kjit_output *output) {
    Part *part;
    TRY(add_part(module, output, &part));
    part->is_variant = true;
    *kernel = part->kernels;
    return prepare(*kernel);
}

// Code that kjit did not write may be known by its symbols.
static bool is_called(const kjit_kernel *kernel, const char *name) {
    return is_same_kernel_name(kernel->info.name, name) ||
           (kernel->part->output->artifact.is_native && strcmp(kernel->info.symbol, name) == 0);
}

static kjit_kernel *kernel_named(const kjit_module *module, const char *name) {
    for (Part *part = module->first; part; part = part->next)
        for (uint32_t i = 0; !part->is_variant && !part->is_superseded && i < part->output->artifact.kernels.count; i++)
            if (is_called(&part->kernels[i], name)) return &part->kernels[i];
    return NULL;
}

// Takes over `instance`, which is loaded unless another thread got there first.
static kjit_status find_loaded(kjit_kernel **kernel, kjit_module *module, const char *name, kjit_output *instance) {
    kjit_status status = KJIT_OK;
    pthread_mutex_lock(&module->lock);
    if (instance && !kernel_named(module, name))
        status = add_part(module, instance, NULL);
    else
        kjit_output_free(instance);
    kjit_kernel *found = kernel_named(module, name);
    if (found) status = prepare(found);
    pthread_mutex_unlock(&module->lock);
    if (!found || status != KJIT_OK) return status;
    retain(&module->references);
    *kernel = found;
    return KJIT_OK;
}

kjit_status kjit_kernel_find(kjit_kernel **kernel, kjit_module *module, const char *name) {
    REQUIRE(kernel);
    *kernel = NULL;
    REQUIRE(module);
    REQUIRE(name);
    TRY(find_loaded(kernel, module, name, NULL));
    if (*kernel) return KJIT_OK;
    const Artifact *first = &module->first->output->artifact;
    if (!kernel_name_needs_compiler(name) || (first->is_native && module->is_final)) return no_such_kernel(first, name);
    // Compiled outside the lock, so that other threads go on meanwhile.
    kjit_output *instance;
    TRY(compile_instance(&instance, module->context, module->first->output, name));
    TRY(find_loaded(kernel, module, name, instance));
    return *kernel ? KJIT_OK : FAIL(KJIT_ERROR_INTERNAL, "a bug in kjit: the kernel '%s' got another name", name);
}

kjit_status kjit_launch_named(kjit_module *module, const char *kernel, const kjit_config *config, const kjit_arg *args,
                              size_t count) {
    kjit_kernel *found;
    TRY(kjit_kernel_find(&found, module, kernel));
    kjit_status status = kjit_launch(found, config, args, count);
    kjit_kernel_free(found);
    return status;
}

void kjit_kernel_free(kjit_kernel *kernel) {
    if (kernel) kjit_module_free(kernel->module);
}

const kjit_kernel_info *kjit_kernel_describe(const kjit_kernel *kernel) { return kernel ? &kernel->info : NULL; }

const kjit_parameter_info *kjit_kernel_parameter(const kjit_kernel *kernel, size_t index) {
    if (!kernel || index >= kernel->info.parameter_count) return NULL;
    const kjit_parameter_info *parameter = kernel->signature->parameters.items;
    while (index--) parameter += 1 + 2 * parameter->rank;
    return parameter;
}

const kjit_parameter_info *kjit_kernel_member(const kjit_kernel *kernel, size_t index) {
    return kernel && index < kernel->signature->members.count ? &kernel->signature->members.items[index] : NULL;
}
