// The gates: what each feature needs of the CUDA version and the architecture.
#ifndef GRAMMAR_FEATURES_H
#define GRAMMAR_FEATURES_H

#include "base/buffer.h"

typedef enum {
#define FEATURE(name, ...) FEATURE_##name,
#include "grammar/features.def"
#undef FEATURE
    FEATURE_COUNT
} FeatureId;

typedef struct {
    const char *name;
    int first_version, last_version, least_arch, last_arch;
    const char *summary;
} Feature;

typedef struct {
    int cuda_version; // 11060 for CUDA 11.6
    int arch;         // 90 for sm_90 and sm_90a
} Target;

extern const Feature features[FEATURE_COUNT];

bool feature_available(const Feature *feature, Target target);
// Says what an unavailable feature needs and what was found, as the predicate of a sentence.
void feature_explain(const Feature *feature, Target target, Buffer *text);
// Returns the number in "sm_90" or "sm_90a", or 0 if the name has another form.
int arch_number(const char *name);

// The two arguments of "%d.%d".
#define VERSION_PARTS(version) (version) / 1000, (version) % 1000 / 10

#endif
