// Each pure builtin on both devices, over awkward and ordinary inputs. Exact ones must give the same bits.
#include "grammar/builtins.h"
#include "tests/harness.h"

#include <math.h>
#include <string.h>

enum { ROUNDS = 8, INPUTS = 4096 };

static const char preamble[] = "static __device__ unsigned long long bits(unsigned n) {\n"
                               "    unsigned long long x = (n + 1) * 0x9e3779b97f4a7c15; x = (x ^ x >> 32) * "
                               "0xd6e8feb86659fd93; return x ^ x >> 32; }\n"
                               "__constant__ double awkward[] = {0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 1e-40, "
                               "-1e-310, 3e9, -3e9, 2147483648.0, 1e19, -1e19, 4e38, INFINITY, -INFINITY, NAN};\n"
                               "template <class T> __device__ T pick(unsigned n, bool mild) {\n"
                               "    unsigned long long x = bits(n);\n"
                               "    if constexpr ((T)0.5 == 0) return mild ? x % 5 : x % 4 ? x >> 8 << x % 9 : x % 8 ? "
                               "(x >> 8) % 40 : -((x >> 8) % 3) << (x >> 16) % 64;\n"
                               "    else return mild ? (x % 1999 + 1) / 1000.0 : x % 3 ? (long long)x / (double)(1ull "
                               "<< (x >> 8) % 64) : awkward[(x >> 8) % 20];\n"
                               "}\n";

typedef struct {
    const Builtin *builtin;
    Buffer source;
    StringList declarations;
    LIST(double) tolerances;
} Survey;

// A real result is stored as a double, and an integer as its bits.
static void add_kernel(void *data, const char *declaration) {
    Survey *survey = data;
    const char *open = strchr(declaration, '('), *name = strstr(declaration, TEXT(" %s(", survey->builtin->name));
    if (!name || strpbrk(open, "*24") || starts_with(declaration, "void") || starts_with(declaration, "template") ||
        open[1] == ')')
        return;
    bool is_close = survey->builtin->effects & EFFECT_APPROXIMATE,
         is_real = starts_with(declaration, "float") || starts_with(declaration, "double");
    // Its second argument must be a bit's number.
    bool is_mild = is_close || survey->builtin == &builtins[BUILTIN___fns];
    buffer_printf(&survey->source,
                  "__global__ void k%u(%s *out) { unsigned i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = %s(",
                  survey->declarations.count, is_real ? "double" : "long long", survey->builtin->name);
    int number = 0;
    for (const char *at = open + 1, *end; *at; at = end + strspn(end, ",) "), number++) {
        const char *type_end = end = at + strcspn(at, ",)");
        while (is_identifier_char(type_end[-1])) type_end--;
        buffer_printf(&survey->source, "%spick<%.*s>(4 * i + %d, %d)", number ? ", " : "", (int)(type_end - at), at,
                      number, is_mild && (is_close || number));
    }
    buffer_text(&survey->source, "); }\n");
    LIST_ADD(&test_arena, survey->declarations, TEXT("%s", declaration));
    LIST_ADD(&test_arena, survey->tolerances,
             !is_real                             ? -1
             : !is_close                          ? 0
             : starts_with(declaration, "double") ? 1e-11
             : starts_with(name, " __")           ? 2e-3
                                                  : 1e-5);
}

static const double *results_on(kjit_context *context, kjit_module *module, uint32_t index) {
    kjit_kernel *kernel;
    kjit_array *out;
    double *results = ARENA_ARRAY(&test_arena, double, INPUTS);
    OK(kjit_kernel_find(&kernel, module, TEXT("k%u", index)));
    OK(kjit_array_new(&out, context, kjit_kernel_parameter(kernel, 0)->type, INPUTS));
    OK(KJIT_LAUNCH(kernel, kjit_grid(INPUTS / 128, 128), out));
    OK(kjit_array_to_host(out, INPUTS, results));
    kjit_array_free(out);
    kjit_kernel_free(kernel);
    return results;
}

static uint64_t bits_of(const double *value) {
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

static bool agree(const double *a, const double *b, double tolerance) {
    if (bits_of(a) == bits_of(b)) return true;
    return tolerance >= 0 &&
           ((isnan(*a) && isnan(*b)) || (tolerance > 0 && fabs(*a - *b) <= tolerance * (1 + fabs(*a))));
}

TEST_ROUNDS(pure_builtins_agree_on_both_devices, NEEDS_GPU, NULL, ROUNDS) {
    Survey survey = {0};
    Target target = {11080, kjit_context_device(device_context())->arch};
    buffer_text(&survey.source, preamble);
    for (int id = test_round; id < BUILTIN_COUNT; id += ROUNDS) {
        survey.builtin = &builtins[id];
        if (builtins[id].scope == SCOPE_GLOBAL && !(builtins[id].effects & ~EFFECT_APPROXIMATE) &&
            feature_available(&features[builtins[id].feature], target))
            builtin_declarations(survey.builtin, add_kernel, &survey);
    }
    kjit_context *contexts[] = {open_on("cpu"), device_context()};
    kjit_module *modules[2];
    for (int i = 0; i < 2; i++) OK(kjit_module_from_source(&modules[i], contexts[i], survey.source.data, NULL));
    const char *differences = "";
    for (uint32_t k = 0; k < survey.declarations.count; k++) {
        const double *cpu = results_on(contexts[0], modules[0], k), *gpu = results_on(contexts[1], modules[1], k);
        int i = 0;
        while (i < INPUTS && agree(&cpu[i], &gpu[i], survey.tolerances.items[k])) i++;
        if (i < INPUTS)
            differences = TEXT("%s\n%s, input %d: %#lx on the CPU, %#lx on the GPU", differences,
                               survey.declarations.items[k], i, bits_of(&cpu[i]), bits_of(&gpu[i]));
    }
    ck_assert_msg(survey.declarations.count > 20 && !differences[0], "%.3000s", differences);
    for (int i = 0; i < 2; i++) kjit_module_free(modules[i]);
    buffer_free(&survey.source);
}
