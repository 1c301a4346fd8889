#include "grammar/macros.h"

#include "base/arena.h"

#include <features.h>

// The architectures that <nv/target> can ask about.
static const int selectable_archs[] = {35, 37, 50, 52, 53, 60,  61,  62,  70,  72, 75,
                                       80, 86, 87, 89, 90, 100, 101, 103, 110, 120};
static const int selectable_specific_archs[] = {90, 100, 101};

enum { FIRST_VERSION_WITH_FAMILIES = 12090 };

static void define(Buffer *out, const char *name, int value) { buffer_printf(out, "#define %s %d\n", name, value); }

static void write_version(int version, Buffer *out) {
    int major = version / 1000, minor = version % 1000 / 10;
    define(out, "KJIT_CUDA_VERSION", version);
    define(out, "CUDA_VERSION", version);
    define(out, "CUDART_VERSION", version);
    define(out, "__CUDART_API_VERSION", version);
    define(out, "__CUDACC_VER_MAJOR__", major);
    define(out, "__CUDACC_VER_MINOR__", minor);
    define(out, "__CUDA_API_VER_MAJOR__", major);
    define(out, "__CUDA_API_VER_MINOR__", minor);
}

static void write_arch(Target target, const char *arch, Buffer *out) {
    bool is_specific = ends_with(arch, "a"), is_family = is_specific || ends_with(arch, "f");
    define(out, "__CUDA_ARCH__", 10 * target.arch);
    define(out, "__CUDA_ARCH_LIST__", 10 * target.arch);
    define(out, "__CUDA_MINIMUM_ARCH__", 10 * target.arch);
    if (is_specific) buffer_printf(out, "#define __CUDA_ARCH_FEAT_SM%d_ALL 1\n", target.arch);
    if (target.cuda_version < FIRST_VERSION_WITH_FAMILIES) return;
    if (is_specific) define(out, "__CUDA_ARCH_SPECIFIC__", 10 * target.arch);
    if (is_family) define(out, "__CUDA_ARCH_FAMILY_SPECIFIC__", 10 * target.arch);
}

static const char *selector(bool holds) { return holds ? "NV_ANY_TARGET" : "NV_NO_TARGET"; }

static void write_selectors(Target target, const char *arch, Buffer *out) {
    define(out, "NV_TARGET_MINIMUM_SM_INTEGER", target.arch);
    for (size_t i = 0; i < COUNT_OF(selectable_archs); i++) {
        int number = selectable_archs[i];
        buffer_printf(out, "#define NV_PROVIDES_SM_%d %s\n", number, selector(target.arch >= number));
        buffer_printf(out, "#define NV_IS_EXACTLY_SM_%d %s\n", number, selector(target.arch == number));
    }
    for (size_t i = 0; i < COUNT_OF(selectable_specific_archs); i++) {
        int number = selectable_specific_archs[i];
        buffer_printf(out, "#define NV_HAS_FEATURE_SM_%da %s\n", number,
                      selector(target.arch == number && ends_with(arch, "a")));
    }
}

static void write_precision(Precision precision, Buffer *out) {
    define(out, "__USE_FAST_MATH__", precision.fast_math);
    define(out, "__CUDA_FTZ", precision.ftz);
    define(out, "__CUDA_PREC_DIV", precision.prec_div);
    define(out, "__CUDA_PREC_SQRT", precision.prec_sqrt);
}

void macros_write(Target target, const char *arch, Precision precision, Buffer *out) {
    write_version(target.cuda_version, out);
    write_arch(target, arch, out);
    write_selectors(target, arch, out);
    write_precision(precision, out);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        buffer_printf(out, "#define __kjit_has_%s() %d\n", features[i].name, feature_available(&features[i], target));
    define(out, "__GLIBC_MINOR__", __GLIBC_MINOR__);
    buffer_text(out, "#include <kjit/macros.h>\n");
}
