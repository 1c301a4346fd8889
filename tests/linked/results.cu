// Each part is a program whose sources start at "// == NAME". One thread runs `k`, which writes what follows "gives".
// g++ must give the same, unless the part says "device only".
// Functions and variables, in both directions. gives 7 30 5 9
// == a.cu
extern __device__ int add(int, int);
extern __device__ int counter;
__device__ int base = 5;
__device__ int from_a(int x) { return x * 10; }
__device__ int back(int);
__global__ void k(long long *out) { out[0] = add(3, 4), out[1] = back(3), out[2] = counter, out[3] = add(base, 4); }
// == b.cu
extern __device__ int base;
__device__ int from_a(int);
__device__ int counter = 3;
__device__ int add(int a, int b) { return counter++, a + b; }
__device__ int back(int x) { return counter += base - 4, from_a(x); }
// ----
// Static and anonymous names stay apart. gives 1 2 10 20 4 8
// == a.cu
static __device__ int n = 1;
static __device__ int f() { return 10; }
namespace { struct S { int x; }; __device__ int size() { return sizeof(S); } }
__device__ void other(long long *);
__global__ void k(long long *out) { out[0] = n, out[2] = f(), out[4] = size(), other(out); }
// == b.cu
__device__ int n = 2;
__device__ int f() { return 20; }
namespace { struct S { S *next; }; __device__ int size() { S s = {&s}; return sizeof *s.next; } }
__device__ void other(long long *out) { out[1] = n, out[3] = f(), out[5] = size(); }
// ----
// The statics of inline functions, templates and their lambdas are one. gives 2 2 1 2 12 22 3
// == a.cu
inline __device__ int next() { static int n; { static int n = 7; n++; } return ++n; }
template <class T> __device__ int count() { static int n; return ++n; }
inline __device__ int in_lambda() { return [] { static int n; return ++n; }(); }
template <class T> __device__ int per_type = 10;
inline __device__ int shared_by_all = 20;
static __device__ int own() { static int n; return ++n; }
__device__ void other();
__global__ void k(long long *out) {
    own(), own(), other();
    out[0] = next(), out[1] = count<int>(), out[2] = count<char>(), out[3] = in_lambda();
    out[4] = ++per_type<int>, out[5] = ++shared_by_all, out[6] = own();
}
// == b.cu
struct Padding { int moves_every_place; };
static __device__ int own() { static int n; return ++n; }
inline __device__ int shared_by_all = 20;
template <class T> __device__ int per_type = 10;
inline __device__ int in_lambda() { return [] { static int n; return ++n; }(); }
template <class T> __device__ int count() { static int n; return ++n; }
inline __device__ int next() { static int n; { static int n = 7; n++; } return ++n; }
__device__ void other() { next(), count<int>(), count<float>(), in_lambda(), per_type<int>++, shared_by_all++, own(); }
// ----
// Overloads, namespaces, operators and extern "C". gives 1 2 3 4 5 6 7 8
// == a.cu
enum E { ZERO };
struct V { int x; };
__device__ int f(int), f(long), f(long long), f(E);
namespace a { __device__ int f(int); inline namespace v2 { extern __device__ int x; } }
namespace c { extern "C" __device__ int plain(int); }
__device__ V operator+(V, V);
__global__ void k(long long *out) {
    out[0] = f(0), out[1] = f(0l), out[2] = f(0ll), out[3] = f(ZERO), out[4] = a::f(0), out[5] = a::x;
    out[6] = c::plain(7), out[7] = (V{3} + V{5}).x;
}
// == b.cu
enum E { ZERO };
struct V { int x; };
__device__ int f(E) { return 4; }
__device__ int f(long long) { return 3; }
__device__ int f(long) { return 2; }
__device__ int f(const int) { return 1; }
namespace a { __device__ int f(int) { return 5; } inline namespace v2 { __device__ int x = 6; } }
extern "C" __device__ int plain(int x) { return x; }
__device__ V operator+(V a, V b) { return {a.x + b.x}; }
// ----
// Methods, constructors, destructors and results that stay in place. gives 5 1 6 3 9 4
// == a.cu
struct Base { int b; __device__ int get() const; };
struct Guard : Base {
    long long *log; Guard *self;
    static const int limit = 9;
    __device__ Guard(long long *); __device__ Guard(const Guard &); __device__ ~Guard();
    static __device__ int three(); __device__ explicit operator int() const;
};
__device__ Guard make(long long *);
__device__ const int *limit_there();
__global__ void k(long long *out) {
    out[2] = 0;
    { Guard g = make(out + 2); out[0] = g.get(), out[1] = g.self == &g, out[5] = int(g); }
    out[3] = Guard::three(), out[4] = limit_there() == &Guard::limit ? Guard::limit : 0;
}
// == b.cu
struct Base { int b; __device__ int get() const; };
struct Guard : Base {
    long long *log; Guard *self;
    static const int limit = 9;
    __device__ Guard(long long *); __device__ Guard(const Guard &); __device__ ~Guard();
    static __device__ int three(); __device__ explicit operator int() const;
};
const int Guard::limit;
__device__ int Base::get() const { return b; }
__device__ Guard::Guard(long long *to) : Base{5}, log(to), self(this) {}
__device__ Guard::~Guard() { *log += 6; }
__device__ int Guard::three() { return 3; }
__device__ Guard::operator int() const { return 4; }
__device__ Guard make(long long *to) { return Guard(to); }
__device__ const int *limit_there() { return &Guard::limit; }
// ----
// Arrays with no size, constant data and addresses in initial values. gives 3 2 6 30 1 7 3 4
// == a.cu
extern __device__ int table[], grid[][2];
extern __constant__ float scale[];
extern const int answer;
__device__ int *middle = table + 1;
__device__ int (*whole)[] = &table;
__global__ void k(long long *out) {
    extern __device__ short late;
    int (&again)[] = table;
    (void)table;
    out[0] = table[2], out[1] = *middle, out[2] = grid[2][1], out[3] = scale[1] * 12, out[4] = (*whole)[0];
    out[5] = answer, out[6] = again[2], out[7] = late;
}
// == b.cu
__device__ int table[] = {1, 2, 3}, grid[3][2] = {{1, 2}, {3, 4}, {5, 6}};
__constant__ float scale[2] = {1.5f, 2.5f};
extern const int answer = 7;
__device__ short late = 4;
// ----
// A struct that one source only declares, and structs that point to each other. gives 11 1 42 3
// == a.cu
struct Opaque;
extern __device__ Opaque the_one;
__device__ Opaque *pointer = &the_one;
__device__ int peek(const Opaque *);
typedef struct { struct Node *first; } List;
struct Node { union { Node *next; long bits; }; List *owner; struct { int x : 7; } value; };
__device__ int sum(List);
__global__ void k(long long *out) {
    Node second = {{nullptr}, nullptr, {40}}, first = {{&second}, nullptr, {2}};
    out[0] = peek(pointer), out[1] = pointer == &the_one, out[2] = sum({&first}), out[3] = 3;
}
// == b.cu
struct Opaque { char c; int n; };
__device__ Opaque the_one = {1, 11};
__device__ int peek(const Opaque *p) { return p->n; }
// == c.cu
typedef struct { struct Node *first; } List;
struct Node { union { Node *next; long bits; }; List *owner; struct { int x : 7; } value; };
__device__ int sum(List list) { return list.first ? list.first->value.x + sum({list.first->next}) : 0; }
// ----
// Explicit instantiations and specialisations. gives 6 100 8 9 5
// == a.cu
template <class T> __device__ T twice(T);
template <> __device__ char twice(char);
template <class T> struct Box { T v; __device__ T get(); template <int N> __device__ T plus(); };
template <class T> __device__ T same(T x) { return x; }
extern template __device__ int same<int>(int);
__global__ void k(long long *out) {
    out[0] = twice(3), out[1] = twice('a'), out[2] = Box<int>{8}.get(), out[3] = Box<short>{7}.plus<2>(), out[4] = same(5);
}
// == b.cu
template <class T> __device__ T twice(T x) { return x + x; }
template __device__ int twice<int>(int);
template <> __device__ char twice(char) { return 100; }
template <class T> struct Box { T v; __device__ T get(); template <int N> __device__ T plus(); };
template <class T> __device__ T Box<T>::get() { return v; }
template <class T> template <int N> __device__ T Box<T>::plus() { return v + N; }
template struct Box<int>;
template __device__ short Box<short>::plus<2>();
template <class T> __device__ T same(T x) { return x; }
template __device__ int same<int>(int);
// ----
// Recursion through two sources, and a weak definition that yields. gives 1 0 2 3 20
// == a.cu
__device__ bool odd(int);
__device__ bool even(int n) { return n == 0 || odd(n - 1); }
__attribute__((weak)) __device__ int hook() { return 1; }
__attribute__((weak)) __device__ int kept() { return 3; }
__attribute__((weak)) __device__ int setting = 10;
__global__ void k(long long *out) { out[0] = even(6), out[1] = even(5), out[2] = hook(), out[3] = kept(), out[4] = setting; }
// == b.cu
__device__ bool even(int);
__device__ bool odd(int n) { return n != 0 && even(n - 1); }
__device__ int hook() { return 2; }
__device__ int setting = 20;
// ----
// What cannot be translated spoils nothing that shares its types, statics or callees. device only; gives 3 8 5
// == a.cu
__device__ int good(), after(), also();
__global__ void k(long long *out) { out[0] = good(), out[1] = after(), out[2] = also(); }
int main() { k<<<1, 1>>>(0); }
// == b.cu
#include <vector>
struct Pair { int a, b; };
struct Half;
struct Whole { Half *half; int n; };
struct Half { Whole *whole; int (*call)(); };
static __device__ int helper(Pair p) { return p.a + p.b; }
static const int table[] = {7, 8};
__device__ int bad() { int x = helper({table[0], 2}); return x + *new int; }
__device__ int worse(Whole *w) { return w->n; }
__device__ int good() { return helper({1, 2}); }
__device__ int after() { volatile int i = 1; return table[i]; }
__device__ int needs_what_nobody_has() { extern __device__ int missing(); return missing(); }
int also() { return 5; }
int host_only(std::vector<int> &v) { return v.size(); }
int main() { return 0; }
// ----
// kjit's own types pass between sources. device only; gives 6 3 1 1 1 7 5 1
// == a.cu
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <cuda/atomic>
#include <cuda/std/array>
namespace cg = cooperative_groups;
__device__ float sum(float3), widen(__half);
__device__ unsigned width(dim3), size(const cg::thread_block &), any_size(cg::thread_group);
__device__ void bump(cuda::atomic<int, cuda::thread_scope_device> &);
__device__ cuda::std::array<int, 2> pair();
__device__ __int128 big(uint3);
__device__ cuda::atomic<int, cuda::thread_scope_device> flag;
__global__ void k(long long *out) {
    out[0] = sum(make_float3(1, 2, 3)), out[1] = widen(__float2half(3)), out[2] = width(blockDim);
    out[3] = size(cg::this_thread_block()), out[4] = any_size(cg::this_thread_block());
    bump(flag), out[5] = flag.load(), out[6] = pair()[1], out[7] = big(threadIdx) >> 100;
}
// == b.cu
#include <cuda/std/array>
#include <cuda/atomic>
#include <cuda_fp16.h>
#include <cooperative_groups.h>
__device__ float sum(float3 v) { return v.x + v.y + v.z; }
__device__ float widen(__half h) { return h; }
__device__ unsigned width(dim3 d) { return d.x; }
__device__ unsigned size(const cooperative_groups::thread_block &b) { return b.size(); }
__device__ unsigned any_size(cooperative_groups::thread_group g) { return g.size(); }
__device__ void bump(cuda::atomic<int, cuda::thread_scope_device> &a) { a += 7; }
__device__ cuda::std::array<int, 2> pair() { return {4, 5}; }
__device__ __int128 big(uint3 i) { return (__int128)(1 + i.x + threadIdx.y) << 100; }
// ----
// Shared memory: by name, in an inline function, and dynamic. device only; gives 4 5 6
// == a.cu
extern __shared__ int named[2];
extern __shared__ int dynamic[];
inline __device__ int &slot() { __shared__ int s; return s; }
__device__ void fill();
__global__ void k(long long *out) { fill(), out[0] = named[1], out[1] = slot(), out[2] = dynamic[1]; }
// == b.cu
__shared__ int named[2];
extern __shared__ int dynamic[];
inline __device__ int &slot() { __shared__ int s; return s; }
__device__ void fill() { named[1] = 4, slot() = 5, dynamic[1] = 6; }
// ----
// Defaulted members, references, strings and an array of a struct that is only declared. gives 6 4 4 100 9 6
// == a.cu
struct S { int v; __device__ S(); __device__ S(const S &); __device__ ~S(); friend __device__ int peek(const S &); };
struct T;
extern __device__ T items[];
extern __device__ const char *const names[];
extern __device__ int &alias;
extern __device__ volatile int flag;
__device__ int at(T *, int), given(int = 4);
__global__ void k(long long *out) {
    S three[3], copy = three[1];
    out[0] = peek(copy) + peek(three[2]), out[1] = given(), out[2] = at(items, 1), out[3] = names[1][1];
    out[4] = ++alias, out[5] = flag;
}
// == b.cu
struct S { int v; __device__ S(); __device__ S(const S &); __device__ ~S(); friend __device__ int peek(const S &); };
__device__ S::S() : v(3) {}
__device__ S::S(const S &) = default;
__device__ S::~S() = default;
__device__ int peek(const S &s) { return s.v; }
struct alignas(16) T { double d; int i; };
__device__ T items[] = {{1, 2}, {3, 4}};
__device__ int at(T *t, int i) { return t[i].i; }
__device__ int given(int x) { return x; }
extern __device__ const char *const names[] = {"ab", "cd"};
static __device__ int target = 8;
__device__ int &alias = target;
__device__ volatile int flag = 6;
