#include "tests/trial.h"

#include "base/file.h"
#include "tests/toolkit.h"

#include <inttypes.h>

uint64_t sample_word(void) {
    static uint64_t state;
    uint64_t x = (++state + (test_seed() << 32)) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
    return x ^ x >> 32;
}

unsigned sample_below(unsigned limit) { return (unsigned)(sample_word() % limit); }

static const char preamble[] =
    "typedef unsigned long long Word;\n"
    "#if defined(__CUDACC__) && !defined(ON_HOST)\n#define ON_DEVICE\n#define FUNCTION static "
    "__device__\n#else\n#define FUNCTION static\n#endif\n"
    "template <class T> FUNCTION T from_row(const Word *in, int row) {\n"
    "    Word words[(sizeof(T) + 7) / 8];\n"
    "    for (int i = 0; i < sizeof words / 8; i++) words[i] = in[(row + i) * INPUTS];\n"
    "    T value;\n"
    "    memcpy(&value, words, sizeof value);\n"
    "    return value;\n"
    "}\n"
    "template <class T> FUNCTION Word to_word(T value) {\n"
    "    Word words[2] = {};\n"
    "    memcpy(words, &value, sizeof value);\n"
    "    return words[0] + words[1] * 0x9e3779b97f4a7c15;\n"
    "}\n"
    "template <class T, class U> FUNCTION T cast(U from) { return (T)from; }\n"
    "template <class T, class U> FUNCTION T convert(U from) { T value = from; return value; }\n"
    "template <class T, class U> FUNCTION T assign(U from) { T value; value = from; return value; }\n";

void trial_add(Trial *trial, const char *name, const char *body) {
    LIST_ADD(&test_arena, trial->functions, ((TrialFunction){name, body}));
}

// f0, f1 and so on give a function's result for one input.
const char *trial_source(const Trial *trial) {
    Buffer source = {0};
    buffer_printf(&source, "%s#define INPUTS %d\n%s", trial->includes, INPUTS, preamble);
    for (uint32_t n = 0; n < trial->functions.count; n++)
        buffer_printf(&source, "FUNCTION Word f%u(const Word *in) { %s }\n", n, trial->functions.items[n].body);
    buffer_text(&source, "FUNCTION void run_all(const Word *in, Word *out) {\n");
    for (uint32_t n = 0; n < trial->functions.count; n++)
        buffer_printf(&source, "    out[%u] = f%u(in);\n", n * INPUTS, n);
    buffer_text(&source,
                "}\n#ifdef ON_DEVICE\n__global__ void k(const Word *in, Word *out) {\n"
                "    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n    run_all(in + i, out + i);\n}\n#endif\n");
    return buffer_keep(&source, &test_arena).data;
}

// It reads the input from stdin and writes the results to stdout.
static const char oracle_main[] =
    "int main() {\n"
    "    static Word in[IN], out[OUT];\n"
    "    if (fread(in, sizeof in, 1, stdin) != 1) return 1;\n"
    "#ifdef ON_DEVICE\n"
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

static void ask(Trial *trial, const char *compiler) {
    Bytes input = {(const char *)trial->in, sizeof *trial->in * trial->rows * INPUTS};
    ck_assert_int_eq(file_publish(TEXT("%s/in", scratch_dir), input, 0600), 0);
    write_text("oracle.cu", TEXT("#include <stdio.h>\n#include <string.h>\n%s%s", trial_source(trial), oracle_main));
    SUCCEEDS(shell("%s -w -std=c++17 -DIN=%u -DOUT=%u %s/oracle.cu -o %s/oracle && cd %s && ./oracle <in >out",
                   compiler, trial->rows * INPUTS, trial->functions.count * INPUTS, scratch_dir, scratch_dir,
                   scratch_dir));
    Buffer results = {0};
    ck_assert_int_eq(file_read(TEXT("%s/out", scratch_dir), SIZE_MAX, &results), 0);
    trial->wanted = (const uint64_t *)buffer_keep(&results, &test_arena).data;
}

void trial_ask_host_code(Trial *trial) {
    ask(trial, TEXT("c++ -x c++ -I%s -I%s", toolkit_path("include"), toolkit_path("include/cccl")));
}

void trial_ask_nvcc_for_host(Trial *trial) { ask(trial, TEXT("%s -DON_HOST", toolkit_path("bin/nvcc"))); }

void trial_ask_nvcc(Trial *trial) { ask(trial, TEXT("%s -arch=native", toolkit_path("bin/nvcc"))); }

static const uint64_t *ask_kjit(const Trial *trial, const char *source, const char *device) {
    size_t count = (size_t)trial->functions.count * INPUTS;
    uint64_t *results = ARENA_ARRAY(&test_arena, uint64_t, count);
    kjit_context *context = open_on(device);
    kjit_module *module;
    kjit_kernel *kernel;
    kjit_array *in, *out;
    OK(kjit_module_from_source(&module, context, source, NULL));
    OK(kjit_kernel_find(&kernel, module, "k"));
    OK(kjit_array_from_host(&in, context, KJIT_U64, (size_t)trial->rows * INPUTS, trial->in));
    OK(kjit_array_new(&out, context, KJIT_U64, count));
    OK(KJIT_LAUNCH(kernel, kjit_grid(INPUTS / 128, 128), in, out));
    OK(kjit_array_to_host(out, count, results));
    kjit_array_free(in);
    kjit_array_free(out);
    kjit_kernel_free(kernel);
    kjit_module_free(module);
    return results;
}

static const char *describe_input(const Trial *trial, uint32_t input) {
    const char *text = "";
    for (size_t row = 0; row < trial->rows; row++) text = TEXT("%s %#" PRIx64, text, trial->in[row * INPUTS + input]);
    return text;
}

void trial_compare(const Trial *trial, const char *source, const char *device) {
    const uint64_t *given = ask_kjit(trial, source, device), *wanted = trial->wanted;
    const char *differences = "";
    LIST_EACH (function, trial->functions) {
        for (uint32_t i = 0; i < INPUTS; i++) {
            if (given[i] == wanted[i]) continue;
            if (trial->is_excused && trial->is_excused(function->name, given[i], wanted[i], device)) continue;
            differences = TEXT("%s\n%s gives %#" PRIx64 ", not %#" PRIx64 ", where the rows hold%s", differences,
                               function->name, given[i], wanted[i], describe_input(trial, i));
            break;
        }
        given += INPUTS;
        wanted += INPUTS;
    }
    ck_assert_msg(!differences[0], "on the %s:%.3000s", device, differences);
}
