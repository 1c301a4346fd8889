// launch: 1 1 0
struct S {
    int a, b, c;
    __device__ S(int a, int b, int c) : a(a), b(b), c(c) {}
};
__device__ int bump(int &i) { return i += 10; }
__global__ void k(const int *in, long long *out) {
    int i = in[1];
    S s{i, i++, i};
    *out++ = s.a;
    *out++ = s.b;
    *out++ = s.c;
    S t{i, bump(i), i};
    *out++ = t.a;
    *out++ = t.b;
    *out++ = t.c;
    S u{++i, ++i, ++i};
    *out++ = u.a;
    *out++ = u.b;
    *out++ = u.c;
    S v{i = 3, i = 4, i += 2};
    *out++ = v.a;
    *out++ = v.b;
    *out++ = v.c;
}
