// launch: 1 1 0
using I = __int128;
__global__ void k(const int *in, long long *out) {
    I a = (I)in[3] << 80;
    *out++ = ((double)a / 1e15);
    *out++ = ((float)-a / 1e15f);
    I b = -1e25 * in[1];
    *out++ = (b >> 30);
    a *= 1.5;
    *out++ = (a >> 70);
    double d = 1;
    d += a;
    *out++ = d / 1e15;
    float f = 2;
    f *= (I)in[3];
    *out++ = f;
    *out++ = ((I)-0.5);
    *out++ = ((I)(bool)in[1]);
    *out++ = ((I)(char)-in[1] >> 64);
    *out++ = ((I)(unsigned)-in[1]);
    const int *p = in;
    p += (I)2;
    *out++ = *p;
    *out++ = ((I)p == (I)(unsigned long)p);
    *out++ = (*(const int *)(I)p);
}
