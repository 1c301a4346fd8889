// The host's questions about gates.
#include "grammar/features.h"

#include "base/error.h"
#include "base/nearest.h"
#include "runtime/compile/compile.h"

#include <string.h>

const char *kjit_feature_name(size_t index) { return index < FEATURE_COUNT ? features[index].name : NULL; }

static kjit_status target_of(Target *target, kjit_context *context, const kjit_compile_options *options) {
    kjit_compile_options chosen;
    const kjit_compiler_info *compiler = &(kjit_compiler_info){.nvrtc_version = CPU_CUDA_VERSION};
    TRY(OPTIONS_READ(&chosen, options, kjit_compile_options));
    TRY(check_target(&chosen));
    if (kjit_context_device(context)->kind != KJIT_DEVICE_CPU) TRY(kjit_context_compiler(&compiler, context));
    target->arch = arch_number(chosen.arch && chosen.arch[0] ? chosen.arch : context->arch);
    target->cuda_version = chosen.cuda_version && chosen.cuda_version < compiler->nvrtc_version
                               ? chosen.cuda_version
                               : compiler->nvrtc_version;
    return KJIT_OK;
}

static kjit_status feature_named(const Feature **found, const char *name) {
    Nearest nearest = {.typed = name};
    for (*found = features; *found < features + FEATURE_COUNT; ++*found) {
        if (strcmp((*found)->name, name) == 0) return KJIT_OK;
        nearest_consider(&nearest, (*found)->name);
    }
    return FAIL(KJIT_ERROR_NOT_FOUND, "there is no feature named '%s'%s", name, nearest_hint(&nearest));
}

kjit_status kjit_feature_available(bool *available, kjit_context *context, const char *feature,
                                   const kjit_compile_options *options) {
    REQUIRE(available);
    *available = false;
    REQUIRE(context);
    REQUIRE(feature);
    const Feature *found;
    Target target;
    TRY(feature_named(&found, feature));
    TRY(target_of(&target, context, options));
    *available = feature_available(found, target);
    return KJIT_OK;
}

kjit_status kjit_feature_require(kjit_context *context, const char *feature, const kjit_compile_options *options) {
    REQUIRE(context);
    REQUIRE(feature);
    const Feature *found;
    Target target;
    TRY(feature_named(&found, feature));
    TRY(target_of(&target, context, options));
    if (feature_available(found, target)) return KJIT_OK;
    Buffer reason = {0};
    feature_explain(found, target, &reason);
    error_set("%s %s", feature, buffer_string(&reason));
    buffer_free(&reason);
    return KJIT_ERROR_UNAVAILABLE;
}
