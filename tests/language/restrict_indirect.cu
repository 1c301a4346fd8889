// launch: 1 1 0
// The restrict pointers are the user's own, and each is used as C allows.
__device__ long long *at(long long *p, int i) { return p + i; }
__global__ void k(const int *__restrict__ in, long long *__restrict__ out) {
    long long *chosen = in[1] ? out : out + 5, *returned = at(out, in[1]), *stepped = out;
    for (int i = 0; i < in[2]; i++) stepped += in[1];
    long long before = *chosen + *returned + *stepped;
    out[in[0]] = 10;
    out[in[1]] = 20;
    out[in[2]] = 30;
    out[3] = *chosen + *returned + *stepped + before;
}
