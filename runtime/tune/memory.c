#include "runtime/tune/memory.h"

#include "base/error.h"
#include "base/file.h"
#include "runtime/cache/folder.h"
#include "runtime/launch/arguments.h"
#include "runtime/tune/includes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_LINE "kjit tuning 1\n"

static void add_text(Buffer *material, const char *text) {
    buffer_printf(material, "%zu:%s\n", text ? strlen(text) : 0, text ? text : "");
}

static void add_size(Buffer *material, kjit_dim size) {
    buffer_printf(material, "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", size.x, size.y, size.z);
}

// Stored results are found by exactly these bytes.
static void add_problem(Buffer *material, const kjit_context *context, const kjit_tune_options *options,
                        const kjit_config *config, const kjit_arg *args, size_t count) {
    add_text(material, context->device->info.name);
    add_text(material, options->kernel);
    add_text(material, options->problem);
    for (size_t i = 0; options->compile->defines && i < options->compile->define_count; i++)
        add_text(material, options->compile->defines[i]);
    for (const kjit_knob *knob = options->knobs; knob && knob < options->knobs + options->knob_count; knob++) {
        add_text(material, knob->name);
        for (size_t i = 0; i < knob->value_count; i++) add_text(material, knob->values[i]);
    }
    for (size_t i = 0; i < options->block_count; i++) add_size(material, options->blocks[i]);
    add_size(material, config->grid);
    buffer_printf(material, "%d %zu\n", config->cover, config->shared_bytes);
    if (config->cluster.x) add_size(material, config->cluster);
    for (const kjit_arg *arg = args; arg && arg < args + count; arg++) {
        bool is_integer = arg->kind == KJIT_ARG_INT || arg->kind == KJIT_ARG_UINT,
             is_sized = arg->kind == KJIT_ARG_ARRAY || arg->kind == KJIT_ARG_SPAN;
        buffer_printf(material, "%" PRIu64 "\n", is_integer ? arg->as.u : is_sized ? argument_extent(arg) : 0);
        if (!argument_is_texture(arg) || !arg->as.texture) continue;
        const TextureLayout *layout = &arg->as.texture->made.layout;
        buffer_printf(material, "texels of %zu bytes, ", texel_bytes(layout));
        add_size(material, kjit_xyz(layout->sizes[0], layout->sizes[1], layout->sizes[2]));
    }
}

static void add_list(Buffer *material, const char *label, const char *const *items, size_t count) {
    for (size_t i = 0; items && i < count; i++) buffer_text(material, label), add_text(material, items[i]);
}

// Each adds nothing while it has its default, so that the results of releases that lacked it are still found.
static void add_later_options(Buffer *material, const kjit_compile_options *options) {
    if (options->standard) buffer_printf(material, "standard %d\n", options->standard);
    add_list(material, "undefine ", options->undefines, options->undefine_count);
    add_list(material, "include ", options->pre_includes, options->pre_include_count);
    add_list(material, "ptxas ", options->ptxas_options, options->ptxas_option_count);
    if (options->ftz || options->prec_div || options->prec_sqrt)
        buffer_printf(material, "precision %d %d %d\n", options->ftz, options->prec_div, options->prec_sqrt);
    if (options->debug) buffer_text(material, "debug\n");
    if (options->native) buffer_text(material, "native\n");
}

static void add_compilation(Buffer *material, const kjit_context *context, const kjit_compile_options *options,
                            Hash includes) {
    buffer_printf(material, "%016" PRIx64 "%016" PRIx64 "\n", includes.high, includes.low);
    add_text(material, options->arch);
    buffer_printf(material, "%d %d %d %u %d %d %d\n", options->cuda_version, options->lowering, options->fmad,
                  options->max_registers, options->fast_math, options->check,
                  context->specialize != KJIT_SPECIALIZE_OFF);
    for (size_t i = 0; options->headers && i < options->header_count; i++) {
        add_text(material, options->headers[i].name);
        add_text(material, options->headers[i].text);
    }
}

kjit_status search_name(SearchName *name, kjit_context *context, const kjit_tune_options *options,
                        const kjit_config *config, const kjit_arg *args, size_t count) {
    Buffer material = {0};
    Hash includes = {0};
    // A file that cannot be read is reported when it is compiled.
    bool is_read = !options->path || file_read(options->path, MAX_SOURCE_BYTES, &material) == 0;
    if (options->source) buffer_text(&material, options->source);
    Bytes source = buffer_bytes(&material);
    kjit_status status = is_read && !material.failed ? hash_includes(&includes, context, options, source) : KJIT_OK;
    // The compiler does not say which of the headers in memory it used.
    bool has_headers =
        !hash_equal(includes, (Hash){0}) || (options->compile->header_count && bytes_contain(source, "include"));

    add_problem(&material, context, options, config, args, count);
    Hash brief = hash_bytes(buffer_bytes(&material));
    add_compilation(&material, context, options->compile, includes);
    size_t size = material.size;
    add_later_options(&material, options->compile);
    name->brief = has_headers || material.size > size ? (Hash){0} : brief;
    name->full = hash_bytes(buffer_bytes(&material));
    if (material.failed) status = FAIL_NO_MEMORY();
    buffer_free(&material);
    return status;
}

static void path_of(char path[PATH_MAX], const kjit_context *context, Hash name) {
    snprintf(path, PATH_MAX, "%s/tuning/%016" PRIx64 "%016" PRIx64 ".txt", context->cache->path, name.high, name.low);
}

static uint64_t number_after(const Buffer *text, const char *label) {
    const char *at = strstr(buffer_string(text), label);
    return at && strchr(at + 1, '\n') ? strtoull(at + strlen(label), NULL, 10) : 0;
}

static size_t recall(const kjit_context *context, Hash name, double *ms) {
    char path[PATH_MAX];
    Buffer text = {0};
    path_of(path, context, name);
    bool is_known = !cache_folder_objection(context->cache) && file_read(path, MAX_SOURCE_BYTES, &text) == 0 &&
                    starts_with(buffer_string(&text), FIRST_LINE);
    size_t number = is_known ? number_after(&text, "\nconfiguration ") : 0;
    *ms = (double)number_after(&text, "\nnanoseconds ") / 1e6;
    buffer_free(&text);
    return number;
}

size_t tuning_recall(const kjit_context *context, const SearchName *name, double *ms) {
    size_t number = recall(context, name->full, ms);
    return number || hash_equal(name->brief, (Hash){0}) ? number : recall(context, name->brief, ms);
}

void tuning_remember(const kjit_context *context, Hash name, const kjit_tune_options *options, const kjit_trial *best) {
    char path[PATH_MAX];
    Buffer text = {0};
    if (cache_folder_objection(context->cache)) return;
    buffer_printf(&text, FIRST_LINE "configuration %zu\nnanoseconds %" PRIu64 "\ndevice %s\nkernel %s\nblock ",
                  best->number, (uint64_t)(best->ms * 1e6), context->device->info.name, options->kernel);
    add_size(&text, best->config.block);
    for (size_t i = 0; i < options->knob_count; i++)
        buffer_printf(&text, "knob %s=%s\n", options->knobs[i].name, best->values[i]);
    snprintf(path, sizeof path, "%s/tuning", context->cache->path);
    int error = folder_create(path, 0700);
    path_of(path, context, name);
    if (!error && !text.failed) error = file_publish(path, buffer_bytes(&text), 0644);
    if (error) context_log(context, "the tuning is not remembered: cannot write %s: %s", path, strerror(error));
    buffer_free(&text);
}
