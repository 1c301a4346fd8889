// The DPX intrinsics against NVIDIA's host code, whose list of them is read from the toolkit.
#include "tests/narrow_functions.h"
#include "tests/toolkit.h"
#include "tests/trial.h"

enum { ROWS = 3 };

// Mostly an edge, so that ties and sums that wrap are common.
static uint64_t half_word_sample(void) {
    static const uint16_t edges[] = {0, 1, 0x7fff, 0x8000, 0xffff};
    return sample_below(4) ? edges[sample_below(COUNT_OF(edges))] : (uint16_t)sample_word();
}

static const char *body_of(const Declaration *declared) {
    const char *arguments = "";
    for (uint32_t i = 0; i < declared->parameters.count; i++) {
        const char *type = value_type(declared->parameters.items[i].type);
        const char *argument = strchr(type, '*') ? TEXT("flags + %u", i) : TEXT("from_row<%s>(in, %u)", type, i);
        arguments = TEXT("%s%s%s", arguments, i ? ", " : "", argument);
    }
    return TEXT("bool flags[4] = {}; Word result = to_word(%s(%s)); "
                "return result | (Word)flags[2] << 32 | (Word)flags[3] << 36;",
                declared->name, arguments);
}

static void compare_on(const char *device) {
    static const char mark[] = "\n__DEVICE_HOST_FUNCTIONS_STATIC_DECL__ ";
    if (!machine_has_nvcc()) return;
    uint64_t *in = ARENA_ARRAY(&test_arena, uint64_t, (size_t)ROWS *INPUTS);
    for (int i = 0; i < ROWS * INPUTS; i++) in[i] = half_word_sample() << 16 | half_word_sample();
    Trial trial = {.includes = "", .in = in, .rows = ROWS};
    for (const char *at = toolkit_header("crt/device_functions.h"); (at = strstr(at, mark));) {
        at += strlen(mark);
        Declaration declared = declaration_of(TEXT("%.*s", (int)strcspn(at, ";"), at));
        if (starts_with(declared.name, "__vi")) trial_add(&trial, declared.name, body_of(&declared));
    }
    ck_assert_uint_ge(trial.functions.count, 36);
    trial_ask_nvcc_for_host(&trial);
    trial_compare(&trial, trial_source(&trial), device);
}

TEST_WITH(dpx_on_the_cpu_device_is_nvidias, NEEDS_TOOLKIT, NULL) { compare_on("cpu"); }

GPU_TEST(dpx_on_the_gpu_is_nvidias) { compare_on("gpu"); }

TEST(the_first_nvrtc_with_dpx_compiles_it) {
    const char *source = read_text("tests/language/dpx.cu");
    HAS(kjit_accepts(older_nvrtc("12.0"), source, "--arch sm_70 --emit cubin"), "ELF");
    HAS(kjit_accepts(older_nvrtc("12.0"), source, "--arch sm_90"), "max.s16x2");
}
