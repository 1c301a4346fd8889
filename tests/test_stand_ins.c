// kjit's headers against NVIDIA's, name by name. The names are read from the installed headers.
#include "tests/narrow_functions.h"
#include "tests/small_functions.h"
#include "tests/toolkit.h"

#include <stdlib.h>

static void both_accept(const char *source, const char *arch) {
    nvrtc_accepts(default_nvrtc(), source, TEXT("-arch=compute_%s", arch));
    kjit_accepts(default_nvrtc(), source, TEXT("--arch sm_%s", arch));
}

// Each file asserts types and constants. Its first line names the architectures to try.
TEST_WITH(both_compilers_accept, NEEDS_TOOLKIT, "tests/stand_ins/*.cu") {
    const char *text = read_text(test_file);
    ck_assert(starts_with(text, "// archs: "));
    char *archs = TEXT("%.*s", (int)strcspn(text, "\n"), text) + strlen("// archs: ");
    for (const char *arch; (arch = strtok_r(archs, " ", &archs));) both_accept(TEXT(SAME_TRAIT "%s", text), arch);
}

static void add_calls(Buffer *source, const Declaration *declared) {
    const char *arguments = "";
    for (uint32_t count = 0; count <= declared->parameters.count; count++) {
        const Parameter *next = &declared->parameters.items[count];
        if (count == declared->parameters.count || next->has_default) {
            const char *call = TEXT("%s(%s)", declared->name, arguments);
            buffer_printf(source, "    static_assert(Same<decltype(%s), %s>::value, \"%s\");\n    (void)%s;\n", call,
                          declared->result, declared->text, call);
        }
        if (count < declared->parameters.count)
            arguments = TEXT("%s%s*(%s *)p", arguments, count ? ", " : "", value_type(next->type));
    }
}

// Those of the form `typedef __half half;`.
static void add_typedefs(Buffer *source, const char *header) {
    unsigned count = 0;
    for (const char *at = header; (at = strstr(at, "\ntypedef __")); at++, count++) {
        Declaration declared =
            declaration_of(TEXT("%.*s", (int)strcspn(at + strlen("\ntypedef "), ";"), at + strlen("\ntypedef ")));
        buffer_printf(source, "static_assert(Same<%s, %s>::value, \"\");\n", declared.name, declared.result);
    }
    ck_assert_uint_gt(count, 0);
}

// A source may turn off the operators and conversions, and every function must work without them.
TEST_ROUNDS(every_narrow_function_is_there_with_its_type, NEEDS_TOOLKIT, NULL, 4) {
    static const char *const parts[] = {"_CONVERSIONS__", "_OPERATORS__", "2_OPERATORS__"};
    NarrowFormat format = test_round % 2;
    bool opts_out = test_round / 2;
    Buffer source = {0};
    for (size_t i = 0; opts_out && i < COUNT_OF(parts); i++)
        buffer_printf(&source, "#define __CUDA_NO_HALF%s\n#define __CUDA_NO_BFLOAT16%s\n", parts[i], parts[i]);
    buffer_printf(&source, "#include <%s>\n" SAME_TRAIT, narrow_header(format));
    add_typedefs(&source, toolkit_header(narrow_header(format)));
    buffer_text(&source, "__global__ void k(char *p) {\n");
    NarrowFunctionList functions = narrow_functions(format);
    LIST_EACH (function, functions)
        if (!opts_out || !starts_with(function->declared.name, "operator")) add_calls(&source, &function->declared);
    buffer_text(&source, "}\n");
    both_accept(source.data, "90");
    // kjit has them on older GPUs too.
    kjit_accepts(default_nvrtc(), source.data, "--arch sm_75 --emit cubin");
    buffer_free(&source);
}

// They must work without the conversions of half and bfloat16, which PyTorch turns off.
TEST_ROUNDS(every_small_float_function_is_there_with_its_type, NEEDS_TOOLKIT, NULL, 3) {
    int width = 8 - 2 * test_round;
    Buffer source = {0};
    buffer_text(&source, "#define __CUDA_NO_HALF_CONVERSIONS__\n#define __CUDA_NO_BFLOAT16_CONVERSIONS__\n");
    buffer_printf(&source, "#include <cuda_fp%d.h>\n" SAME_TRAIT, width);
    buffer_text(&source, "template <class T, class U> __device__ T cast(U from) { return (T)from; }\n");
    buffer_text(&source, "__global__ void k(char *p) {\n");
    DeclarationList functions = small_functions(width), members = small_members(width);
    LIST_EACH (function, functions) add_calls(&source, function);
    LIST_EACH (member, members) add_calls(&source, member);
    buffer_text(&source, "}\n");
    both_accept(source.data, "90");
    kjit_accepts(default_nvrtc(), source.data, "--arch sm_75 --lower cg --emit cubin");
    buffer_free(&source);
}

// Those of `names` that NVRTC finds in a scope, with one `using` a line. It gives up after 100 errors.
static StringList names_in_scope(const char *scope, StringList names) {
    enum { NAMES_A_TRY = 90 };
    static const char includes[] = "#include <cooperative_groups.h>\n#include <cooperative_groups/memcpy_async.h>\n"
                                   "#include <cooperative_groups/reduce.h>\n#include <cooperative_groups/scan.h>\n"
                                   "namespace cg = cooperative_groups;\n";
    StringList found = {0};
    for (uint32_t first = 0; first < names.count; first += NAMES_A_TRY) {
        uint32_t end = first + NAMES_A_TRY < names.count ? first + NAMES_A_TRY : names.count;
        const char *source = TEXT("%s#line 1\n", includes);
        for (uint32_t i = first; i < end; i++)
            source = TEXT("%s%s { using %s::%s; };\n", source,
                          strstr(scope, "::") ? TEXT("struct probe%u : %s", i, scope) : TEXT("namespace probe%u", i),
                          scope, names.items[i]);
        const char *log = nvrtc_compile(default_nvrtc(), source, "-arch=compute_90").log;
        LACKS(log, "Error limit reached");
        for (uint32_t i = first; i < end; i++)
            if (!strstr(log, TEXT("probe.cu(%u): error", i - first + 1))) LIST_ADD(&test_arena, found, names.items[i]);
    }
    return found;
}

static bool is_keyword(const char *name) {
    static const char keywords[] =
        " auto bool break case char class const constexpr decltype default else enum false for "
        "friend if int long namespace nullptr operator private protected public return short "
        "sizeof static static_assert static_cast reinterpret_cast struct switch template this "
        "true typedef typename union unsigned using void volatile while alignof asm ";
    return strstr(keywords, TEXT(" %s ", name));
}

static bool is_candidate(const char *name) { return name[0] >= 'a' && !is_keyword(name); }

static bool mentions(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++)
        if (!is_identifier_char(at[strlen(name)])) return true;
    return false;
}

static const struct {
    const char *scope, *object; // as stand_ins/groups.cu and refused/groups.cu spell a use
} group_scopes[] = {{"cg", "cg::"},
                    {"cg::thread_group", "any."},
                    {"cg::thread_block", "block."},
                    {"cg::grid_group", "grid."},
                    {"cg::coalesced_group", "some."},
                    {"cg::thread_block_tile<8>", "tile."}};

TEST_ROUNDS(every_name_of_the_groups_is_compared_or_refused, NEEDS_TOOLKIT, NULL, COUNT_OF(group_scopes)) {
    static const char *const headers[] = {"async", "functional", "invoke", "memory", "partitioning", "reduce", "scan"};
    // A `using` finds protected members and the namespace of NVIDIA's workings too.
    static const char hidden[] = " details thread_group_base group_data gg_data tg_data get_mask build_mask ";
    const char *scope = group_scopes[test_round].scope, *object = group_scopes[test_round].object, *missing = "";
    StringList names = {0};
    add_identifiers(&names, bytes_of(toolkit_header("cooperative_groups.h")), is_candidate);
    for (size_t i = 0; !test_round && i < COUNT_OF(headers); i++)
        add_identifiers(&names, bytes_of(toolkit_header(TEXT("cooperative_groups/details/%s.h", headers[i]))),
                        is_candidate);
    StringList found = names_in_scope(scope, names);
    ck_assert_uint_gt(found.count, 4);

    const char *tried = TEXT("%s%s", read_text("tests/stand_ins/groups.cu"), read_text("tests/refused/groups.cu"));
    LIST_EACH (name, found) {
        // A class's own name is a member of it.
        bool is_class = test_round && (ends_with(*name, "_group") || starts_with(*name, "thread_block"));
        if (!is_class && !strstr(hidden, TEXT(" %s ", *name)) && !mentions(tried, TEXT("%s%s", object, *name)) &&
            !mentions(tried, TEXT("%s::%s", scope, *name)))
            missing = TEXT("%s %s", missing, *name);
    }
    ck_assert_msg(!missing[0], "no test has these names of %s:%s", scope, missing);
}

// Both lowerings share much of what kjit's headers say, so only nvcc can vouch for these.
TEST_WITH(nvcc_gives_the_expected_output, NEEDS_GPU, "tests/language/{group,narrow,ordered}_*.cu") {
    if (!machine_has_nvcc()) return;
    ck_assert_str_eq(SUCCEEDS(shell("PATH=%s:$PATH tools/oracle.sh %s", toolkit_path("bin"), test_file)),
                     read_text(TEXT("%.*s.out", (int)(strlen(test_file) - strlen(".cu")), test_file)));
}
