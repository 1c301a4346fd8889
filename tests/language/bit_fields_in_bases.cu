// launch: 1 1 0
struct A {
    int a : 3;
    __device__ A() : a(1) {}
};
struct B : A {
    int b : 5;
    char c : 2;
    __device__ B() : b(2), c(1) {}
};
struct C : B {
    short s : 4;
    __device__ C() : s(3) {}
};
__global__ void k(const int *in, long long *out) {
    C c;
    *out++ = sizeof c;
    static_cast<A &>(c) = A();
    *out++ = c.b;
    B b;
    b.b = in[7];
    static_cast<B &>(c) = b;
    *out++ = c.b * 100 + c.s * 10 + c.c;
}
