// launch: 1 1 0
union U {
    int : 4;
    int a;
    char c;
};
__global__ void k(const int *in, long long *out) {
    constexpr U u{1000};
    *out++ = (u.a);
    U v{in[1000]};
    *out++ = (v.a);
}
