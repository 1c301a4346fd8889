#include "runtime/compile/toolchain.h"

#include "base/arena.h"
#include "base/build_id.h"
#include "base/error.h"
#include "base/file.h"
#include "base/stamp.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NVRTC_STEM "libnvrtc.so."

// Each is a pattern under the folders that a variable lists, or under the root.
static const struct {
    const char *variable, *pattern;
} nvrtc_places[] = {
    {"CUDA_HOME", "/lib64"},
    {"CUDA_PATH", "/lib64"},
    {"CONDA_PREFIX", "/lib"},
    {"CONDA_PREFIX", "/lib/python3*/site-packages/nvidia/cu*/lib"},
    {"VIRTUAL_ENV", "/lib/python3*/site-packages/nvidia/cu*/lib"},
    {"LD_LIBRARY_PATH", ""},
    {NULL, "/usr/local/cuda/lib64"},
    {NULL, "/opt/cuda/lib64"},
    {NULL, "/usr/local/cuda-*/lib64"},
    {NULL, "/usr/lib/*-linux-gnu"},
    {NULL, "/usr/lib64"},
    {NULL, "/usr/local/lib"},
    {"HOME", "/.local/lib/python3*/site-packages/nvidia/cu*/lib"},
    {"PYTHONPATH", "/nvidia/cu*/lib"},
    {NULL, "/usr/local/lib/python3*/*-packages/nvidia/cu*/lib"},
};

static bool try_path(char found[PATH_MAX], const char *folder, int folder_length, const char *name) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s/%s", folder_length, folder, name) < (int)sizeof path && file_exists(path) &&
        realpath(path, found))
        return true;
    found[0] = '\0';
    return false;
}

static int folder_length(const char *path) { return strrchr(path, '/') ? (int)(strrchr(path, '/') - path) : 0; }

static bool find_helper_beside(Toolchain *toolchain, const char *file) {
    char real[PATH_MAX];
    return file && realpath(file, real) &&
           (try_path(toolchain->helper, real, folder_length(real), "kjit-worker") ||
            try_path(toolchain->helper, real, folder_length(real), "../libexec/kjit/kjit-worker"));
}

// Takes the next folder off a list such as LD_LIBRARY_PATH.
static Bytes next_folder(const char **list) {
    *list += strspn(*list, ":");
    Bytes folder = {*list, strcspn(*list, ":")};
    *list += folder.size;
    return folder;
}

// A program that is linked statically has only the installed command to go by.
static void find_helper(Toolchain *toolchain) {
    Dl_info library = {0};
    dladdr(build_stamp, &library);
    if (find_helper_beside(toolchain, library.dli_fname) || find_helper_beside(toolchain, "/proc/self/exe") ||
        try_path(toolchain->helper, build_folder, (int)strlen(build_folder), "kjit-worker"))
        return;
    const char *list = getenv("PATH");
    char command[PATH_MAX];
    for (Bytes folder; list && (folder = next_folder(&list)).size;)
        if (folder.data[0] == '/' && try_path(command, folder.data, (int)folder.size, "kjit") &&
            find_helper_beside(toolchain, command))
            return;
}

static void find_libclang(Toolchain *toolchain) {
    const char *list = getenv("LD_LIBRARY_PATH");
    for (Bytes folder; list && (folder = next_folder(&list)).size;)
        if (try_path(toolchain->libclang, folder.data, (int)folder.size, libclang_soname)) return;
    if (!try_path(toolchain->libclang, libclang_folder, (int)strlen(libclang_folder), libclang_soname))
        try_path(toolchain->libclang, toolchain->helper, folder_length(toolchain->helper), libclang_soname);
}

// The newest major version of NVRTC that can serve the device. A driver loads no code from a later one than its own,
// NVRTC 12 dropped the GPUs before sm_50, and 13 those before sm_75. tools/deps.sh fetches by the same rule.
static int newest_nvrtc_for(const kjit_device_info *device) {
    if (device->kind != KJIT_DEVICE_GPU) return INT_MAX;
    int by_arch = device->arch < 50 ? 11 : device->arch < 75 ? 12 : INT_MAX;
    int by_driver = device->driver_version / 1000;
    return by_arch < by_driver ? by_arch : by_driver;
}

// Returns whether it found an NVRTC whose major version is at most `newest`. Another is kept for want of better.
static bool search_nvrtc(Toolchain *toolchain, Bytes root, const char *pattern, int newest) {
    char wildcard[2 * PATH_MAX], *end = wildcard;
    for (size_t i = 0; i < root.size && i < PATH_MAX - 128; *end++ = root.data[i++])
        if (strchr("*?[\\", root.data[i])) *end++ = '\\';
    snprintf(end, (size_t)(wildcard + sizeof wildcard - end), "%s/" NVRTC_STEM "[0-9]*", pattern);
    buffer_printf(&toolchain->nvrtc_search, "\n  %.*s%s", (int)root.size, root.data, pattern);
    glob_t matches = {0};
    bool is_usable = false;
    glob(wildcard, 0, NULL, &matches);
    for (size_t i = matches.gl_pathc; i-- && !is_usable;) {
        const char *path = matches.gl_pathv[i];
        int length = folder_length(path);
        bool fits = strtol(path + length + 1 + strlen(NVRTC_STEM), NULL, 10) <= newest;
        if (fits || !toolchain->nvrtc[0])
            is_usable = try_path(toolchain->nvrtc, path, length, path + length + 1) && fits;
    }
    globfree(&matches);
    return is_usable;
}

static void find_nvrtc(Toolchain *toolchain, const char *chosen, int newest) {
    if (chosen) {
        if (file_exists(chosen) && realpath(chosen, toolchain->nvrtc)) return;
        if (!search_nvrtc(toolchain, bytes_of(chosen), "", newest))
            search_nvrtc(toolchain, bytes_of(chosen), "/lib*", newest);
        return;
    }
    // The Python package has its helper under this name, and pip puts NVIDIA's packages beside it.
    const char *in_package = "/kjit/libexec/kjit/kjit-worker";
    Bytes packages = {toolchain->helper, strlen(toolchain->helper) - strlen(in_package)};
    if (ends_with(toolchain->helper, in_package) && search_nvrtc(toolchain, packages, "/nvidia/cu*/lib", newest))
        return;
    for (size_t i = 0; i < COUNT_OF(nvrtc_places); i++) {
        const char *pattern = nvrtc_places[i].pattern,
                   *list = nvrtc_places[i].variable ? getenv(nvrtc_places[i].variable) : NULL;
        if (!nvrtc_places[i].variable && search_nvrtc(toolchain, bytes_of(""), pattern, newest)) return;
        for (Bytes root; list && (root = next_folder(&list)).size;)
            if (search_nvrtc(toolchain, root, pattern, newest)) return;
    }
    // Where `make` puts the one that it fetches.
    search_nvrtc(toolchain, bytes_of(build_folder), "/deps/nvidia/cu*/lib", newest);
}

static Hash identify(const Toolchain *toolchain) {
    Hash parts[] = {hash_bytes(bytes_of(build_stamp)), build_id_of(toolchain->helper), build_id_of(toolchain->nvrtc)};
    return hash_bytes((Bytes){(const char *)parts, sizeof parts});
}

void toolchain_find(Toolchain *toolchain, const char *nvrtc, const kjit_device_info *device) {
    find_helper(toolchain);
    find_libclang(toolchain);
    find_nvrtc(toolchain, nvrtc, newest_nvrtc_for(device));
    toolchain->identity = identify(toolchain);
    toolchain->libclang_identity = build_id_of(toolchain->libclang);
}

kjit_status toolchain_require(const Toolchain *toolchain, bool needs_nvrtc) {
    if (!toolchain->helper[0])
        return FAIL(KJIT_ERROR_UNAVAILABLE, "cannot find kjit-worker; it belongs beside the kjit library or the "
                                            "program, or in ../libexec/kjit from there or from the kjit on the PATH");
    if (toolchain->nvrtc[0] || !needs_nvrtc) return KJIT_OK;
    return FAIL(KJIT_ERROR_UNAVAILABLE,
                "cannot find NVRTC (libnvrtc.so). Install the CUDA toolkit or run `pip install nvidia-cuda-nvrtc`, or "
                "set KJIT_NVRTC to the library or its folder. kjit looked in:%s",
                buffer_string(&toolchain->nvrtc_search));
}

bool toolchain_is_current(const Toolchain *toolchain) {
    return hash_equal(identify(toolchain), toolchain->identity) &&
           hash_equal(build_id_of(toolchain->libclang), toolchain->libclang_identity);
}

void toolchain_free(Toolchain *toolchain) { buffer_free(&toolchain->nvrtc_search); }
