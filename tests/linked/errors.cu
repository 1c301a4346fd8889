// Each part is a program whose sources start at "// == NAME". It must fail with each diagnostic at its comment's line.
// == a.cu
__device__ int f(int); // note: it is declared here, as 'int (int)'
__global__ void k(int *p) { *p = f(1); } // error: 'f' is used, but none of the sources defines it
// == b.cu
__device__ int f(float) { return 1; } // note: b.cu defines a 'f' here, but its type is 'int (float)'
static __device__ int f(int) { return 1; } // note: private to that source, being static
// == c.cu
extern "C" __device__ int f(int) { return 1; } // note: only one of the two is extern "C"
// ----
// == a.cu
__device__ int f(int);
__global__ void k(int *p) { *p = f(1); } // error: none of the sources defines it
// == b.cu
inline __device__ int f(int) { return 1; } // note: it is inline, so each source that uses it must include it
// ----
// == a.cu
extern __device__ const int n; // note: it is declared here
__global__ void k(int *p) { *p = n; } // error: 'n' is used, but none of the sources defines it
// == b.cu
__device__ const int n = 1; // note: as a const variable is unless it is declared extern there
// ----
// == a.cu
__device__ int f(int);
__global__ void k(int *p) { *p = f(1); } // error: none of the sources defines it
// == b.cu
__device__ int f(Int) { return 1; } // error: did you mean 'int'
// ----
// == a.cu
__device__ int unused() { return 1; } // note: the other definition is here
__device__ int n; // note: the other definition is here
__global__ void k(int *p) {} // note: the other definition is here
// == b.cu
__device__ int unused() { return 2; } // error: 'unused' is defined in both a.cu and b.cu
__constant__ int n; // error: 'n' is defined in both a.cu and b.cu
__global__ void k(int *p) {} // error: 'k' is defined in both a.cu and b.cu
// ----
// == a.cu
int unmarked() { return 1; } // note: the other definition is here
__global__ void k(int *p) { *p = unmarked(); }
// == b.cu
int unmarked() { return 2; } // error: 'unmarked' is defined in both
// ----
// == a.cu
inline __device__ int f() { return 1; } // note: the other definition is here
__global__ void k(int *p) { *p = f(); }
// == b.cu
__device__ int f() { return 2; } // error: 'f' is defined in both
// ----
// == a.cu
__device__ int f(int); // error: 'f' is declared as '__device__ int (int)' in a.cu, but is defined as '__device__ float (int)' in b.cu
__global__ void k(int *p) { *p = f(1); }
// == b.cu
__device__ float f(int) { return 1; } // note: the definition is here
// ----
// == a.cu
extern "C" __device__ int f(int); // error: but is defined as '__device__ int (int, int)'
__global__ void k(int *p) { *p = f(1); }
// == b.cu
extern "C" __device__ int f(int, int) { return 1; } // note: the definition is here
// ----
// == a.cu
__device__ void f(int *); // error: but is defined as '__global__ void (int *)'
__global__ void k(int *p) { f(p); }
// == b.cu
__global__ void f(int *) {} // note: the definition is here
// ----
// == a.cu
extern "C" __device__ int f(); // error: but is defined as '__device__ int'
__global__ void k(int *p) { *p = f(); }
// == b.cu
__device__ int f; // note: the definition is here
// ----
// == a.cu
extern __device__ int *table; // error: declared as '__device__ int *' in a.cu, but is defined as '__device__ int[4]'
__global__ void k(int *p) { *p = table[1]; }
// == b.cu
__device__ int table[4]; // note: the definition is here
// ----
// == a.cu
extern __device__ int table[8]; // error: but is defined as '__device__ int[4]'
__global__ void k(int *p) { *p = table[1]; }
// == b.cu
__device__ int table[4]; // note: the definition is here
// ----
// == a.cu
extern __device__ int n; // error: but is defined as '__constant__ int'
__global__ void k(int *p) { *p = n; }
// == b.cu
__constant__ int n; // note: the definition is here
// ----
// == a.cu
extern __device__ int n; // error: but is defined as '__device__ const int'
__global__ void k(int *p) { n = *p; }
// == b.cu
extern __device__ const int n = 1; // note: the definition is here
// ----
// == a.cu
extern __shared__ int s[]; // error: but is defined as '__shared__ int[4]'
__global__ void k(int *p) { *p = s[0]; }
// == b.cu
__shared__ int s[4]; // note: the definition is here
// ----
// == a.cu
struct P { int x, y; }; // note: the other definition is here
struct Outer { P *p; };
__device__ int f(Outer);
__global__ void k(P *p) { p->x = f({p}); }
// == b.cu
struct P { int y, x; }; // error: the sources disagree on 'P': in b.cu it has 'int y' at byte 0, and in a.cu 'int x' at byte 0
struct Outer { P *p; };
__device__ int f(Outer o) { return o.p->x; }
// ----
// == a.cu
struct P { int x; }; // note: the other definition is here
__device__ int f(P *);
__global__ void k(P *p) { p->x = f(p); }
// == b.cu
struct __align__(8) P { int x; }; // error: in b.cu it has 1 member in a struct of 8 bytes aligned to 8, and in a.cu 1 member in a struct of 4
__device__ int f(P *p) { return p[1].x; }
// ----
// == a.cu
inline __device__ int f() { return 1; } // note: the other is here
__device__ int g();
__global__ void k(int *p) { *p = f() + g(); }
// == b.cu
inline __device__ int f() { return 2; } // error: 'f' has one body in a.cu and another in b.cu
__device__ int g() { return f(); }
// ----
// == a.cu
inline __device__ int n = 1; // note: the other is here
__global__ void k(int *p) { *p = n; }
// == b.cu
inline __device__ int n = 2; // error: 'n' has one initial value in a.cu and another in b.cu
// ----
// == a.cu
__device__ int f();
__global__ void k(int *p) { *p = f(); } // note: 'f' is used here
// == b.cu
__device__ int f() { return *new int; } // error: 'new' is not supported
// ----
// == a.cu
__device__ int second();
__global__ void k(int *p) { *p = second(); }
// == b.cu
struct S { Unknown u; int n; }; // error: unknown type name 'Unknown'
__device__ int first() { return sizeof(S); }
__device__ int second() { return sizeof(S); }
// ----
// == a.cu
__device__ float f(float);
__global__ void k(float *p) { *p = f(*p); }
// == b.cu
__device__ float f(float x) { return sqrtff(x); } // error: did you mean 'sqrtf'
// ----
// == a.cu
extern __device__ int n;
__global__ void k(int *p) { *p = n; } // note: 'n' is used here
// == b.cu
int n; // error: 'n' is a host variable
// ----
// == a.cu
__device__ int apply(int (*)(int));
__device__ int same(int x) { return x; }
__global__ void k(int *p) { *p = apply(same); } // error: 'apply' takes a function, so it cannot be linked
// == b.cu
__device__ int apply(int (*f)(int)) { return f(1); }
// ----
// == a.cu
__device__ void f();
__global__ void k(int *p) { f(); }
// == b.cu
__device__ void f() { __reduce_add_sync(1, 1); } // error: needs sm_80
// ----
// == a.cu
__global__ void k(int *p) {}
// == b.cu
__global__ void other(Unknown *p) {} // error: unknown type name 'Unknown'
// ----
// == a.cu
__global__ void k(int *p) {}
// == b.cu
#error stop here // error: stop here
// ----
// == a.cu
extern __device__ __align__(16) float table[]; // error: 'table' has one alignment in b.cu and another in a.cu
__global__ void k(float *p) { *p = table[1]; }
// == b.cu
__device__ float table[4]; // note: the other is here
