// The request's key leads to an entry or, if the source includes files, to a manifest that lists their paths. The
// entry's key is then a hash of the first key and of what each path holds now. So no timestamp is ever trusted, and a
// manifest that is out of date can only cause a miss.
#include "runtime/cache.h"

#include "base/error.h"
#include "base/file.h"
#include "runtime/cache_upkeep.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { KIND_ENTRY, KIND_MANIFEST };

static bool finish_key(Buffer *material, Hash *key) {
    bool is_whole = !material->failed;
    *key = hash_bytes(buffer_bytes(material));
    buffer_free(material);
    return is_whole;
}

bool cache_key(const kjit_context *context, const Request *request, Hash *key) {
    const char *objection = cache_folder_objection(&context->cache);
    if (objection) {
        context_log(context, "the cache %s is not used: %s", context->cache.path, objection);
        return false;
    }
    Buffer material = {0};
    pack_hash(&material, context->toolchain.identity);
    request_pack_key(request, &material);
    return finish_key(&material, key);
}

static void pack_dependency(Buffer *material, Dependency dependency) {
    pack_string(material, dependency.path);
    pack_hash(material, dependency.content);
}

// Returns false if the path's state cannot be told.
static bool observe(Dependency *dependency, Buffer *scratch) {
    struct stat status;
    if (stat(dependency->path, &status) != 0) return errno == ENOENT || errno == ENOTDIR;
    if (S_ISDIR(status.st_mode)) return true;
    buffer_truncate(scratch, 0);
    if (!S_ISREG(status.st_mode) || file_read(dependency->path, SIZE_MAX, scratch) != 0) return false;
    dependency->content = hash_bytes(buffer_bytes(scratch));
    return true;
}

static bool follow_manifest(Reader *manifest, Hash *key) {
    Buffer material = {0}, scratch = {0};
    bool is_known = true;
    pack_hash(&material, *key);
    for (uint32_t left = unpack_count(manifest); left && is_known; left--) {
        Dependency dependency = {.path = unpack_string(manifest)};
        is_known = observe(&dependency, &scratch);
        pack_dependency(&material, dependency);
    }
    buffer_free(&scratch);
    return finish_key(&material, key) && is_known && !manifest->failed;
}

bool cache_lookup(const kjit_context *context, Hash key, Buffer *storage, Bytes *artifact) {
    Bytes payload;
    if (!cache_file_read(&context->cache, key, storage, &payload)) return false;
    Reader in = reader_of(payload);
    if (unpack_number(&in) == KIND_MANIFEST) {
        if (!follow_manifest(&in, &key) || !cache_file_read(&context->cache, key, storage, &payload)) return false;
        in = reader_of(payload);
        if (unpack_number(&in) != KIND_ENTRY) return false;
    }
    // libclang is checked here and not in the key, so that a node that has none can use a cache filled elsewhere.
    Hash libclang = unpack_hash(&in);
    *artifact = unpack_bytes(&in);
    return !in.failed &&
           (!context->toolchain.libclang[0] || hash_equal(libclang, context->toolchain.libclang_identity));
}

static int publish(const kjit_context *context, Hash key, Buffer *payload) {
    int error = payload->failed ? ENOMEM : cache_file_write(&context->cache, key, buffer_bytes(payload));
    if (!error) cache_note_growth(&context->cache, cache_file_size(buffer_bytes(payload)));
    buffer_free(payload);
    return error;
}

static int publish_entry(const kjit_context *context, Hash key, const Reply *reply) {
    Buffer payload = {0};
    pack_number(&payload, KIND_ENTRY);
    pack_hash(&payload, context->toolchain.libclang_identity);
    pack_bytes(&payload, reply->artifact);
    return publish(context, key, &payload);
}

static int publish_with_manifest(const kjit_context *context, Hash key, const Reply *reply) {
    Buffer material = {0}, manifest = {0};
    Hash entry_key;
    pack_hash(&material, key);
    LIST_EACH (dependency, reply->dependencies) pack_dependency(&material, *dependency);
    int error = finish_key(&material, &entry_key) ? publish_entry(context, entry_key, reply) : ENOMEM;
    if (error) return error;
    pack_number(&manifest, KIND_MANIFEST);
    pack_number(&manifest, reply->dependencies.count);
    LIST_EACH (dependency, reply->dependencies) pack_string(&manifest, dependency->path);
    return publish(context, key, &manifest);
}

bool cache_store(const kjit_context *context, Hash key, const Reply *reply) {
    if (reply->is_uncacheable || !toolchain_is_current(&context->toolchain)) {
        context_log(context, "not cached: %s",
                    reply->is_uncacheable ? "the source reads the time or probes for files"
                                          : "the compiler was replaced while the program ran");
        return false;
    }
    int error =
        reply->dependencies.count ? publish_with_manifest(context, key, reply) : publish_entry(context, key, reply);
    if (error) context_log(context, "not cached: cannot write to %s: %s", context->cache.path, strerror(error));
    return !error;
}

kjit_status kjit_cache_inspect(kjit_cache_report *report, kjit_context *context, kjit_cache_action action) {
    REQUIRE(report);
    REQUIRE(context);
    if ((unsigned)action > KJIT_CACHE_CLEAR) return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_cache_action", action);
    kjit_cache_report found = {.dir = context->cache.path,
                               .objection = cache_folder_objection(&context->cache),
                               .limit = context->cache.limit};
    // A report that cannot be written is refused before anything is removed.
    TRY(REPORT_WRITE(report, &found, kjit_cache_report));
    kjit_status status = cache_folder_inspect(&context->cache, action, &found);
    REPORT_WRITE(report, &found, kjit_cache_report);
    return status;
}
