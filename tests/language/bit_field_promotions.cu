// launch: 1 1 0
enum E { a, b, c, d };
enum class F : unsigned char { x, y = 3 };
struct S {
    bool t : 1;
    E e : 2;
    F f : 2;
    long long l : 40;
    unsigned u : 31;
    int : 0;
    signed char s : 3;
    unsigned long w : 32;
};
__global__ void k(const int *in, long long *out) {
    S s{true, d, F::y, -in[5], 1, -2, 1};
    *out++ = sizeof s;
    *out++ = s.e;
    *out++ = ((int)s.f);
    *out++ = s.l;
    *out++ = s.u - 2;
    *out++ = s.w - 2;
    *out++ = (s.s = in[5]);
    *out++ = s.s++;
    *out++ = ++s.s;
    *out++ = ((s.s = 3) += 2);
    s.t += 2;
    *out++ = s.t;
    const int &r = s.s;
    s.s = 0;
    *out++ = r;
    *out++ = (in[1] ? s.s : s.l);
    *out++ = -s.u;
    *out++ = ((0, s.u) - 2);
    *out++ = ((s.u = 1) - 2);
    s.u /= -1;
    *out++ = s.u;
    *out++ = s.u++ - 1;
}
