// launch: 1 1 0
union U {
    char c;
    long long l;
    int a[3];
};
union V {
    int i;
    float f = 2.f;
};
struct S {
    int t;
    union {
        int i;
        short s[4];
    };
    __device__ S() : t(1), s{1, 2, 3} {}
};
union E {};
union Bf {
    int : 3;
    int x;
};
__global__ void k(const int *in, long long *out) {
    U u{.l = in[5]};
    *out++ = u.l;
    U z{};
    *out++ = z.c;
    V v;
    *out++ = v.f;
    V w{};
    *out++ = w.f;
    S s;
    *out++ = s.s[2] + s.s[3];
    U a{.a = {1, 2}};
    *out++ = a.a[1] + a.a[2];
    E e{};
    *out++ = sizeof e;
    Bf b{in[4]};
    *out++ = b.x;
    U y = U();
    *out++ = y.l;
}
