// launch: 1 1 0
struct P {
    int x, y;
};
__device__ int bump(P &p) {
    p.x += 10;
    return 0;
}
__global__ void k(const int *in, long long *out) {
    P p{in[1], 2}, q[2];
    q[bump(p)] = p;
    *out++ = (q[0].x);
}
