#include "grammar/features.h"

#include <stdlib.h>

const Feature features[FEATURE_COUNT] = {
#define FEATURE(name, ...) {#name, __VA_ARGS__},
#include "grammar/features.def"
#undef FEATURE
};

static bool past(int value, int last) { return last && value > last; }

bool feature_available(const Feature *feature, Target target) {
    return target.cuda_version >= feature->first_version && !past(target.cuda_version, feature->last_version) &&
           target.arch >= feature->least_arch && !past(target.arch, feature->last_arch);
}

void feature_explain(const Feature *feature, Target target, Buffer *text) {
    bool old_version = target.cuda_version < feature->first_version, old_arch = target.arch < feature->least_arch;
    if (past(target.cuda_version, feature->last_version))
        buffer_printf(text, "was removed after CUDA %d.%d", VERSION_PARTS(feature->last_version));
    else if (past(target.arch, feature->last_arch))
        buffer_printf(text, "was removed after sm_%d", feature->last_arch);
    else if (old_version)
        buffer_printf(text, "needs CUDA %d.%d or newer", VERSION_PARTS(feature->first_version));
    if (old_arch) buffer_printf(text, "%s sm_%d or newer", old_version ? " and" : "needs", feature->least_arch);
    buffer_printf(text, ", but the target is CUDA %d.%d on sm_%d", VERSION_PARTS(target.cuda_version), target.arch);
}

int arch_number(const char *name) {
    if (!starts_with(name, "sm_") || name[3] < '1' || name[3] > '9') return 0;
    char *end;
    long number = strtol(name + 3, &end, 10);
    if (*end == 'a' || *end == 'f') end++;
    return *end || number < 10 || number > 9999 ? 0 : (int)number;
}
