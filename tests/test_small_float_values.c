// Each function and member of NVIDIA's fp8, fp6 and fp4 headers gives the same bits in kjit as in NVIDIA's host code.
// One of 8 or 16 bits gets every input, and one of floats or doubles gets every boundary with its neighbours.
#include "tests/narrow_functions.h"
#include "tests/small_functions.h"
#include "tests/toolkit.h"
#include "tests/trial.h"

#include <math.h>

// 8-bit floats have the most functions.
static const int width_of_round[] = {8, 8, 8, 6, 6, 4};
enum { ROUNDS = COUNT_OF(width_of_round), LANES = 4 };

// An argument of several numbers takes several rows.
enum { ROW_EVERY, ROW_OTHER_EVERY, ROW_INTEGER, ROW_FLOAT, ROW_DOUBLE = ROW_FLOAT + 2, ROW_COUNT = ROW_DOUBLE + LANES };

// Each lane goes through all the inputs, in an order of its own.
static uint32_t input_of_lane(uint32_t input, unsigned lane) {
    static const uint32_t strides[LANES] = {1, 40503, 25173, 52429};
    return (input * strides[lane] + 12345 * lane) % INPUTS;
}

// Every value and tie of these formats is a float with at most four bits of fraction. These have five.
static uint32_t boundary(uint32_t input) { return input / 4 << 18; }

static uint64_t float_sample(uint32_t input) {
    return (uint32_t)(boundary(input) + (input % 4 < 3 ? input % 4 - 1 : sample_below(1 << 18)));
}

// A quarter of them go through every exponent that a double has.
static uint64_t double_sample(uint32_t input) {
    if (input % 4 == 3) return (uint64_t)(input / 4) << 50 | sample_word() >> 14;
    uint32_t narrow = boundary(input);
    float value;
    memcpy(&value, &narrow, sizeof value);
    double wide = value;
    uint64_t bits;
    memcpy(&bits, &wide, sizeof bits);
    return bits + input % 4 - 1;
}

// Five leading bits at each place, with their neighbours, and then any bits.
static uint64_t integer_sample(uint32_t input) {
    uint32_t leading = input / 2 % 32, place = input / 64 % 64, kind = input / 4096;
    uint64_t value = kind < 3 ? ((uint64_t)leading << place) + kind - 1 : sample_word() >> place;
    return input % 2 ? -value : value;
}

static const uint64_t *make_inputs(void) {
    uint64_t(*rows)[INPUTS] = arena_alloc(&test_arena, ROW_COUNT * sizeof *rows);
    for (uint32_t i = 0; i < INPUTS; i++) {
        rows[ROW_INTEGER][i] = integer_sample(i);
        for (unsigned lane = 0; lane < LANES; lane++) {
            uint32_t input = input_of_lane(i, lane);
            rows[ROW_EVERY + lane / 2][i] |= (uint64_t)input << 16 * (lane % 2);
            rows[ROW_FLOAT + lane / 2][i] |= float_sample(input) << 32 * (lane % 2);
            rows[ROW_DOUBLE + lane][i] = double_sample(input);
        }
    }
    return rows[0];
}

static int row_for(const char *type, uint32_t index) {
    if (starts_with(type, "__") || strstr(type, "short")) return ROW_EVERY + (int)index;
    return starts_with(type, "float") ? ROW_FLOAT : starts_with(type, "double") ? ROW_DOUBLE : ROW_INTEGER;
}

// The values that CUDA allows for a parameter that is an enum, or else NULL.
static const char *choices_for(const Declaration *declared, const char *type) {
    if (strstr(type, "saturation")) return "__NV_NOSAT __NV_SATFINITE";
    if (strstr(type, "fp8_interpretation")) return "__NV_E4M3 __NV_E5M2";
    if (strstr(type, "fp6_interpretation")) return "__NV_E2M3 __NV_E3M2";
    if (strstr(type, "fp4_interpretation")) return "__NV_E2M1";
    if (!strstr(type, "cudaRoundMode")) return NULL;
    return strstr(declared->name, "e8m0") ? "cudaRoundZero cudaRoundPosInf" : "cudaRoundZero cudaRoundNearest";
}

// Adds a call with each choice for the parameters from `index` on.
static void add_calls(Trial *trial, const Declaration *declared, uint32_t index, const char *arguments) {
    if (index == declared->parameters.count) {
        const char *call = TEXT("%s(%s)", declared->name, arguments);
        trial_add(trial, call, TEXT("return to_word(%s);", call));
        return;
    }
    const char *type = value_type(declared->parameters.items[index].type), *choices = choices_for(declared, type);
    const char *start = TEXT("%s%s", arguments, index ? ", " : "");
    if (!choices) {
        add_calls(trial, declared, index + 1, TEXT("%sfrom_row<%s>(in, %d)", start, type, row_for(type, index)));
        return;
    }
    char *rest = TEXT("%s", choices);
    for (const char *choice; (choice = strtok_r(rest, " ", &rest));)
        add_calls(trial, declared, index + 1, TEXT("%s%s", start, choice));
}

// CUDA does not say which NaN a GPU gives when it makes a double of a float.
static bool is_excused(const char *name, uint64_t given, uint64_t wanted, const char *device) {
    double values[2];
    memcpy(values, (uint64_t[]){given, wanted}, sizeof values);
    return strcmp(device, "gpu") == 0 && starts_with(name, "cast<double>") && isnan(values[0]) && isnan(values[1]);
}

static Trial trial_of_round(void) {
    int width = width_of_round[test_round];
    uint32_t part = 0, parts = 0;
    for (int round = 0; round < ROUNDS; round++) {
        parts += width_of_round[round] == width;
        part += width_of_round[round] == width && round < test_round;
    }
    DeclarationList all = small_functions(width), members = small_members(width);
    LIST_EACH (member, members) LIST_ADD(&test_arena, all, *member);
    Trial trial = {.includes = TEXT("#include <cuda_fp%d.h>\n", width),
                   .in = make_inputs(),
                   .rows = ROW_COUNT,
                   .is_excused = is_excused};
    for (uint32_t i = part; i < all.count; i += parts) add_calls(&trial, &all.items[i], 0, "");
    trial_ask_host_code(&trial);
    return trial;
}

// Each architecture has other instructions, and kjit can run what it writes for any of them.
static const char *emitted_for(const Trial *trial, const char *arch) {
    return kjit_accepts(default_nvrtc(), trial_source(trial), TEXT("--arch %s --emit cuda", arch));
}

TEST_ROUNDS(the_cpu_device_converts_small_floats_as_nvidia_does, NEEDS_TOOLKIT, NULL, ROUNDS) {
    if (!machine_has_cxx()) return;
    Trial trial = trial_of_round();
    trial_compare(&trial, trial_source(&trial), "cpu");
    if (width_of_round[test_round] == 8) trial_compare(&trial, emitted_for(&trial, "sm_80"), "cpu");
    trial_compare(&trial, emitted_for(&trial, "sm_100a"), "cpu");
}

TEST_ROUNDS(the_gpu_converts_small_floats_as_nvidia_does, NEEDS_GPU, NULL, ROUNDS) {
    if (!machine_has_nvcc()) return;
    Trial trial = trial_of_round();
    trial_compare(&trial, trial_source(&trial), "gpu");
    if (width_of_round[test_round] == 8) trial_compare(&trial, emitted_for(&trial, "sm_80"), "gpu");
}
