// launch: 1 1 0
union U {
    char c;
    float f;
};
__global__ void k(const int *in, long long *out) {
    constexpr U u{.f = 3.5f};
    *out++ = (u.f * 2);
}
