// launch: 1 1 0
struct Inner { float f; };
struct __attribute__((packed)) Outer { char c; Inner inner; double many[2]; };
struct Loose { char c; float f __attribute__((packed)); int whole; };
__device__ int slot(const int *in) { return in[0]; }
__global__ void k(const int *in, long long *out) {
    Outer *p = (Outer *)(out + 3);
    Loose *q = (Loose *)(out + 6);
    float a = in[2];
    int i = 1;
    p->inner.f = 1, p->many[1] = 2, q->f = 3;
    p[slot(in)].inner.f += a * a;
    p[slot(in)].many[i++] -= a * (double)a;
    q[slot(in)].f += a * a;
    out[0] = p->inner.f, out[1] = p->many[1] + i, out[2] = q->f;
    for (int j = 3; j < 8; j++) out[j] = 0;
}
