#include "runtime/compile/compile.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "runtime/cache/cache.h"
#include "runtime/cache/claim.h"
#include "runtime/cache/precompiled.h"
#include "runtime/compile/linking.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_WAIT_MS = 15000 };

kjit_status read_source_file(const char *path, Buffer *content) {
    int error = file_read(path, MAX_SOURCE_BYTES, content);
    if (error == ENOMEM) return FAIL_NO_MEMORY();
    if (error && error != EFBIG)
        return FAIL(error == ENOENT ? KJIT_ERROR_NOT_FOUND : KJIT_ERROR_IO, "cannot read %s: %s", path,
                    strerror(error));
    return KJIT_OK;
}

kjit_status compile_in_helper(kjit_output *output, kjit_context *context, const Request *request, Reply *reply) {
    TRY(pool_ask(context->pool, context->toolchain->helper, context->toolchain->nvrtc, request, &output->storage));
    if (!reply_unpack(reply, &output->arena, buffer_bytes(&output->storage)))
        return FAIL(KJIT_ERROR_INTERNAL, "the compiler's reply is damaged");
    reply->is_uncacheable |= !toolchain_is_current(context->toolchain);
    return reply->status == KJIT_OK ? KJIT_OK : FAIL_WITH(reply->status, reply->diagnostics);
}

// One entry serves every driver, and a node with none. The helper is left to explain why one does not suit.
static bool suits(const Artifact *artifact, const Request *request) {
    return (!request->driver_version || request->driver_version >= artifact->least_driver) &&
           (request->arch_is_device || !artifact->is_for_older_arch);
}

static bool look_in_cache(kjit_output *output, const kjit_context *context, const Request *request, Hash key) {
    Bytes packed;
    output->is_stored = cache_lookup(context, key, &output->storage, &packed) &&
                        artifact_unpack(&output->artifact, &output->arena, packed) && suits(&output->artifact, request);
    return output->info.from_cache = output->is_stored;
}

// With no claim, it goes without the cache.
static kjit_status obtain(kjit_output *output, kjit_context *context, Request *request, CacheClaim *claim) {
    TRY(check_source(request->source));
    TRY(toolchain_require(context->toolchain, request->goal != GOAL_INTERPRET));
    Hash key;
    bool may_cache = claim && cache_key(context, request, &key);
    if (may_cache && look_in_cache(output, context, request, key)) return KJIT_OK;
    unsigned wait_ms = request->timeout_ms < LONGEST_WAIT_MS ? request->timeout_ms : LONGEST_WAIT_MS;
    if (may_cache) cache_claim(claim, context->cache, key, wait_ms, &context->pool->is_interrupted);
    if (may_cache && look_in_cache(output, context, request, key)) return KJIT_OK;

    Reply reply;
    Precompiled precompiled = {0};
    if (may_cache && request->is_native) precompiled = precompiled_place(context, &output->arena, request);
    request->precompiled = precompiled.path;
    kjit_status status = compile_in_helper(output, context, request, &reply);
    precompiled_count(context, precompiled);
    TRY(status);
    if (!artifact_unpack(&output->artifact, &output->arena, reply.artifact))
        return FAIL(KJIT_ERROR_INTERNAL, "the compiler's result is damaged");
    output->info.nvrtc_ms = (double)reply.nvrtc_microseconds / 1000;
    output->is_stored = may_cache && cache_store(context, key, &reply);
    return KJIT_OK;
}

typedef struct {
    kjit_context *context;
    const char *path, *text;
    Goal goal;
    kjit_compile_options options;
    Buffer file;
    CacheClaim claim;
    Bytes packed;       // a request to repeat
    const char *kernel; // the instance to make of it
} Job;

static kjit_status first_request(Request *request, kjit_output *output, Job *job) {
    TRY(make_request(request, &output->arena, job->context, job->goal, &job->options));
    if (job->path) TRY(read_source_file(job->path, &job->file));
    set_source(request, &output->arena, job->path, job->path ? buffer_bytes(&job->file) : bytes_of(job->text));
    TRY(read_linked_sources(request, output, &job->options));
    output->no_cache = job->options.no_cache;
    if (job->goal >= GOAL_LOAD) request_pack(request, &output->request);
    return output->request.failed ? FAIL_NO_MEMORY() : KJIT_OK;
}

static kjit_status repeated_request(Request *request, kjit_output *output, Job *job) {
    char here[PATH_MAX];
    request_unpack(request, &output->arena, job->packed);
    if (job->kernel) request->kernels = (StringList){&job->kernel, 1, 1}, request->is_instance = true;
    // The cache looks for relative includes from where the host is now.
    job->options.no_cache |= !request->ir.size && !request->sees_no_files &&
                             (!getcwd(here, sizeof here) || strcmp(here, request->directory) != 0);
    return KJIT_OK;
}

static const char *first_error(void) {
    const kjit_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = kjit_error_diagnostic(i)); i++)
        if (diagnostic->severity == KJIT_SEVERITY_ERROR) return diagnostic->message;
    return kjit_error_message();
}

static kjit_status obtain_linked(kjit_output *output, Job *job, Request *request, CacheClaim *claim) {
    if (!request->linked.count) return obtain(output, job->context, request, claim);
    Request link;
    TRY(compile_objects(&link, output, job->context, request, !claim));
    kjit_status status = obtain(output, job->context, &link, claim);
    for (const kjit_output *object = output->objects; object; object = object->objects) {
        output->is_stored &= object->is_stored;
        output->info.from_cache &= object->info.from_cache;
    }
    kjit_output_free(output->objects);
    output->objects = NULL;
    return status;
}

// A module that does not compile with its instances can still make each one when it is named.
static kjit_status obtain_module(kjit_output *output, Job *job, Request *request) {
    CacheClaim *claim = job->options.no_cache ? NULL : &job->claim;
    kjit_status status = obtain_linked(output, job, request, claim);
    if (status != KJIT_ERROR_COMPILE || !request->spelled_instances || request->kernels.count) return status;
    if (request->is_object || request->is_native) return status;
    const char *cause = first_error();
    diagnostic_add(&output->left_out, KJIT_SEVERITY_WARNING, WHOLE_FILE(request->source.name),
                   "the template instances are left out for %s, since one does not compile: %.*s", request->arch,
                   (int)strcspn(cause, "\n"), cause);
    cache_claim_release(&job->claim);
    request->spelled_instances = false;
    return obtain_linked(output, job, request, claim);
}

static kjit_status run_compile(kjit_output *output, void *data) {
    Job *job = data;
    uint64_t start = clock_microseconds();
    Request request;
    TRY(job->packed.size ? repeated_request(&request, output, job) : first_request(&request, output, job));
    TRY(obtain_module(output, job, &request));
    kjit_compile_info *info = &output->info;
    TRY(output_list_warnings(output));
    info->notes = "";
    LIST_EACH (note, output->artifact.notes) info->notes = arena_printf(&output->arena, "%s%s\n", info->notes, *note);
    output_list_includes(output);
    list_linked_files(output, &request);
    info->total_ms = (double)(clock_microseconds() - start) / 1000;
    if (request.is_object)
        context_log(job->context, "%s: %s for linking in %.2f ms", request.source.name,
                    info->from_cache ? "cache hit" : "parsed", info->total_ms);
    else if (info->from_cache)
        context_log(job->context, "%s: cache hit for %s in %.2f ms", request.source.name, request.arch, info->total_ms);
    else
        context_log(job->context, "%s: compiled for %s in %.1f ms, %.1f of them in NVRTC", request.source.name,
                    request.arch, info->total_ms, info->nvrtc_ms);
    return KJIT_OK;
}

static kjit_status run_job(kjit_output **output, Job *job, OutputWork *work) {
    kjit_status status = output_make(output, work, job);
    cache_claim_release(&job->claim);
    buffer_free(&job->file);
    return status;
}

kjit_status compile(kjit_output **output, kjit_context *context, const char *path, const char *text, Goal goal,
                    const kjit_compile_options *options) {
    Job job = {.context = context, .path = path, .text = text, .goal = goal};
    TRY(OPTIONS_READ(&job.options, options, kjit_compile_options));
    return run_job(output, &job, run_compile);
}

kjit_status compile_instance(kjit_output **output, kjit_context *context, const kjit_output *original,
                             const char *kernel) {
    Job job = {.context = context,
               .packed = buffer_bytes(&original->request),
               .kernel = kernel,
               .options.no_cache = original->no_cache};
    return run_job(output, &job, run_compile);
}

kjit_status compile_packed(kjit_output **output, kjit_context *context, Bytes request, bool no_cache) {
    return run_job(output, &(Job){.context = context, .packed = request, .options.no_cache = no_cache}, run_compile);
}

kjit_status compile_request(kjit_output **output, kjit_context *context, const Request *request, bool no_cache) {
    Buffer packed = {0};
    request_pack(request, &packed);
    kjit_status status =
        packed.failed ? FAIL_NO_MEMORY() : compile_packed(output, context, buffer_bytes(&packed), no_cache);
    if (status == KJIT_OK)
        (*output)->request = packed, (*output)->no_cache = no_cache;
    else
        buffer_free(&packed);
    return status;
}

kjit_status kjit_compile_file(kjit_output **output, kjit_context *context, const char *path, kjit_emit emit,
                              const kjit_compile_options *options) {
    REQUIRE(output);
    *output = NULL;
    REQUIRE(context);
    REQUIRE(path);
    TRY(check_emit(emit));
    return compile(output, context, path, NULL, (Goal)emit, options);
}

kjit_status kjit_compile_source(kjit_output **output, kjit_context *context, const char *source, kjit_emit emit,
                                const kjit_compile_options *options) {
    REQUIRE(output);
    *output = NULL;
    REQUIRE(context);
    REQUIRE(source);
    TRY(check_emit(emit));
    return compile(output, context, NULL, source, (Goal)emit, options);
}

kjit_status kjit_cache_fill(kjit_context *context, const char *path, const kjit_compile_options *options) {
    REQUIRE(context);
    REQUIRE(path);
    kjit_output *output;
    TRY(compile(&output, context, path, NULL, GOAL_LOAD, options));
    bool is_stored = output->is_stored;
    kjit_output_free(output);
    return is_stored ? KJIT_OK
                     : FAIL(KJIT_ERROR_IO, "%s compiles, but was not stored in the cache %s; KJIT_LOG=1 says why", path,
                            context->cache->path);
}

static kjit_status ask_versions(kjit_output *output, void *data) {
    Job *job = data;
    kjit_context *context = job->context;
    Request request;
    Reply reply;
    TRY(toolchain_require(context->toolchain, true));
    TRY(make_request(&request, &output->arena, context, GOAL_VERSIONS, &job->options));
    TRY(compile_in_helper(output, context, &request, &reply));
    pthread_mutex_lock(&context->lock);
    if (!context->compiler.nvrtc_version) {
        snprintf(context->clang_version, sizeof context->clang_version, "%s", reply.clang_version);
        context->compiler = (kjit_compiler_info){context->toolchain->nvrtc, reply.nvrtc_version, context->clang_version,
                                                 context->toolchain->helper};
    }
    pthread_mutex_unlock(&context->lock);
    return KJIT_OK;
}

kjit_status kjit_context_compiler(const kjit_compiler_info **info, kjit_context *context) {
    REQUIRE(info);
    *info = NULL;
    REQUIRE(context);
    pthread_mutex_lock(&context->lock);
    bool is_known = context->compiler.nvrtc_version;
    pthread_mutex_unlock(&context->lock);
    if (!is_known) TRY(run_job(NULL, &(Job){.context = context}, ask_versions));
    *info = &context->compiler;
    return KJIT_OK;
}
