// Gathers a source's files, and compiles from those alone, so that the code and the source in a bundle cannot disagree.
#include "base/error.h"
#include "base/file.h"
#include "base/stamp.h"
#include "grammar/features.h"
#include "runtime/bundle/bundle.h"
#include "runtime/compile/linking.h"

#include <string.h>

enum { MOST_ARCHS = 32 };

typedef struct {
    kjit_context *context;
    const char *path, *text, *const *archs;
    size_t arch_count;
    kjit_compile_options options;
    Bundle bundle;
    kjit_output *originals[MOST_ARCHS], *latest;
    Buffer scratch;
} Maker;

static kjit_status add_file(Maker *m, kjit_output *output, const char *path) {
    Arena *arena = &output->arena;
    LIST_EACH (file, m->bundle.source.files)
        if (strcmp(file->name, path) == 0) return KJIT_OK;
    buffer_truncate(&m->scratch, 0);
    int error = file_read(path, MAX_SOURCE_BYTES, &m->scratch);
    if (error) return FAIL(KJIT_ERROR_IO, "cannot read %s: %s", path, strerror(error));
    NamedText file = {arena_string(arena, path),
                      {arena_copy(arena, m->scratch.data, m->scratch.size), m->scratch.size}};
    LIST_ADD(arena, m->bundle.source.files, file);
    LIST_ADD(arena, output->artifact.includes, file.name);
    return KJIT_OK;
}

static const char *after_blanks(const char *at, const char *word) {
    if (at) at += strspn(at, " \t");
    return at && starts_with(at, word) ? at + strlen(word) : NULL;
}

static void replace_pragma_once(Arena *arena, NamedText *file, uint32_t guard) {
    const char *text = file->text.data, *rest = NULL, *line = without_byte_order_mark(text);
    while (*line && !(rest = after_blanks(after_blanks(after_blanks(line, "#"), "pragma"), "once")))
        line += strcspn(line, "\r\n"), line += *line != '\0';
    if (rest)
        file->text = bytes_of(arena_printf(arena, "%.*s#ifndef __KJIT_ONCE_%u%s\n\n#define __KJIT_ONCE_%u\n#endif\n",
                                           (int)(line - text), text, guard, rest, guard));
}

// In a bundle, two paths to one file are two files, so their `#pragma once` becomes a guard that they share.
static void share_guards(Arena *arena, NamedTextList files) {
    for (uint32_t i = 0; i < files.count; i++) {
        uint32_t first = 0, paths = 0;
        for (uint32_t j = files.count; j--;)
            if (is_same_file(files.items[i].name, files.items[j].name)) first = j, paths++;
        if (paths > 1) replace_pragma_once(arena, &files.items[i], first);
    }
}

static kjit_status compile_sealed(Maker *m, Goal goal, const char *arch, bool is_ptx) {
    Request request = m->bundle.source;
    request.goal = goal, request.arch = arch, request.prefers_ptx = is_ptx;
    kjit_output_free(m->latest), m->latest = NULL;
    return compile_request(&m->latest, m->context, &request, m->options.no_cache);
}

static kjit_status compiles_differently(const Maker *m, Bytes causes) {
    Buffer list = {0};
    diagnostic_add(&list, KJIT_SEVERITY_ERROR, WHOLE_FILE(m->bundle.source.source.name),
                   "it compiles differently from its bundled files; it may use __has_include or __TIME__, "
                   "or have `#pragma once` files that include each other by differing paths");
    buffer_add(&list, causes.data, causes.size);
    error_take_diagnostics(&list);
    return KJIT_ERROR_COMPILE;
}

static void keep_warnings(const Maker *m, kjit_output *output) {
    Bytes warnings = m->originals[0]->artifact.warnings;
    output->artifact.warnings = (Bytes){arena_copy(&output->arena, warnings.data, warnings.size), warnings.size};
}

static kjit_status check_sealed(Maker *m, const char *const *archs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Bytes wanted = m->originals[i]->artifact.ir;
        kjit_status status = compile_sealed(m, GOAL_INTERPRET, archs[i], false);
        if (status == KJIT_OK && hash_equal(hash_bytes(wanted), hash_bytes(m->latest->artifact.ir))) continue;
        if (status != KJIT_OK && status != KJIT_ERROR_COMPILE) return status;
        return compiles_differently(m, status == KJIT_OK ? bytes_of("") : error_diagnostics());
    }
    return KJIT_OK;
}

// Another architecture may include other files. With none, the newest features are allowed.
static kjit_status gather(Maker *m, kjit_output *output) {
    const char *const *archs = m->arch_count ? m->archs : &(const char *){"sm_90"};
    size_t count = m->arch_count ? m->arch_count : 1;
    for (size_t i = 0; i < count; i++) {
        m->options.arch = archs[i];
        TRY(compile(&m->originals[i], m->context, m->path, m->text, GOAL_INTERPRET, &m->options));
        if (!i) request_unpack(&m->bundle.source, &output->arena, buffer_bytes(&m->originals[0]->request));
        LIST_EACH (path, m->originals[i]->artifact.includes) TRY(add_file(m, output, *path));
    }
    m->bundle.source.sees_no_files = true;
    keep_warnings(m, output);
    // Linked sources often reach one header each by its own path. That needs no guard, which would move its text.
    if (m->bundle.source.linked.count && check_sealed(m, archs, count) == KJIT_OK) return KJIT_OK;
    share_guards(&output->arena, m->bundle.source.files);
    return check_sealed(m, archs, count);
}

// NVRTC reads only from the disk, so a native bundle holds just code, which is compiled from the files where they are.
static kjit_status describe_native(Maker *m, kjit_output *output) {
    if (!m->arch_count)
        return FAIL(KJIT_ERROR_ARGUMENT, "a native bundle holds only code, so it needs an architecture");
    m->options.arch = m->archs[0];
    TRY(compile(&m->originals[0], m->context, m->path, m->text, GOAL_LOAD, &m->options));
    request_unpack(&m->bundle.source, &output->arena, buffer_bytes(&m->originals[0]->request));
    m->bundle.source.driver_version = 0;
    keep_warnings(m, output);
    return KJIT_OK;
}

static void list_includes(kjit_output *output, const Artifact *artifact) {
    LIST_EACH (path, artifact->includes) {
        bool is_listed = false;
        LIST_EACH (other, output->artifact.includes) is_listed |= strcmp(*other, *path) == 0;
        if (!is_listed) LIST_ADD(&output->arena, output->artifact.includes, *path);
    }
}

static kjit_status add_target(Maker *m, kjit_output *output, const char *arch, bool is_ptx) {
    Arena *arena = &output->arena;
    const kjit_compiler_info *compiler;
    LIST_EACH (held, m->bundle.targets)
        if (strcmp(held->arch, arch) == 0 && held->is_ptx == is_ptx) return KJIT_OK;
    TRY(kjit_context_compiler(&compiler, m->context));
    TRY(compile_sealed(m, GOAL_LOAD, arch, is_ptx));
    if (!is_ptx) buffer_add(&output->left_out, m->latest->left_out.data, m->latest->left_out.size);
    BundleTarget target = {.arch = arch, .is_ptx = is_ptx, .nvrtc_version = compiler->nvrtc_version};
    buffer_truncate(&m->scratch, 0);
    artifact_pack(&m->latest->artifact, &m->scratch);
    if (m->scratch.failed) return FAIL_NO_MEMORY();
    artifact_unpack(&target.artifact, arena,
                    (Bytes){arena_copy(arena, m->scratch.data, m->scratch.size), m->scratch.size});
    LIST_ADD(arena, m->bundle.targets, target);
    if (m->options.native) list_includes(output, &target.artifact);
    return KJIT_OK;
}

static kjit_status make(kjit_output *output, void *data) {
    Maker *m = data;
    const char *newest = NULL;
    if (m->options.check) return FAIL(KJIT_ERROR_ARGUMENT, "a bundle cannot hold checks; check its source instead");
    if (m->arch_count > MOST_ARCHS)
        return FAIL(KJIT_ERROR_ARGUMENT, "a bundle holds at most %d architectures", MOST_ARCHS);
    for (size_t i = 0; i < m->arch_count; i++)
        if (!m->archs || !m->archs[i] || !arch_number(m->archs[i]))
            return FAIL(KJIT_ERROR_ARGUMENT, "archs[%zu] is not an architecture; write it like sm_90", i);
    TRY(m->options.native ? describe_native(m, output) : gather(m, output));
    for (size_t i = 0; i < m->arch_count; i++) {
        TRY(add_target(m, output, m->archs[i], false));
        // PTX for one such as sm_90a runs on no later GPU.
        if (!strpbrk(m->archs[i], "af") && (!newest || arch_number(m->archs[i]) > arch_number(newest)))
            newest = m->archs[i];
    }
    if (newest) TRY(add_target(m, output, newest, true));
    m->bundle.stamp = build_stamp;
    bundle_write(&m->bundle, &output->storage);
    output->artifact.code = buffer_bytes(&output->storage), output->info.notes = "";
    output_list_includes(output);
    list_linked_files(output, &m->bundle.source);
    return output->storage.failed ? FAIL_NO_MEMORY() : output_list_warnings(output);
}

static kjit_status make_bundle(kjit_output **output, Maker *m, const kjit_compile_options *options) {
    TRY(OPTIONS_READ(&m->options, options, kjit_compile_options));
    m->options.size = sizeof m->options;
    m->options.spelled_instances = true;
    kjit_status status = output_make(output, make, m);
    for (size_t i = 0; i < MOST_ARCHS; i++) kjit_output_free(m->originals[i]);
    kjit_output_free(m->latest);
    buffer_free(&m->scratch);
    return status;
}

kjit_status kjit_bundle_file(kjit_output **output, kjit_context *context, const char *path, const char *const *archs,
                             size_t arch_count, const kjit_compile_options *options) {
    REQUIRE(output);
    *output = NULL;
    REQUIRE(context);
    REQUIRE(path);
    return make_bundle(output, &(Maker){.context = context, .path = path, .archs = archs, .arch_count = arch_count},
                       options);
}

kjit_status kjit_bundle_source(kjit_output **output, kjit_context *context, const char *source,
                               const char *const *archs, size_t arch_count, const kjit_compile_options *options) {
    REQUIRE(output);
    *output = NULL;
    REQUIRE(context);
    REQUIRE(source);
    return make_bundle(output, &(Maker){.context = context, .text = source, .archs = archs, .arch_count = arch_count},
                       options);
}
