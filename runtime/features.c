// The host's questions about gates.
#include "grammar/features.h"

#include "base/error.h"
#include "base/nearest.h"
#include "runtime/compile.h"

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

kjit_status kjit_feature_available(bool *available, kjit_context *context, const char *feature,
                                   const kjit_compile_options *options) {
    REQUIRE(available);
    *available = false;
    REQUIRE(context);
    REQUIRE(feature);
    Nearest nearest = {.typed = feature};
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        nearest_consider(&nearest, features[i].name);
        if (strcmp(features[i].name, feature) != 0) continue;
        Target target;
        TRY(target_of(&target, context, options));
        *available = feature_available(&features[i], target);
        return KJIT_OK;
    }
    return FAIL(KJIT_ERROR_NOT_FOUND, "there is no feature named '%s'%s", feature, nearest_hint(&nearest));
}
