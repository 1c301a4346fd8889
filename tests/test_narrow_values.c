// Each function of NVIDIA's 16-bit headers gives the same bits in kjit. One of a 16-bit value gets all 65,536, and the
// others as many samples, most of them at an edge. NVIDIA's code runs on the GPU, and what can on the host too.
#include "base/file.h"
#include "tests/narrow_functions.h"
#include "tests/toolkit.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { INPUTS = 1 << 16, PARTS = 4, ROUNDS = 2 * PARTS };

// The input is a row of words for each of these. An argument is the start of a word.
enum { ROW_EVERY, ROW_FIRST, ROW_SECOND, ROW_THIRD, ROW_FLOAT, ROW_OTHER_FLOAT, ROW_DOUBLE, ROW_INTEGER, ROW_COUNT };

static NarrowFormat format_of_round(void) { return test_round / PARTS; }
static const char *name_of(NarrowFormat format) { return format == NARROW_HALF ? "__half" : "__nv_bfloat16"; }

static uint64_t random_word(void) {
    static uint64_t state;
    uint64_t x = (++state + (test_seed() << 32)) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
    return x ^ x >> 32;
}
static unsigned below(unsigned limit) { return (unsigned)(random_word() % limit); }

// An edge, a neighbour of the argument before, a modest number, or any bits.
static uint16_t narrow_sample(NarrowFormat format, uint16_t previous) {
    unsigned one = narrow_bits(format, 1, ROUND_NEAREST), infinity = narrow_bits(format, INFINITY, ROUND_NEAREST),
             least_normal = infinity & -infinity, sign = below(2) << 15;
    const unsigned edges[] = {0, 0, one, least_normal, infinity, infinity, 0x7ffe, one + least_normal};
    switch (below(4)) {
    case 0: return (uint16_t)(sign | ((edges[below(COUNT_OF(edges))] + (below(2) ? 0 : below(3) - 1)) & 0x7fff));
    case 1: return (uint16_t)(sign ^ (previous + below(3) - 1));
    case 2: return (uint16_t)(sign | (one - 3 * least_normal + below(6 * least_normal)));
    default: return (uint16_t)random_word();
    }
}

// A 16-bit value or a tie between two.
static double near_tie(NarrowFormat format) {
    uint16_t bits = narrow_sample(format, (uint16_t)random_word());
    double value = narrow_value(format, bits), next = narrow_value(format, bits + 1);
    if (isinf(next)) next = 2 * value - narrow_value(format, bits - 1);
    return below(3) ? (value + next) / 2 : value;
}

static uint64_t float_sample(NarrowFormat format) {
    float value = (float)near_tie(format);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint32_t)(below(8) ? bits + below(3) - 1 : random_word());
}

static uint64_t double_sample(NarrowFormat format) {
    double value = near_tie(format);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return below(8) ? bits + below(3) - 1 : random_word();
}

// Twelve leading bits hold a tie of either format.
static uint64_t integer_sample(void) {
    uint64_t value = below(4) ? ((uint64_t)below(1 << 12) << below(53)) + below(3) - 1 : random_word() >> below(64);
    return below(2) ? value : -value;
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

// Conversions are members, so these templates stand for them.
static const char preamble[] =
    "#include <cuda_bf16.h>\n"
    "typedef unsigned long long Word;\n"
    "#ifdef __CUDACC__\n#define FUNCTION static __device__\n#else\n#define FUNCTION static\n#endif\n"
    "template <class T> FUNCTION T from_word(Word word) { T value; memcpy(&value, &word, sizeof value); return value; "
    "}\n"
    "template <class T> FUNCTION Word to_word(T value) { Word word = 0; memcpy(&word, &value, sizeof value); return "
    "word; }\n"
    "template <class T, class U> FUNCTION T cast(U from) { return (T)from; }\n"
    "template <class T, class U> FUNCTION T convert(U from) { T value = from; return value; }\n"
    "template <class T, class U> FUNCTION T assign(U from) { T value; value = from; return value; }\n";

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

// f0, f1 and so on give a function's result for one input.
static const char *source_for(NarrowFunctionList functions) {
    Buffer source = {0};
    buffer_text(&source, preamble);
    for (uint32_t n = 0; n < functions.count; n++) {
        const Declaration *declared = &functions.items[n].declared;
        const char *arguments = "";
        buffer_printf(&source, "FUNCTION Word f%u(const Word *in) {\n", n);
        for (uint32_t i = 0; i < declared->parameters.count; i++) {
            buffer_printf(&source, "    auto a%u = from_word<%s>(in[%d]);\n", i,
                          value_type(declared->parameters.items[i].type), row_for(declared, i) * INPUTS);
            arguments = TEXT("%s%sa%u", arguments, i ? ", " : "", i);
        }
        // A postfix step gives the old value, and leaves the new.
        bool is_postfix =
            declared->parameters.count == 2 && (strstr(declared->name, "++") || strstr(declared->name, "--"));
        buffer_printf(&source, "    Word result = to_word(%s(%s));\n    return result%s;\n}\n", declared->name,
                      arguments, is_postfix ? " | to_word(a0) << 32" : "");
    }
    buffer_text(&source, "FUNCTION void run_all(const Word *in, Word *out) {\n");
    for (uint32_t n = 0; n < functions.count; n++) buffer_printf(&source, "    out[%u] = f%u(in);\n", n * INPUTS, n);
    buffer_text(&source,
                "}\n#ifdef __CUDACC__\n__global__ void k(const Word *in, Word *out) {\n"
                "    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n    run_all(in + i, out + i);\n}\n#endif\n");
    return buffer_keep(&source, &test_arena).data;
}

// It reads the input from stdin and writes the results to stdout.
static const char oracle_main[] =
    "int main() {\n"
    "    static Word in[IN], out[OUT];\n"
    "    if (fread(in, sizeof in, 1, stdin) != 1) return 1;\n"
    "#ifdef __CUDACC__\n"
    "    Word *device_in, *device_out;\n"
    "    if (cudaMalloc(&device_in, sizeof in) || cudaMalloc(&device_out, sizeof out)) return 1;\n"
    "    cudaMemcpy(device_in, in, sizeof in, cudaMemcpyHostToDevice);\n"
    "    k<<<INPUTS / 128, 128>>>(device_in, device_out);\n"
    "    if (cudaGetLastError() || cudaMemcpy(out, device_out, sizeof out, cudaMemcpyDeviceToHost)) return 1;\n"
    "#else\n"
    "    for (int i = 0; i < INPUTS; i++) run_all(in + i, out + i);\n"
    "#endif\n"
    "    return fwrite(out, sizeof out, 1, stdout) != 1;\n"
    "}\n";

typedef struct {
    NarrowFunctionList functions;
    const char *source;
    const uint64_t *in, *wanted;
    bool is_from_host;
} Trial;

static Trial ask_nvidia(const char *compiler, bool is_host) {
    Trial trial = {
        .functions = functions_of_round(is_host), .in = make_inputs(format_of_round()), .is_from_host = is_host};
    trial.source = source_for(trial.functions);
    Bytes input = {(const char *)trial.in, sizeof *trial.in * ROW_COUNT * INPUTS};
    ck_assert_int_eq(file_publish(TEXT("%s/in", scratch_dir), input, 0600), 0);
    write_text("oracle.cu", TEXT("#include <stdio.h>\n#include <string.h>\n%s%s", trial.source, oracle_main));
    SUCCEEDS(shell(
        "%s -w -std=c++17 -DINPUTS=%d -DIN=%d -DOUT=%u %s/oracle.cu -o %s/oracle && cd %s && ./oracle <in >out",
        compiler, INPUTS, ROW_COUNT * INPUTS, trial.functions.count * INPUTS, scratch_dir, scratch_dir, scratch_dir));
    Buffer results = {0};
    ck_assert_int_eq(file_read(TEXT("%s/out", scratch_dir), SIZE_MAX, &results), 0);
    trial.wanted = (const uint64_t *)buffer_keep(&results, &test_arena).data;
    return trial;
}

static const uint64_t *ask_kjit(const Trial *trial, const char *device) {
    size_t count = (size_t)trial->functions.count * INPUTS;
    uint64_t *results = ARENA_ARRAY(&test_arena, uint64_t, count);
    kjit_context *context = open_on(device);
    kjit_module *module;
    kjit_kernel *kernel;
    kjit_array *in, *out;
    OK(kjit_module_from_source(&module, context, trial->source, NULL));
    OK(kjit_kernel_find(&kernel, module, "k"));
    OK(kjit_array_from_host(&in, context, KJIT_U64, (size_t)ROW_COUNT * INPUTS, trial->in));
    OK(kjit_array_new(&out, context, KJIT_U64, count));
    OK(KJIT_LAUNCH(kernel, kjit_grid(INPUTS / 128, 128), in, out));
    OK(kjit_array_to_host(out, count, results));
    kjit_array_free(in);
    kjit_array_free(out);
    kjit_kernel_free(kernel);
    kjit_module_free(module);
    return results;
}

// CUDA does not say which NaN a GPU gives. The CPU device has no hardware's approximation of tanh, and is a step off.
static bool is_excused(const Declaration *declared, uint64_t given, uint64_t wanted, const char *device) {
    bool is_approximate = strstr(declared->name, "_approx") && strcmp(device, "cpu") == 0;
    if (!is_narrow(declared->result)) return false;
    for (; given || wanted; given >>= 16, wanted >>= 16) {
        uint16_t a = (uint16_t)given, b = (uint16_t)wanted;
        bool are_nans = isnan(narrow_value(format_of_round(), a)) && isnan(narrow_value(format_of_round(), b));
        if (!are_nans && abs(a - b) > is_approximate) return false;
    }
    return true;
}

static const char *describe_call(const Trial *trial, const Declaration *declared, uint32_t input) {
    const char *text = TEXT("%s of", declared->text);
    for (uint32_t i = 0; i < declared->parameters.count; i++)
        text = TEXT("%s %#" PRIx64, text, trial->in[(size_t)row_for(declared, i) * INPUTS + input]);
    return text;
}

static void compare(const Trial *trial, const char *device) {
    const uint64_t *given = ask_kjit(trial, device), *wanted = trial->wanted;
    const char *differences = "";
    LIST_EACH (function, trial->functions) {
        for (uint32_t i = 0; i < INPUTS; i++) {
            if (given[i] == wanted[i]) continue;
            if (!trial->is_from_host && is_excused(&function->declared, given[i], wanted[i], device)) continue;
            differences = TEXT("%s\n%s gives %#" PRIx64 ", not %#" PRIx64, differences,
                               describe_call(trial, &function->declared, i), given[i], wanted[i]);
            break;
        }
        given += INPUTS;
        wanted += INPUTS;
    }
    ck_assert_msg(!differences[0], "on the %s:%.3000s", device, differences);
}

TEST_ROUNDS(the_cpu_device_gives_what_nvidias_host_code_does, NEEDS_TOOLKIT, NULL, ROUNDS) {
    if (!machine_has_cxx()) return;
    Trial trial = ask_nvidia(TEXT("c++ -x c++ -I%s -I%s", toolkit_path("include"), toolkit_path("include/cccl")), true);
    compare(&trial, "cpu");
}

TEST_ROUNDS(both_devices_give_what_nvcc_does, NEEDS_GPU, NULL, ROUNDS) {
    if (!machine_has_nvcc()) return;
    Trial trial = ask_nvidia(TEXT("%s -arch=native", toolkit_path("bin/nvcc")), false);
    compare(&trial, "gpu");
    compare(&trial, "cpu");
}

// The addend moves the product just off a tie, by about one step of a double.
TEST(a_fused_bfloat16_is_rounded_once) {
    ck_assert_uint_eq(narrow_fma(NARROW_BFLOAT, 0x59b8, 0x3f50, 0xbf4f), 0x5995);
    ck_assert_uint_eq(narrow_fma(NARROW_BFLOAT, 0xc610, 0xc0c4, 0x2c94), 0x475d);
}
