// launch: 1 1 0
struct A {
    int a;
};
struct B {
    long b;
    __device__ long g() { return b; }
};
struct C : A, B {
    short c;
};
struct X : A {};
struct Y : A {};
struct W : X, Y {
    int a;
};
__global__ void k(const int *in, long long *out) {
    C c{{1}, {in[2]}, 3};
    B *b = &c;
    *out++ = ((char *)b - (char *)&c);
    *out++ = (static_cast<C *>(b)->c);
    C *n = in[0] ? &c : nullptr;
    b = n;
    *out++ = (b == nullptr);
    *out++ = (static_cast<C *>(b) == nullptr);
    *out++ = (c.g());
    W w{{{1}}, {{2}}, 3};
    *out++ = w.X::a * 100 + w.Y::a * 10 + w.a;
    b = &c;
    *out++ = (b == &c);
}
