#include "runtime/device/cuda/driver.h"

#include "base/error.h"
#include "grammar/features.h"
#include "runtime/device/device.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

enum { OLDEST_DRIVER = 11030 };

Driver cu;
static char load_problem[512];
static bool is_not_installed;

bool cuda_is_forked;

kjit_status cuda_refuse_fork(void) {
    return FAIL(KJIT_ERROR_UNAVAILABLE,
                "CUDA cannot be used in the child of a fork, since the parent had started it; fork before "
                "opening a GPU, or start the child with exec");
}

static int refuse(void) { return CUDA_FORKED; }

// In the child, the driver's threads are gone and its locks may be held.
static void disable_driver(void) {
    cuda_is_forked = true;
#define DISABLE(name, suffix, parameters) cu.name = (int(*) parameters)(void (*)(void))refuse;
    DRIVER_FUNCTIONS(DISABLE)
    NEWER_DRIVER_FUNCTIONS(DISABLE)
}

static void load(void) {
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!library) {
        const char *cause = dlerror();
        is_not_installed = starts_with(cause, "libcuda.so.1: cannot open");
        if (is_not_installed)
            snprintf(load_problem, sizeof load_problem,
                     "there is no NVIDIA driver (libcuda.so.1); install one, or use the device \"cpu\" or \"auto\"");
        else
            snprintf(load_problem, sizeof load_problem, "the NVIDIA driver cannot be loaded (%s); reinstall it", cause);
        return;
    }
    const char *missing = NULL;
#define RESOLVE(name, suffix, parameters) \
    if (!(*(void **)&cu.name = dlsym(library, "cu" #name suffix))) missing = "cu" #name suffix;
    DRIVER_FUNCTIONS(RESOLVE)
#define RESOLVE_IF_PRESENT(name, symbol, parameters) *(void **)&cu.name = dlsym(library, "cu" symbol);
    NEWER_DRIVER_FUNCTIONS(RESOLVE_IF_PRESENT)
    pthread_atfork(NULL, NULL, disable_driver);
    if (missing)
        snprintf(load_problem, sizeof load_problem, "the NVIDIA driver has no %s; update it", missing);
    else if (cu.DriverGetVersion(&cu.version) == CUDA_OK && cu.version < OLDEST_DRIVER)
        snprintf(load_problem, sizeof load_problem,
                 "the NVIDIA driver is for CUDA %d.%d, and kjit needs %d.%d or newer; update it",
                 VERSION_PARTS(cu.version), VERSION_PARTS(OLDEST_DRIVER));
}

static pthread_once_t once = PTHREAD_ONCE_INIT;

bool cuda_is_absent(void) {
    pthread_once(&once, load);
    return is_not_installed || (!load_problem[0] && cu.Init(0) == CUDA_NO_DEVICE);
}

kjit_status driver_open(void) {
    pthread_once(&once, load);
    if (load_problem[0]) return FAIL(KJIT_ERROR_UNAVAILABLE, "%s", load_problem);
    int result = cu.Init(0);
    if (result == CUDA_OK) return KJIT_OK;
    if (result == CUDA_STUB_LIBRARY)
        return FAIL(KJIT_ERROR_UNAVAILABLE,
                    "libcuda.so.1 is the toolkit's stub, not a driver; take the stubs folder off the library path");
    if (result == CUDA_NO_DEVICE)
        return FAIL(KJIT_ERROR_UNAVAILABLE, "the NVIDIA driver sees no GPU; check CUDA_VISIBLE_DEVICES and nvidia-smi");
    driver_failure(result, "starting the NVIDIA driver");
    return KJIT_ERROR_UNAVAILABLE;
}

// The results after which a context can do nothing more.
static bool is_fault(int result) {
    switch (result) {
    case 214:         // an uncorrectable error of the memory
    case 220:         // or of NVLink
    case 226:         // an exception that the GPU contained
    case 700:         // a bad address
    case 702:         // a timeout
    case 710:         // an assertion
    case 714 ... 719: // a bad stack, instruction, alignment, address space or program counter, or a trap
    case 721:         // tensor memory that a kernel left allocated
    case 810:         // the MPS server ended this client
    case 911:         // an external device failed
        return true;
    default: return false;
    }
}

static const char *refusal_of(int result) {
    switch (result) {
    case REFUSED_DEFAULT_STREAM:
        return "the default stream cannot be used while a stream that synchronises with it is being captured; use "
               "another stream, or end the capture first";
    case REFUSED_CAPTURED_STREAM: return "the stream is being captured; do this before the capture or after it";
    case REFUSED_CAPTURED_EVENT:
        return "the event was recorded in a capture, so only that capture's streams can wait for it; record it again";
    case REFUSED_OUTSIDE_EVENT:
        return "a stream that is being captured can wait only for work of the same capture; wait before it begins";
    default: return NULL;
    }
}

kjit_status driver_failure(int result, const char *doing) {
    const char *name = NULL, *text = NULL;
    if (result == CUDA_FORKED) return cuda_refuse_fork();
    if (refusal_of(result)) return FAIL(KJIT_ERROR_ARGUMENT, "%s was refused: %s", doing, refusal_of(result));
    if (result == CUDA_CONTEXT_DESTROYED || result == CUDA_SHUT_DOWN)
        return FAIL(KJIT_ERROR_UNAVAILABLE,
                    "%s failed: the CUDA context has been reset or destroyed, with all that was in it; free its "
                    "handles, and open a new context",
                    doing);
    if (cu.GetErrorName(result, &name) != CUDA_OK || cu.GetErrorString(result, &text) != CUDA_OK)
        name = text = "an unknown error";
    if (is_fault(result))
        return FAIL(KJIT_ERROR_FAULT,
                    "a kernel failed, as found while %s: %s (%s). This process can do no more work on the GPU", doing,
                    text, name);
    kjit_status status = result == CUDA_OUT_OF_MEMORY ? KJIT_ERROR_MEMORY
                         : result == CUDA_LAUNCH_OUT_OF_RESOURCES || result == CUDA_COOPERATIVE_TOO_LARGE
                             ? KJIT_ERROR_LAUNCH
                             : KJIT_ERROR_DRIVER;
    return FAIL(status, "%s failed: %s (%s, %d)", doing, text, name, result);
}
