// The PTX of cuda::atomic and the __nv_atomic builtins, against what NVRTC makes with NVIDIA's header.
#include "tests/toolkit.h"

#include <stdlib.h>

static const char *first_of(const char *instruction, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strstr(instruction, words[i])) return words[i];
    return "";
}
#define FIRST_OF(instruction, words) first_of(instruction, words, COUNT_OF(words))

// A line for each instruction that has a scope, with its kind and its order.
static const char *ordered_instructions(const char *ptx) {
    static const char *const scopes[] = {".cta", ".gpu", ".sys", ".gl"};
    static const char *const orders[] = {".relaxed", ".acquire", ".release", ".acq_rel", ".sc"};
    static const char *const operations[] = {".add", ".exch", ".cas", ".and", ".or", ".xor", ".min", ".max"};
    Buffer list = {0};
    char *words = TEXT("%s", ptx);
    for (const char *word; (word = strtok_r(words, " \t\n;", &words));) {
        const char *operation = FIRST_OF(word, operations);
        if (FIRST_OF(word, scopes)[0] && !strstr(word, ".global"))
            buffer_printf(&list, "%.*s%s%s%s\n", (int)strcspn(word, "."), word, operation, FIRST_OF(word, orders),
                          FIRST_OF(word, scopes));
    }
    return buffer_keep(&list, &test_arena).data;
}

// The statements once for each of the orders, which they name as ORDER.
static void add_uses(Buffer *source, const char *use, const char *orders) {
    char *words = TEXT("%s", orders);
    for (const char *order; (order = strtok_r(words, " ", &words));)
        buffer_printf(source, "{\n#define ORDER %s\n%s;\n#undef ORDER\n}\n", order, use);
}

static void assert_same_instructions(const char *source, const char *nvrtc, const char *arch) {
    const char *theirs = ordered_instructions(nvrtc_accepts(nvrtc, source, TEXT("-arch=compute_%s", arch)));
    ck_assert_uint_gt(strlen(theirs), 500);
    for (int is_cg = 0; is_cg < 2; is_cg++) {
        const char *flags = TEXT("--arch sm_%s --lower %s", arch, is_cg ? "cg" : "direct");
        const char *ours = ordered_instructions(kjit_accepts(nvrtc, source, flags));
        size_t same = 0;
        while (ours[same] && ours[same] == theirs[same]) same++;
        ck_assert_msg(ours[same] == theirs[same], "after %zu bytes kjit has\n%.200s\nand NVRTC\n%.200s", same,
                      ours + same, theirs + same);
    }
}

#define LOADS "RELAXED CONSUME ACQUIRE SEQ_CST"
#define STORES "RELAXED RELEASE SEQ_CST"
#define EVERY "RELAXED CONSUME ACQUIRE RELEASE ACQ_REL SEQ_CST"
#define KERNEL "__global__ void k(int *p, unsigned long long *wide, float *real, int *out) {\n"

TEST_ROUNDS(cuda_atomic_has_nvidias_instructions, NEEDS_TOOLKIT, NULL, 4) {
    static const char *const scopes[] = {"thread", "block", "device", "system"};
    Buffer source = {0};
    buffer_printf(&source,
                  "#include <cuda/atomic>\n"
                  "constexpr auto SCOPE = cuda::thread_scope_%s;\n"
                  "constexpr auto RELAXED = cuda::memory_order_relaxed, CONSUME = cuda::memory_order_consume,\n"
                  "    ACQUIRE = cuda::memory_order_acquire, RELEASE = cuda::memory_order_release,\n"
                  "    ACQ_REL = cuda::memory_order_acq_rel, SEQ_CST = cuda::memory_order_seq_cst;\n"
                  "#define AT(p) cuda::atomic_ref<cuda::std::decay_t<decltype(*p)>, SCOPE>(*p)\n" KERNEL,
                  scopes[test_round]);
    add_uses(&source, "*out++ = AT(p).load(ORDER) + AT(real).load(ORDER)", LOADS);
    add_uses(&source, "AT(wide).store(1, ORDER)", STORES);
    add_uses(&source, "*out++ = AT(p).fetch_min(1, ORDER); *out++ = AT(real).fetch_sub(1, ORDER)", EVERY);
    add_uses(&source, "*out++ = AT(wide).fetch_xor(1, ORDER); *out++ = AT(p).exchange(1, ORDER)", EVERY);
    add_uses(&source, "*out++ = AT(p).compare_exchange_strong(p[1], 1, ORDER)", EVERY);
    add_uses(&source, "*out++ = AT(p).compare_exchange_weak(p[1], 1, RELEASE, ORDER)", "RELAXED ACQUIRE");
    add_uses(&source, "cuda::atomic_thread_fence(ORDER, SCOPE)", EVERY);
    buffer_text(&source, "}\n");
    assert_same_instructions(buffer_keep(&source, &test_arena).data, default_nvrtc(), "90");
}

TEST_ROUNDS(so_have_the_nv_atomic_builtins, NEEDS_NOTHING, NULL, 4) {
    static const char *const scopes[] = {"THREAD", "BLOCK", "DEVICE", "SYSTEM"};
    if (!machine_has(TEXT("test %d -ge 12080", default_nvrtc_version()), "NVRTC 12.8")) return;
    Buffer source = {0};
    buffer_printf(&source,
                  "#define JOIN(order) __NV_ATOMIC_##order\n#define NAME(order) JOIN(order)\n"
                  "#define HOW NAME(ORDER), __NV_THREAD_SCOPE_%s\n" KERNEL,
                  scopes[test_round]);
    add_uses(&source, "*out++ = __nv_atomic_load_n(p, HOW); __nv_atomic_load(real, real + 1, HOW)", LOADS);
    add_uses(&source, "__nv_atomic_store_n(wide, 1, HOW); __nv_atomic_store(real, real + 1, HOW)", STORES);
    add_uses(&source, "*out++ = __nv_atomic_fetch_max(p, 1, HOW); *out++ = __nv_atomic_fetch_add(real, 1, HOW)", EVERY);
    add_uses(&source, "*out++ = __nv_atomic_fetch_or(wide, 1, HOW); __nv_atomic_exchange(p, p + 1, out++, HOW)", EVERY);
    add_uses(&source, "*out++ = __nv_atomic_compare_exchange_n(p, p + 1, 1, false, NAME(ORDER), HOW)", LOADS);
    add_uses(&source, "__nv_atomic_thread_fence(HOW)", EVERY);
    buffer_text(&source, "}\n");
    assert_same_instructions(buffer_keep(&source, &test_arena).data, default_nvrtc(), "90");
}

TEST(before_sm_70_an_order_is_made_of_fences) {
    const char *source =
        "#include <cuda/atomic>\n__global__ void k(int *p, char *c) {\n"
        "    cuda::atomic_ref<int, cuda::thread_scope_device> at(*p);\n"
        "    p[1] = at.fetch_add(1, cuda::memory_order_acq_rel);\n"
        "    at.store(at.load(cuda::memory_order_acquire), cuda::memory_order_release);\n"
        "    cuda::atomic_ref<char, cuda::thread_scope_block>(*c).exchange(1, cuda::memory_order_release);\n}\n";
    const char *ptx = kjit_accepts(older_nvrtc("12.4"), source, "--arch sm_60");
    HAS(ordered_instructions(ptx),
        "membar.gl\natom.add.gpu\nmembar.gl\nmembar.gl\nmembar.gl\nmembar.cta\natom.cas.cta\n");
    HAS(ptx, "ld.volatile");
    HAS(ptx, "st.volatile");
    kjit_accepts(older_nvrtc("12.4"), source, "--arch sm_60 --emit cubin");
}
