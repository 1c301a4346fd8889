// NVRTC gives a source nothing of the standard library, so such sources declare its names themselves. Each of kjit's
// must give way, and no other with it.
#include "tests/harness.h"

static const struct {
    const char *declarations, *value;
} sources[] = {
    {"typedef long long int64_t;\ntypedef unsigned long long ssize_t;",
     "__is_same(int64_t, long long) * sizeof(int32_t) + 3"},
    {"#include <cuda.h>\ntypedef unsigned long long uint64_t;", "__is_same(uint64_t, unsigned long long) + 6"},
    {"#include <cstdint>\nuint32_t early();\ntypedef unsigned uint32_t;", "sizeof(std::uint32_t) + 3"},
    {"namespace own { typedef char int64_t; }\nusing namespace own;", "sizeof(int64_t) + 6"},
    {"#include <cublas_v2.h>\nstruct half { int x; };", "half{5}.x + sizeof(__half)"},
    {"struct FILE { int x; };\nenum cudaError_t { cudaSuccess = 3 };\ncudaStream_t stream;", "FILE{4}.x + cudaSuccess"},
    {"__device__ int rand(int x) { return x + 1; }\n__constant__ int time = 2, exit = 1;", "rand(3) + time + exit"},
    {"namespace own { __device__ int rand() { return 7; } }\nusing namespace own;", "rand()"},
    {"#define RAND_MAX 3\n#include <cooperative_groups.h>\n#define FLT_MAX 4", "RAND_MAX + FLT_MAX"},
    {"constexpr int RAND_MAX = 3;\nenum Token { WORD, EOF, BUFSIZ = 3 };", "RAND_MAX + EOF + BUFSIZ"},
    {"constexpr int table[] = {EOF, EXIT_FAILURE};\nenum { LAST = EOF, NEXT };", "table[0] + table[1] + NEXT + 7"},
    // Namespace std.
    {"namespace std {\ntemplate <class T, class U> struct is_same { enum { value = 5 }; };\n"
     "template <class T, T V> struct integral_constant { enum { own = V }; };\n}",
     "std::is_same<int, int>::value + std::integral_constant<int, 1>::own + std::is_signed<int>()"},
    {"namespace std {\ntemplate <class T> struct remove_reference { typedef T type; };\n"
     "template <class T> struct remove_reference<T &> { typedef T type; };\n"
     "template <class T> T &&forward(typename remove_reference<T>::type &x) { return (T &&)x; }\n"
     "template <class T> T min(T x, T y) { return x + y; }\n}",
     "std::min(3, std::forward<int &>(*p) + 4) + std::numeric_limits<unsigned>::min()"},
    {"namespace std {\ntypedef long long int64_t;\n__device__ float fabs(float x) { return x + 8; }\n}",
     "std::fabs(-2.0f) + __is_same(std::int64_t, long long)"},
    {"#include <cuda/std/array>\nnamespace std {\ntemplate <class T> struct initializer_list { const T *first; size_t "
     "count; };\n}\n"
     "__device__ int count(std::initializer_list<int> list) { return list.count; }",
     "count({1, 2, 3}) + cuda::std::max(4, 1)"},
    {"#include <cuda/std/type_traits>\nnamespace std { using cuda::std::is_same; }",
     "std::is_same<int, int>::value + 6"},
    {"#include <cooperative_groups.h>\nnamespace cuda::std { template <class T> struct numeric_limits { enum { digits "
     "= 7 }; }; }",
     "cuda::std::numeric_limits<int>::digits"},
    {"__device__ int cuda = 3, atomic = 4;", "cuda + std::max(atomic, 0)"},
    // What adds to it replaces nothing.
    {"struct Box { int x; };\nnamespace std {\ntemplate <class T> struct numeric_limits;\n"
     "template <> struct numeric_limits<Box> { enum { digits = 2 }; };\n__device__ int abs(Box b) { return b.x; }\n}",
     "std::numeric_limits<Box>::digits + std::numeric_limits<bool>::digits + std::abs(Box{1}) + std::abs(-1.5) * 2"},
    {"#include <array>\nusing namespace std;\n__device__ int size = 3, pair = 2;\n"
     "template <class T> __device__ void swap(T &x, T &y) { x = y + 1; }",
     "(swap(*p, pair), *p) + size + std::array<int, 1>().size()"},
    {"using namespace std;\nstruct Box {};\n__device__ void swap(Box &, Box &) {}\n__device__ int seven = 7;",
     "(swap(*p, seven), *p)"},
};

CPU_TEST(a_programs_own_declaration_wins) {
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char *source =
            TEXT("%s\n__global__ void k(int *p) { *p = %s; }\n", sources[i].declarations, sources[i].value);
        Outcome outcome =
            shell("kjit run %s k --device cpu --grid 1 --block 1 p=fill:1:0 --print p", write_text("k.cu", source));
        ck_assert_msg(strcmp(outcome.out, "7\n") == 0, "%s gives %s%s", source, outcome.out, outcome.err);
        LACKS(outcome.err, "redefin");
        LACKS(outcome.err, "cannot compile");
    }
}
