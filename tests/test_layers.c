// The check of the includes, which `make lint` runs on the product.
#include "tests/harness.h"

static Outcome check_include(const char *file, const char *included) {
    SUCCEEDS(shell("cd %s && mkdir -p $(dirname %s) && echo '#include \"%s\"' >%s", scratch_dir, file, included, file));
    return shell("tools=$PWD/tools && cd %s && $tools/layers.sh %s", scratch_dir, file);
}

TEST(an_include_may_point_down_or_stay_in_its_layer) {
    SUCCEEDS(check_include("runtime/launch/a.c", "runtime/memory/array.h"));
    SUCCEEDS(check_include("runtime/launch/a.c", "runtime/launch/module.h"));
    SUCCEEDS(check_include("base/a.c", "kjit.h"));
}

TEST(any_other_include_fails_the_check) {
    static const char *const cases[][3] = {
        {"runtime/memory/a.c", "runtime/launch/module.h",
         "a.c:1: runtime/launch/module.h is not below runtime/memory/"},
        {"compiler/emit/a.c", "compiler/passes/passes.h", "is not below"},
        {"runtime/launch/a.c", "compiler/emit/emit.h", "belongs to the helper"},
        {"cli/a.c", "runtime/context.h", "belongs to the library"},
        {"runtime/loose.c", "kjit.h", "is in no layer"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcome = check_include(cases[i][0], cases[i][1]);
        ck_assert_int_eq(outcome.status, 1);
        HAS(outcome.out, cases[i][2]);
    }
}
