// Where a native source's includes are found: the caller's headers and folders, and then NVIDIA's. kjit supplies a few
// that NVRTC lacks or cannot compile, unless the user has their own.
#include "base/embedded.h"
#include "compiler/native/native.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

extern const EmbeddedFile native_headers[];

// NVRTC declares by itself what a kernel can use of these.
static const char *const empty_headers[] = {"assert.h", "stdbool.h", "stddef.h", "stdio.h", "stdlib.h",
                                            "string.h", "cassert",   "cstdio",   "cstdlib", "cstring"};

static const struct {
    const char *start, *package;
} packages[] = {
    {"cub/", "cuda-cccl"},        {"thrust/", "cuda-cccl"},
    {"cuda/", "cuda-cccl"},       {"nv/", "cuda-cccl"},
    {"curand", "libcurand-dev"},  {"crt/", "cuda-crt"},
    {"cuda", "cuda-cudart-dev"},  {"cooperative_groups", "cuda-cudart-dev"},
    {"mma.h", "cuda-cudart-dev"},
};

const char *package_of(const char *header) {
    for (size_t i = 0; i < COUNT_OF(packages); i++)
        if (starts_with(header, packages[i].start)) return packages[i].package;
    return NULL;
}

static const char *real_path(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_string(arena, real) : path;
}

static bool lists(StringList list, const char *text) {
    LIST_EACH (item, list)
        if (strcmp(*item, text) == 0) return true;
    return false;
}

// As the toolkit, conda, Debian and pip lay them out. CCCL comes first, since most includes are of it, and each place
// where one is looked for in vain is looked at again on every hit.
static StringList toolkit_folders(Compilation *compilation) {
    static const char *const beside_nvrtc[] = {"../include/cccl",
                                               "../targets/x86_64-linux/include/cccl",
                                               "../targets/sbsa-linux/include/cccl",
                                               "../../cuda_cccl/include",
                                               "../include",
                                               "../targets/x86_64-linux/include",
                                               "../targets/sbsa-linux/include",
                                               "../../include",
                                               "../../cuda_runtime/include",
                                               "../../curand/include",
                                               "../../cuda_nvcc/include"};
    // One header of each package.
    static const char *const marks[] = {"nv/target", "cuda_fp16.h", "curand_kernel.h", "crt/host_defines.h"};
    Arena *arena = compilation->arena;
    StringList folders = {0};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        for (size_t j = 0; j < COUNT_OF(beside_nvrtc); j++) {
            const char *folder = arena_printf(arena, "%s/%s", nvrtc_folder(compilation->nvrtc), beside_nvrtc[j]);
            if (!depend_on_presence(compilation, arena_printf(arena, "%s/%s", folder, marks[i]))) continue;
            if (!lists(folders, real_path(arena, folder))) LIST_ADD(arena, folders, real_path(arena, folder));
            break;
        }
    }
    return folders;
}

static void add_header(Arena *arena, NvrtcJob *job, const char *name, const char *text) {
    LIST_ADD(arena, job->header_names, name);
    LIST_ADD(arena, job->header_texts, without_byte_order_mark(text));
}

const char *supplied_header(const char *path) {
    if (!starts_with(path, SUPPLIED_FOLDER "/")) return NULL;
    const char *name = path + strlen(SUPPLIED_FOLDER "/");
    for (const EmbeddedFile *file = native_headers; file->name; file++)
        if (strcmp(file->name, name) == 0) return file->text;
    for (size_t i = 0; i < COUNT_OF(empty_headers); i++)
        if (strcmp(empty_headers[i], name) == 0) return "\n";
    return NULL;
}

StringList native_add_headers(Compilation *compilation, NvrtcJob *job) {
    const Request *request = compilation->request;
    Arena *arena = compilation->arena;
    StringList toolkit = toolkit_folders(compilation);
    LIST_EACH (folder, request->include_dirs)
        if (!lists(toolkit, real_path(arena, *folder)))
            LIST_ADD(arena, job->options, arena_printf(arena, "-I%s", *folder));
    LIST_ADD(arena, job->options, "-I" SUPPLIED_FOLDER);
    LIST_EACH (folder, toolkit) LIST_ADD(arena, job->options, arena_printf(arena, "-I%s", *folder));
    LIST_EACH (path, request->pre_includes)
        LIST_ADD(arena, job->options, arena_printf(arena, "--pre-include=%s", *path));
    LIST_EACH (header, request->headers)
        if (!lists(job->header_names, header->name)) add_header(arena, job, header->name, header->text.data);
    return toolkit;
}
