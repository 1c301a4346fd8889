// launch: 8 8 0
// Each first index wraps in some threads, where only the later ones are in bounds.
__device__ __forceinline__ int follow(const int *in, unsigned first) {
    unsigned second = first + 16, third = first + 32, fourth = first + 48;
    int sum = 0;
    for (int turn = 0; turn < 2; turn++) {
        bool a = first < 99, b = second < 99, c = third < 99, d = fourth < 99;
        for (int limit = 0; a | b | c | d; limit += 20) {
            int w = a ? in[first] : 0, x = b ? in[second] : 0, y = c ? in[third] : 0, z = d ? in[fourth] : 0;
            a = a && w > limit, b = b && x > limit, c = c && y > limit, d = d && z > limit;
            sum += w + x + y + z;
        }
    }
    return sum;
}
__global__ void k(const int *in, long long *out) {
    unsigned b = blockIdx.x, t = threadIdx.x, m = in[b + 1];
    long long all = follow(in, 3 - b - t);
    all = all * 61 + follow(in, 4 - 2 * b + t);
    all = all * 61 + follow(in, 5 - (m >> 1) - t);
    all = all * 61 + follow(in, 2 - m / 3 * 2);
    all = all * 61 + follow(in, 1 + b % 7 - t);
    all = all * 61 + follow(in, 6 - (b / 3 * 4 + b % 3));
    out[b * 8 + t] = all;
}
