// launch: 1 1 0
int run() try { return 1; } catch (...) {
    return 2;
}
__global__ void k(const int *in, long long *out) { out[0] = 1; }
