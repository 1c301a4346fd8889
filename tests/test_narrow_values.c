// Each function of NVIDIA's 16-bit headers gives the same bits in kjit. One of a 16-bit value gets all 65,536, and the
// others as many samples, most of them at an edge. NVIDIA's code runs on the GPU, and what can on the host too.
#include "tests/narrow_functions.h"
#include "tests/toolkit.h"
#include "tests/trial.h"

#include <math.h>
#include <stdlib.h>

enum { PARTS = 4, ROUNDS = 2 * PARTS };

// The input is a row of words for each of these. An argument is the start of a word.
enum { ROW_EVERY, ROW_FIRST, ROW_SECOND, ROW_THIRD, ROW_FLOAT, ROW_OTHER_FLOAT, ROW_DOUBLE, ROW_INTEGER, ROW_COUNT };

static NarrowFormat format_of_round(void) { return test_round / PARTS; }
static const char *name_of(NarrowFormat format) { return format == NARROW_HALF ? "__half" : "__nv_bfloat16"; }

// An edge, a neighbour of the argument before, a modest number, or any bits.
static uint16_t narrow_sample(NarrowFormat format, uint16_t previous) {
    unsigned one = narrow_bits(format, 1, ROUND_NEAREST), infinity = narrow_bits(format, INFINITY, ROUND_NEAREST),
             least_normal = infinity & -infinity, sign = sample_below(2) << 15;
    const unsigned edges[] = {0, 0, one, least_normal, infinity, infinity, 0x7ffe, one + least_normal};
    switch (sample_below(4)) {
    case 0:
        return (uint16_t)(sign | ((edges[sample_below(COUNT_OF(edges))] + (sample_below(2) ? 0 : sample_below(3) - 1)) &
                                  0x7fff));
    case 1: return (uint16_t)(sign ^ (previous + sample_below(3) - 1));
    case 2: return (uint16_t)(sign | (one - 3 * least_normal + sample_below(6 * least_normal)));
    default: return (uint16_t)sample_word();
    }
}

// A 16-bit value or a tie between two.
static double near_tie(NarrowFormat format) {
    uint16_t bits = narrow_sample(format, (uint16_t)sample_word());
    double value = narrow_value(format, bits), next = narrow_value(format, bits + 1);
    if (isinf(next)) next = 2 * value - narrow_value(format, bits - 1);
    return sample_below(3) ? (value + next) / 2 : value;
}

static uint64_t float_sample(NarrowFormat format) {
    float value = (float)near_tie(format);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint32_t)(sample_below(8) ? bits + sample_below(3) - 1 : sample_word());
}

static uint64_t double_sample(NarrowFormat format) {
    double value = near_tie(format);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return sample_below(8) ? bits + sample_below(3) - 1 : sample_word();
}

// Twelve leading bits hold a tie of either format.
static uint64_t integer_sample(void) {
    uint64_t value = sample_below(4) ? ((uint64_t)sample_below(1 << 12) << sample_below(53)) + sample_below(3) - 1
                                     : sample_word() >> sample_below(64);
    return sample_below(2) ? value : -value;
}

static const uint64_t *make_inputs(NarrowFormat format) {
    uint64_t(*rows)[INPUTS] = arena_alloc(&test_arena, ROW_COUNT * sizeof *rows);
    for (uint32_t i = 0; i < INPUTS; i++) {
        rows[ROW_EVERY][i] = i | (uint32_t)(i * 40503) << 16;
        for (int row = ROW_FIRST; row <= ROW_THIRD; row++)
            rows[row][i] = narrow_sample(format, (uint16_t)rows[row - 1][i]) |
                           (uint32_t)narrow_sample(format, (uint16_t)(rows[row - 1][i] >> 16)) << 16;
        for (int row = ROW_FLOAT; row <= ROW_OTHER_FLOAT; row++)
            rows[row][i] = float_sample(format) | float_sample(format) << 32;
        rows[ROW_DOUBLE][i] = double_sample(format);
        rows[ROW_INTEGER][i] = integer_sample();
    }
    return rows[0];
}

static bool is_narrow(const char *type) { return strstr(type, "__half") || strstr(type, "bfloat16"); }

static int row_for(const Declaration *declared, uint32_t index) {
    const char *type = declared->parameters.items[index].type;
    bool is_alone = declared->parameters.count == 1 || !is_narrow(declared->parameters.items[1].type);
    if (is_narrow(type)) return is_alone ? ROW_EVERY : ROW_FIRST + (int)index;
    if (strstr(type, "short") || strstr(type, "char")) return ROW_EVERY;
    return strstr(type, "float") ? ROW_FLOAT + (int)index : strstr(type, "double") ? ROW_DOUBLE : ROW_INTEGER;
}

// Conversions are members, so the templates of a trial stand for them.
static void add_conversion(NarrowFunctionList *list, const char *way, const char *to, const char *from) {
    Declaration declared = declaration_of(TEXT("%s %s(%s from)", to, way, from));
    declared.name = TEXT("%s<%s>", way, to);
    LIST_ADD(&test_arena, *list, ((NarrowFunction){declared, true}));
}

static void add_conversions(NarrowFunctionList *list, NarrowFormat format) {
    static const char *const numbers[] = {
        "char",          "signed char", "unsigned char",      "short", "unsigned short", "int", "unsigned", "long",
        "unsigned long", "long long",   "unsigned long long", "float", "double"};
    const char *own = name_of(format);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        add_conversion(list, "cast", numbers[i], own);
        add_conversion(list, "convert", numbers[i], own);
        add_conversion(list, "convert", own, numbers[i]);
    }
    add_conversion(list, "convert", "bool", own);
    add_conversion(list, "cast", own, name_of(!format));
    add_conversion(list, "assign", own, "double");
    add_conversion(list, "assign", own, "long long");
}

static NarrowFunctionList functions_of_round(bool only_of_host) {
    NarrowFunctionList all = narrow_functions(format_of_round()), chosen = {0};
    add_conversions(&all, format_of_round());
    for (uint32_t i = (uint32_t)test_round % PARTS; i < all.count; i += PARTS) {
        const char *text = all.items[i].declared.text;
        // For the host, NVIDIA's extremes of bfloat16 that keep a NaN do not order the two zeros as the GPU does.
        bool host_differs = format_of_round() == NARROW_BFLOAT && strstr(text, "_nan(");
        if (only_of_host && (!all.items[i].runs_on_host || host_differs)) continue;
        // language/narrow_memory.cu has those that take a pointer or another lane's value.
        if (!strchr(strchr(text, '('), '*') && !strstr(text, "__shfl")) LIST_ADD(&test_arena, chosen, all.items[i]);
    }
    return chosen;
}

static const char *body_of(const Declaration *declared) {
    const char *body = "", *arguments = "";
    for (uint32_t i = 0; i < declared->parameters.count; i++) {
        body = TEXT("%sauto a%u = from_row<%s>(in, %d); ", body, i, value_type(declared->parameters.items[i].type),
                    row_for(declared, i));
        arguments = TEXT("%s%sa%u", arguments, i ? ", " : "", i);
    }
    // A postfix step gives the old value, and leaves the new.
    bool is_postfix = declared->parameters.count == 2 && (strstr(declared->name, "++") || strstr(declared->name, "--"));
    return TEXT("%sWord result = to_word(%s(%s)); return result%s;", body, declared->name, arguments,
                is_postfix ? " | to_word(a0) << 32" : "");
}

static Trial trial_of(NarrowFunctionList functions) {
    Trial trial = {.includes = "#include <cuda_bf16.h>\n", .in = make_inputs(format_of_round()), .rows = ROW_COUNT};
    LIST_EACH (function, functions) trial_add(&trial, function->declared.text, body_of(&function->declared));
    return trial;
}

// CUDA does not say which NaN a GPU gives. The CPU device has no hardware's approximation of tanh, and is a step off.
static bool is_excused(const char *function, uint64_t given, uint64_t wanted, const char *device) {
    bool is_approximate = strstr(function, "_approx") && strcmp(device, "cpu") == 0;
    if (!is_narrow(declaration_of(function).result)) return false;
    for (; given || wanted; given >>= 16, wanted >>= 16) {
        uint16_t a = (uint16_t)given, b = (uint16_t)wanted;
        bool are_nans = isnan(narrow_value(format_of_round(), a)) && isnan(narrow_value(format_of_round(), b));
        if (!are_nans && abs(a - b) > is_approximate) return false;
    }
    return true;
}

TEST_ROUNDS(the_cpu_device_gives_what_nvidias_host_code_does, NEEDS_TOOLKIT, NULL, ROUNDS) {
    if (!machine_has_cxx()) return;
    Trial trial = trial_of(functions_of_round(true));
    trial_ask_host_code(&trial);
    trial_compare(&trial, trial_source(&trial), "cpu");
}

TEST_ROUNDS(both_devices_give_what_nvcc_does, NEEDS_GPU, NULL, ROUNDS) {
    if (!machine_has_nvcc()) return;
    Trial trial = trial_of(functions_of_round(false));
    trial.is_excused = is_excused;
    trial_ask_nvcc(&trial);
    trial_compare(&trial, trial_source(&trial), "gpu");
    trial_compare(&trial, trial_source(&trial), "cpu");
}

// The addend moves the product just off a tie, by about one step of a double.
TEST(a_fused_bfloat16_is_rounded_once) {
    ck_assert_uint_eq(narrow_fma(NARROW_BFLOAT, 0x59b8, 0x3f50, 0xbf4f), 0x5995);
    ck_assert_uint_eq(narrow_fma(NARROW_BFLOAT, 0xc610, 0xc0c4, 0x2c94), 0x475d);
}
