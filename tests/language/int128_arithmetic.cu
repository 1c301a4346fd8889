// launch: 1 1 0
using I = __int128;
using U = unsigned __int128;
__device__ void p(long long *&out, U v) {
    *out++ = v;
    *out++ = (v >> 64);
}
enum class E : __int128 { a = (I)1 << 70 };
__device__ I g = -((I)3 << 65);
__global__ void k(const int *in, long long *out) {
    I a = -in[7];
    p(out, (U)(a * a * a) << 60);
    p(out, (a * ((I)1 << 70)) / -3);
    p(out, (a * ((I)1 << 70)) % 1000003);
    p(out, (U)a / 3);
    p(out, a >> 100);
    p(out, (I)E::a);
    p(out, g);
    I b = a++;
    p(out, b - --a);
    int i = 5;
    i += a;
    *out++ = i;
    unsigned u = 7;
    u /= a;
    *out++ = u;
    p(out, (U)a >> in[64]);
    p(out, (U)a << in[0]);
    p(out, (U)a >> in[0]);
    *out++ = ((float)(U)a > 1e38f);
    p(out, (U)(1e38 * in[3]));
    *out++ = ((double)(((I)1 << 64) + in[1] * 2049) - 18446744073709551616.0);
}
