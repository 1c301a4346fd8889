// The request's key leads to an entry or, if the source includes files, to a manifest that lists their paths. The
// entry's key is then a hash of the first key and of what is at each path now. So a manifest that is out of date can
// only cause a miss. Each file is read, except for a header of the toolkit's whose stamp is unchanged.
#include "runtime/cache/cache.h"

#include "base/error.h"
#include "runtime/cache/upkeep.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { KIND_ENTRY, KIND_MANIFEST };
// How a manifest says to look at a path.
enum { LOOK_FOR_PRESENCE, LOOK_AT_CONTENT, LOOK_AT_STAMP };

static bool finish_key(Buffer *material, Hash *key) {
    bool is_whole = !material->failed;
    *key = hash_bytes(buffer_bytes(material));
    buffer_free(material);
    return is_whole;
}

bool cache_key(const kjit_context *context, const Request *request, Hash *key) {
    const char *objection = cache_folder_objection(context->cache);
    if (objection) {
        context_log(context, "the cache %s is not used: %s", context->cache->path, objection);
        return false;
    }
    Buffer material = {0};
    pack_hash(&material, context->compiler_identity);
    request_pack_key(request, &material);
    // NVRTC writes the whole path of each file into line information.
    if (request->line_info || request->debug) pack_string(&material, request->directory);
    return finish_key(&material, key);
}

static bool extend_key(Hash *key, DependencyList dependencies) {
    Buffer material = {0};
    pack_hash(&material, *key);
    dependencies_pack_key(&material, dependencies);
    return finish_key(&material, key);
}

static void pack_look(Buffer *manifest, const Dependency *dependency) {
    bool is_read = dependency->kind == DEPENDENCY_READ;
    pack_string(manifest, dependency->path);
    pack_number(manifest, !is_read ? LOOK_FOR_PRESENCE : dependency->is_installed ? LOOK_AT_STAMP : LOOK_AT_CONTENT);
    if (!is_read || !dependency->is_installed) return;
    pack_hash(manifest, dependency->stamp);
    pack_hash(manifest, dependency->content);
}

// The deepest folder that holds all the installed files, with its last slash, or "".
static Bytes common_root(DependencyList dependencies) {
    Bytes root = {0};
    LIST_EACH (each, dependencies) {
        if (each->kind != DEPENDENCY_READ || !each->is_installed) continue;
        if (!root.data) root = bytes_of(each->path);
        while (root.size && (root.data[root.size - 1] != '/' || strncmp(root.data, each->path, root.size) != 0))
            root.size--;
    }
    return root.data ? root : bytes_of("");
}

static bool look_again(Dependency *seen, Reader *manifest, Root root, Buffer *scratch) {
    *seen = (Dependency){.path = unpack_string(manifest)};
    uint64_t look = unpack_number(manifest);
    if (look != LOOK_AT_STAMP) return !manifest->failed && dependency_observe(seen, seen->path, look, scratch);
    seen->stamp = unpack_hash(manifest);
    seen->content = unpack_hash(manifest);
    return !manifest->failed && dependency_observe_stamped(seen, root, scratch);
}

static bool follow_manifest(Reader *manifest, Hash *key) {
    Buffer list = {0}, scratch = {0};
    Bytes folder = unpack_bytes(manifest);
    Root root = {folder.size ? open(folder.data, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1, folder.size};
    uint32_t count = unpack_count(manifest);
    bool is_known = true;
    for (uint32_t i = 0; i < count && is_known; i++) {
        Dependency seen;
        is_known = look_again(&seen, manifest, root, &scratch);
        if (is_known) buffer_add(&list, &seen, sizeof seen);
    }
    is_known = is_known && !manifest->failed && !list.failed &&
               extend_key(key, (DependencyList){(Dependency *)list.data, count, count});
    if (root.descriptor >= 0) close(root.descriptor);
    buffer_free(&list);
    buffer_free(&scratch);
    return is_known;
}

bool cache_lookup(const kjit_context *context, Hash key, Buffer *storage, Bytes *artifact) {
    Bytes payload;
    if (!cache_file_read(context->cache, key, storage, &payload)) return false;
    Reader in = reader_of(payload);
    if (unpack_number(&in) == KIND_MANIFEST) {
        if (!follow_manifest(&in, &key) || !cache_file_read(context->cache, key, storage, &payload)) return false;
        in = reader_of(payload);
        if (unpack_number(&in) != KIND_ENTRY) return false;
    }
    // libclang is checked here and not in the key, so that a node that has none can use a cache filled elsewhere.
    Hash libclang = unpack_hash(&in);
    *artifact = unpack_bytes(&in);
    bool has_clang = !hash_equal(context->clang_identity, (Hash){0});
    return !in.failed && (!has_clang || hash_equal(libclang, context->clang_identity));
}

static int publish(const kjit_context *context, Hash key, Buffer *payload) {
    int error = payload->failed ? ENOMEM : cache_file_write(context->cache, key, buffer_bytes(payload));
    if (!error) cache_note_growth(context->cache, cache_file_size(buffer_bytes(payload)));
    buffer_free(payload);
    return error;
}

static int publish_entry(const kjit_context *context, Hash key, const Reply *reply) {
    Buffer payload = {0};
    pack_number(&payload, KIND_ENTRY);
    pack_hash(&payload, context->clang_identity);
    pack_bytes(&payload, reply->artifact);
    return publish(context, key, &payload);
}

static int publish_with_manifest(const kjit_context *context, Hash key, const Reply *reply) {
    Buffer manifest = {0};
    Hash entry_key = key;
    int error = extend_key(&entry_key, reply->dependencies) ? publish_entry(context, entry_key, reply) : ENOMEM;
    if (error) return error;
    pack_number(&manifest, KIND_MANIFEST);
    pack_bytes(&manifest, common_root(reply->dependencies));
    pack_number(&manifest, reply->dependencies.count);
    LIST_EACH (dependency, reply->dependencies) pack_look(&manifest, dependency);
    return publish(context, key, &manifest);
}

bool cache_store(const kjit_context *context, Hash key, const Reply *reply) {
    if (reply->is_uncacheable) {
        context_log(context, "not cached: the source reads the time, a pipe or __has_embed, or a file or the compiler "
                             "changed meanwhile");
        return false;
    }
    int error =
        reply->dependencies.count ? publish_with_manifest(context, key, reply) : publish_entry(context, key, reply);
    if (error) context_log(context, "not cached: cannot write to %s: %s", context->cache->path, strerror(error));
    return !error;
}

kjit_status kjit_cache_inspect(kjit_cache_report *report, kjit_context *context, kjit_cache_action action) {
    REQUIRE(report);
    REQUIRE(context);
    if ((unsigned)action > KJIT_CACHE_CLEAR) return FAIL(KJIT_ERROR_ARGUMENT, "%d is not a kjit_cache_action", action);
    kjit_cache_report found = {.dir = context->cache->path,
                               .objection = cache_folder_objection(context->cache),
                               .limit = context->cache->limit};
    // A report that cannot be written is refused before anything is removed.
    TRY(REPORT_WRITE(report, &found, kjit_cache_report));
    kjit_status status = cache_folder_inspect(context->cache, action, &found);
    REPORT_WRITE(report, &found, kjit_cache_report);
    return status;
}
