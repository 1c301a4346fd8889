#include "grammar/macros.h"

#include "base/arena.h"

#include <features.h>
#include <stdio.h>

// The architectures that <nv/target> can ask about.
static const int selectable_archs[] = {35, 37, 50, 52, 53, 60,  61,  62,  70,  72, 75,
                                       80, 86, 87, 89, 90, 100, 101, 103, 110, 120};
static const int selectable_specific_archs[] = {90, 100, 101};

enum { FIRST_VERSION_WITH_FAMILIES = 12090 };

typedef struct {
    MacroVisitor *visit;
    void *data;
} Definer;

__attribute__((format(printf, 3, 4))) static void define_as(Definer out, const char *value, const char *format, ...) {
    char name[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    out.visit(out.data, name, value);
}

static void define(Definer out, const char *name, int value) {
    char digits[16];
    snprintf(digits, sizeof digits, "%d", value);
    out.visit(out.data, name, digits);
}

static void define_version(int version, Definer out) {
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

static void define_arch(Target target, const char *arch, Definer out) {
    bool is_specific = ends_with(arch, "a"), is_family = is_specific || ends_with(arch, "f");
    define(out, "__CUDA_ARCH__", 10 * target.arch);
    define(out, "__CUDA_ARCH_LIST__", 10 * target.arch);
    define(out, "__CUDA_MINIMUM_ARCH__", 10 * target.arch);
    if (is_specific) define_as(out, "1", "__CUDA_ARCH_FEAT_SM%d_ALL", target.arch);
    if (target.cuda_version < FIRST_VERSION_WITH_FAMILIES) return;
    if (is_specific) define(out, "__CUDA_ARCH_SPECIFIC__", 10 * target.arch);
    if (is_family) define(out, "__CUDA_ARCH_FAMILY_SPECIFIC__", 10 * target.arch);
}

static const char *selector(bool holds) { return holds ? "NV_ANY_TARGET" : "NV_NO_TARGET"; }

static void define_selectors(Target target, const char *arch, Definer out) {
    define(out, "NV_TARGET_MINIMUM_SM_INTEGER", target.arch);
    for (size_t i = 0; i < COUNT_OF(selectable_archs); i++) {
        int number = selectable_archs[i];
        define_as(out, selector(target.arch >= number), "NV_PROVIDES_SM_%d", number);
        define_as(out, selector(target.arch == number), "NV_IS_EXACTLY_SM_%d", number);
    }
    for (size_t i = 0; i < COUNT_OF(selectable_specific_archs); i++) {
        int number = selectable_specific_archs[i];
        define_as(out, selector(target.arch == number && ends_with(arch, "a")), "NV_HAS_FEATURE_SM_%da", number);
    }
}

static void define_precision(Precision precision, Definer out) {
    define(out, "__USE_FAST_MATH__", precision.fast_math);
    define(out, "__CUDA_FTZ", precision.ftz);
    define(out, "__CUDA_PREC_DIV", precision.prec_div);
    define(out, "__CUDA_PREC_SQRT", precision.prec_sqrt);
}

void each_target_macro(Target target, const char *arch, Precision precision, MacroVisitor *visit, void *data) {
    Definer out = {visit, data};
    define_version(target.cuda_version, out);
    define_arch(target, arch, out);
    define_selectors(target, arch, out);
    define_precision(precision, out);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        define_as(out, feature_available(&features[i], target) ? "1" : "0", "__kjit_has_%s()", features[i].name);
    define(out, "__GLIBC_MINOR__", __GLIBC_MINOR__);
}

static void write_directive(void *out, const char *name, const char *value) {
    buffer_printf(out, "#define %s %s\n", name, value);
}

void macros_write(Target target, const char *arch, Precision precision, Buffer *out) {
    each_target_macro(target, arch, precision, write_directive, out);
    buffer_text(out, "#include <kjit/macros.h>\n");
}
