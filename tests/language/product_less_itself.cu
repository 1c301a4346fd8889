// launch: 1 1 0
// A fused multiply-add would leave the product's rounding error.
__global__ void k(const int *in, long long *out) {
    float a = in[1] + 0.1f, b = in[3] + 0.7f, later;
    float p = a * b, q = b * a;
    double wide = (double)a / 3 * b;
    later = a * b;
    out[0] = p - p != 0;
    out[1] = p - q != 0;
    out[2] = a * b - b * a != 0;
    out[3] = -(a * b) + later != 0;
    out[4] = wide - wide != 0;
    later -= a * b;
    out[5] = later != 0;
}
