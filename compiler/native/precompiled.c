// NVRTC does not notice that a header has changed since it was precompiled, or that the file is damaged. So the file
// gets a tail that NVRTC never reads: what it depends on, and then a Trailer.
#include "base/file.h"
#include "compiler/native/native.h"
#include "compiler/protocol/preamble.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_VERSION_TO_PRECOMPILE = 12080 };

typedef struct {
    Hash checksum; // of all that comes before the trailer
    uint64_t dependency_bytes;
} Trailer;

static Bytes map_file(int descriptor) {
    struct stat status;
    void *data = fstat(descriptor, &status) == 0
                     ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0)
                     : MAP_FAILED;
    return data == MAP_FAILED ? (Bytes){0} : (Bytes){data, (size_t)status.st_size};
}

// If they are all as they were, the compile depends on them too.
static bool adopt_dependencies(Compilation *compilation, Bytes packed) {
    Arena *arena = compilation->arena;
    Reader in = reader_of((Bytes){arena_copy(arena, packed.data, packed.size), packed.size});
    DependencyList list = dependencies_unpack(&in, arena);
    Buffer scratch = {0};
    bool is_current = !in.failed;
    LIST_EACH (old, list) {
        Dependency now;
        is_current = is_current && dependency_observe(&now, old->path, old->kind == DEPENDENCY_READ, &scratch) &&
                     now.kind == old->kind && hash_equal(now.content, old->content);
        if (is_current) now.is_installed = old->is_installed, *old = now;
    }
    buffer_free(&scratch);
    LIST_EACH (each, list)
        if (is_current) dependency_record(&compilation->dependencies, arena, *each);
    return is_current;
}

static bool is_usable(Compilation *compilation, int descriptor) {
    Bytes file = map_file(descriptor);
    Trailer trailer;
    bool is_good = file.size > sizeof trailer;
    size_t end = file.size - sizeof trailer;
    if (is_good) memcpy(&trailer, file.data + end, sizeof trailer);
    is_good =
        is_good && trailer.dependency_bytes <= end &&
        hash_equal(trailer.checksum, hash_bytes((Bytes){file.data, end})) &&
        adopt_dependencies(compilation, (Bytes){file.data + end - trailer.dependency_bytes, trailer.dependency_bytes});
    if (file.size) munmap((void *)file.data, file.size);
    return is_good;
}

static bool add_tail(const Compilation *compilation, const char *path) {
    DependencyList list = compilation->dependencies.list;
    list.count = dependencies_when_written();
    int descriptor = list.count ? open(path, O_RDWR | O_APPEND | O_CLOEXEC) : -1;
    if (descriptor < 0) return false;
    Buffer packed = {0};
    dependencies_pack(&packed, list);
    bool is_written = !packed.failed && file_write_descriptor(descriptor, buffer_bytes(&packed)) == 0;
    Bytes file = map_file(descriptor);
    is_written = is_written && file.size;
    Trailer trailer = {is_written ? hash_bytes(file) : (Hash){0}, packed.size};
    is_written = is_written && file_write_descriptor(descriptor, KEY_OF(trailer)) == 0;
    if (file.size) munmap((void *)file.data, file.size);
    buffer_free(&packed);
    return close(descriptor) == 0 && is_written;
}

// Such a macro's value would be kept for a later compile, of another source or at another time.
static bool is_of_this_compile(const char *text) { return mentions_time(text) || strstr(text, "__BASE_FILE__"); }

static bool serves_other_compiles(const Compilation *compilation, const NvrtcJob *job) {
    bool serves = !compilation->is_uncacheable && !is_of_this_compile(job->text);
    LIST_EACH (text, job->header_texts) serves = serves && !is_of_this_compile(*text);
    LIST_EACH (define, compilation->request->defines) serves = serves && !is_of_this_compile(*define);
    Buffer text = {0};
    for (uint32_t i = 0; serves && i < dependencies_when_written(); i++) {
        const Dependency *file = &compilation->dependencies.list.items[i];
        if (file->kind != DEPENDENCY_READ || file->is_installed) continue;
        buffer_truncate(&text, 0);
        serves = file_read(file->path, SIZE_MAX, &text) == 0 && !is_of_this_compile(buffer_string(&text));
    }
    buffer_free(&text);
    return serves;
}

// Only the preamble is precompiled, so that what follows it can differ.
static bool run_with(Compilation *compilation, NvrtcJob *job, const char *option) {
    Arena *arena = compilation->arena;
    NvrtcJob original = *job;
    int size = (int)preamble_size(job->text), line = 1;
    for (int i = 0; i < size; i++) line += job->text[i] == '\n';
    job->text = arena_printf(arena, "%.*s#pragma nv_hdrstop\n#line %d\n%s", size, job->text, line, job->text + size);
    LIST_ADD(arena, job->options, option);
    LIST_ADD(arena, job->options, "--pch-messages=false");
    bool has_compiled = nvrtc_run(compilation, job);
    job->text = original.text;
    job->options = original.options;
    return has_compiled;
}

bool run_with_precompiled_header(Compilation *compilation, NvrtcJob *job) {
    const char *path = compilation->request->precompiled;
    Arena *arena = compilation->arena;
    if (!path[0] || nvrtc_version(compilation->nvrtc) < FIRST_VERSION_TO_PRECOMPILE) return nvrtc_run(compilation, job);
    // By its descriptor, NVRTC gets the very file that was checked.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool has_compiled;
    if (descriptor >= 0 && is_usable(compilation, descriptor)) {
        futimens(descriptor, NULL);
        has_compiled = run_with(compilation, job, arena_printf(arena, "--use-pch=/proc/self/fd/%d", descriptor));
    } else {
        const char *draft = arena_printf(arena, "%s" FILE_TEMPORARY_MARK "%d", path, getpid());
        has_compiled = run_with(compilation, job, arena_printf(arena, "--create-pch=%s", draft));
        bool is_kept = has_compiled && serves_other_compiles(compilation, job) && confirm_files(compilation) &&
                       add_tail(compilation, draft) && rename(draft, path) == 0;
        if (!is_kept) unlink(draft);
    }
    if (descriptor >= 0) close(descriptor);
    // A full disk must not fail the compile.
    bool blames_it = !has_compiled && (strstr(job->log, "precompiled header") || strstr(job->log, "PCH"));
    return blames_it ? nvrtc_run(compilation, job) : has_compiled;
}
