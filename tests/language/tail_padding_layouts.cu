// launch: 1 1 0
struct A {
    int a = 1;
    char c;
};
struct A2 : A {
    char d;
};
struct B {
    int a;
    char c;
    B() = default;
};
struct B2 : B {
    char d;
};
struct C {
    int a;

  private:
    char c;
};
struct C2 : C {
    char d;
};
struct P {
    int a;
    char c;
};
struct P2 : P {
    char d;
};
struct Q {
    int a;
    char c;
    ~Q() = default;
};
struct Q2 : Q {
    char d;
};
struct R {
    int a;
    char c;
    R &operator=(const R &) = default;
};
struct R2 : R {
    char d;
};
__global__ void k(const int *in, long long *out) {
    *out++ = (sizeof(A2));
    *out++ = (sizeof(B2));
    *out++ = (sizeof(C2));
    *out++ = (sizeof(P2));
    *out++ = (sizeof(Q2));
    *out++ = (sizeof(R2));
}
