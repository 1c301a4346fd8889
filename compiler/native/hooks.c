// NVRTC does not say which files it reads, and makes precompiled headers that hold only at one address. So a few of its
// calls into the C library are sent here, by way of its own table of imports. No other library is touched.
#include "compiler/native/native.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// NVRTC's heap for precompiled headers. The address is far from what the kernel, the loader and the sanitizers choose.
enum { HEAP_BYTES = 256 << 20 };
#define HEAP_ADDRESS ((void *)0x200000000000)

static struct {
    bool is_hooked, sees_files;
    Compilation *compilation;
    StringList toolkit;
    uint32_t when_written;
} watch;

static bool is_in_toolkit(const char *path) {
    LIST_EACH (folder, watch.toolkit)
        if (starts_with(path, *folder) && path[strlen(*folder)] == '/') return true;
    return false;
}

static void note_read(Compilation *compilation, const char *path) {
    DependencySet *set = &compilation->dependencies;
    const uint32_t *known = map_get(&set->indices, bytes_of(path));
    if (known && set->list.items[*known].kind == DEPENDENCY_READ) return;
    depend_on_content(compilation, path);
    Dependency *seen = &set->list.items[*(const uint32_t *)map_get(&set->indices, bytes_of(path))];
    seen->is_installed = is_in_toolkit(path);
}

// NVRTC opens only what it has seen to be a regular file, and tells files apart by their inodes.
static int supplying_stat(const char *path, struct stat *status) {
    const char *text = supplied_header(path);
    if (!text) return stat(path, status);
    *status = (struct stat){
        .st_mode = S_IFREG | S_IRUSR, .st_ino = hash_bytes(bytes_of(path)).low, .st_size = (off_t)strlen(text)};
    return 0;
}

// What a library that was built against a glibc before 2.33 calls.
static int supplying_xstat(int version, const char *path, struct stat *status) {
    (void)version;
    return supplying_stat(path, status);
}

// nvcc takes a byte order mark, which editors on Windows write, but NVRTC does not.
static FILE *open_header(const char *path, const char *mode) {
    char start[4] = "";
    FILE *file = fopen(path, mode);
    bool has_start = file && pread(fileno(file), start, sizeof start - 1, 0) > 0;
    long skipped = has_start ? without_byte_order_mark(start) - start : 0;
    if (skipped) fseek(file, skipped, SEEK_SET);
    return file;
}

static FILE *watched_fopen(const char *path, const char *mode) {
    Compilation *compilation = watch.compilation;
    const char *supplied = supplied_header(path);
    if (supplied) return fmemopen((void *)supplied, strlen(supplied), "r");
    if (starts_with(path, SUPPLIED_FOLDER "/")) return errno = ENOENT, NULL;
    bool is_header = !starts_with(path, "/proc/") && !starts_with(path, "/sys/");
    if (compilation && mode[0] == 'r' && is_header) note_read(compilation, path);
    if (compilation && mode[0] == 'w' && compilation->request->precompiled[0] &&
        starts_with(path, compilation->request->precompiled))
        watch.when_written = compilation->dependencies.list.count;
    return compilation && mode[0] == 'r' && is_header ? open_header(path, mode) : fopen(path, mode);
}

// It is only a hint. If the address is taken, NVRTC finds that a precompiled header does not fit, and does without.
static void *placed_mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    return mmap(!address && size == HEAP_BYTES ? HEAP_ADDRESS : address, size, protection, flags, descriptor, offset);
}

static bool replace(void **slot, void *function) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect((void *)((uintptr_t)slot & -page), page, PROT_READ | PROT_WRITE) != 0) return false;
    *slot = function;
    return true;
}

static uintptr_t dynamic_entry(const struct link_map *library, ElfW(Sxword) tag) {
    const ElfW(Dyn) *entry = library->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
    return entry->d_tag == tag ? entry->d_un.d_ptr : 0;
}

static void hook_imports(const struct link_map *library, ElfW(Sxword) table, ElfW(Sxword) table_bytes) {
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)dynamic_entry(library, DT_SYMTAB);
    const ElfW(Rela) *imports = (const ElfW(Rela) *)dynamic_entry(library, table);
    const char *names = (const char *)dynamic_entry(library, DT_STRTAB);
    size_t count = symbols && imports && names ? dynamic_entry(library, table_bytes) / sizeof *imports : 0;
    for (size_t i = 0; i < count; i++) {
        if (!ELF64_R_SYM(imports[i].r_info)) continue;
        const char *name = names + symbols[ELF64_R_SYM(imports[i].r_info)].st_name;
        void **slot = (void **)(library->l_addr + imports[i].r_offset);
        if (strcmp(name, "fopen") == 0 || strcmp(name, "fopen64") == 0)
            watch.sees_files |= replace(slot, (void *)watched_fopen);
        if (mentions_name("stat stat64", name)) replace(slot, (void *)supplying_stat);
        if (mentions_name("__xstat __xstat64", name)) replace(slot, (void *)supplying_xstat);
        if (strcmp(name, "mmap") == 0) replace(slot, (void *)placed_mmap);
    }
}

void watch_files(Compilation *compilation, StringList toolkit) {
    struct link_map *library;
    if (!watch.is_hooked && dlinfo(nvrtc_library(compilation->nvrtc), RTLD_DI_LINKMAP, (void *)&library) == 0) {
        hook_imports(library, DT_JMPREL, DT_PLTRELSZ);
        hook_imports(library, DT_RELA, DT_RELASZ);
    }
    watch.is_hooked = true;
    watch.compilation = compilation;
    watch.toolkit = toolkit;
    watch.when_written = 0;
    compilation->is_uncacheable |= !watch.sees_files;
}

void stop_watching_files(void) { watch.compilation = NULL; }

uint32_t dependencies_when_written(void) { return watch.when_written; }

bool confirm_files(Compilation *compilation) {
    for (uint32_t i = 0; i < compilation->dependencies.list.count; i++) {
        Dependency seen = compilation->dependencies.list.items[i];
        if (seen.kind == DEPENDENCY_READ && !seen.is_installed) depend_on_content(compilation, seen.path);
    }
    return !compilation->dependencies.has_changed;
}
